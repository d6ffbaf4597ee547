import { expect, it } from "vitest";
import { ownHelper } from "../../support/own-tools.js";
import { makeProject } from "../../support/project.js";

/** The text of each line that the output says to fill in. */
function linesToFill(project, stdout) {
  return [...stdout.matchAll(/Fill in (.+):(\d+)/g)].map(([, file, line]) =>
    project.read(file).split("\n")[line - 1].trim(),
  );
}

it("names the lines to fill in and a command that runs, before the summary", async () => {
  const project = makeProject();
  const args = ["shop_get_order", "--yes", "--permissions"];
  expect((await project.cli(...args, "--dry-run")).stdout).not.toContain(
    "Fill in",
  );
  const { stdout } = await project.cli(...args);
  expect(linesToFill(project, stdout)).toEqual([
    expect.stringContaining('return "Permission denied'),
    "throw notImplemented(input);",
  ]);
  const [, command] =
    /npx create-agent-tool (.*)\nShopGetOrderTool: .*\n$/.exec(stdout);
  expect((await project.cli(...command.split(" "))).stdout).toContain(
    "Permission denied",
  );
});

it("finds the stub of a tool in the repo's form, and not its sibling's", async () => {
  const project = ownHelper();
  const { stdout } = await project.cli("get_item", "-y", "--like", "get_order");
  expect(linesToFill(project, stdout)).toEqual([
    'throw new Error("get_item is not implemented yet.");',
  ]);
  expect(stdout).toContain("npx create-agent-tool list get_item\n");
});
