import { expect, it } from "vitest";
import { createProgram } from "../../src/cli/program.js";

it.each([
  ["add", "--description"],
  ["edit", "--param"],
  ["import", "--operation"],
])("starts the help of %s with its common flags, each once", (name, first) => {
  const help = createProgram()
    .commands.find((command) => command.name() === name)
    .helpInformation();
  const [, common] = /\nCommon options:\n([^]*?)\n\n/.exec(help);
  expect(/^ {2}(-.*)/m.exec(help)[1]).toContain(first);
  expect(common).toContain("--dry-run");
  expect(help.match(/^ {2}--dry-run/gm)).toHaveLength(1);
});
