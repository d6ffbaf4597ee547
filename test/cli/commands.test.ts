import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs/promises";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI, makeFolder, node } from "../support/project.js";
import { openTerminal } from "../support/terminal.js";
import { GET, RUNTIME, shop } from "../support/shop.js";

describe("check", () => {
  it("exits 2 where there is nothing to check", async () => {
    expect(await makeFolder().json("check")).toMatchObject({
      status: 2,
      error: { code: "nothing_to_check" },
    });
  });

  it("groups findings by rule, worst first, and exits 1", async () => {
    const project = await shop();
    project.edit(GET, "symbol:", "a: z.string(),\nb: z.string(),\npassword:");
    const { stdout, status } = await project.cli("check");
    expect(status).toBe(1);
    expect(stdout.replace(/(?<=fix:).*/g, "")).toBe(`error  no-secret-param
  ${GET}:7  stock_get_price  The parameter "password" asks the model for a secret.
    fix:

warning  param-clear
  ${GET}:5  stock_get_price  The parameter "a" has no description.
  ${GET}:6  stock_get_price  The parameter "b" has no description.
    fix:

2 tools: 1 error, 2 warnings.
`);
  });

  it("annotates from the top of the checkout, and keeps a user's text as text", async () => {
    const project = await shop();
    project.edit(GET, '"stock_get_price"', '"50%\\n::stop-commands::x"');
    const { stdout } = await node([CLI, "check", "--format", "github"], {
      cwd: project.root,
      env: { GITHUB_WORKSPACE: dirname(project.root) },
    });
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(
        /^::error file=agent-tool-\w+\/src\/tools\/stock-get-price.ts,line=9,title=name-valid::agent-tool-\w+\/src\/tools\/stock-get-price.ts:9: 50%25\\n::stop-commands::x: The name .*%0AFix: Rename/,
      ),
      "2 tools: 1 error.",
      "",
    ]);
  });

  it.skipIf(process.platform === "win32")(
    "exits 130 when interrupted at work",
    async () => {
      const project = await shop();
      const config = project.read("agent-tools.json");
      // Reading a pipe holds the command inside its synchronous work.
      project.delete("agent-tools.json");
      spawnSync("mkfifo", [project.path("agent-tools.json")]);
      const child = spawn(process.execPath, [CLI, "check"], {
        cwd: project.root,
      });
      const exited = once(child, "exit");
      const pipe = await fs.open(project.path("agent-tools.json"), "w");
      await pipe.write(config);
      child.kill("SIGINT");
      await pipe.close();
      expect(await exited).toEqual([130, null]);
    },
  );
});

it("sync shows the diff of what it will not overwrite, and exits 1", async () => {
  const project = await shop();
  project.append(`${RUNTIME}/cap.ts`, "export const ours = 1;\n");
  const { stdout, status } = await project.cli("sync");
  expect(status).toBe(1);
  expect(stdout).toContain("\n-export const ours = 1;\n");
  expect(await project.json("sync", "--force")).toEqual({
    status: 0,
    ok: true,
    changes: [{ path: `${RUNTIME}/cap.ts`, action: "update" }],
    backups: [{ path: `${RUNTIME}/cap.ts`, copy: expect.any(String) }],
    warnings: [],
    withForce: [],
  });
});

it.each([
  ["\r", 130, true],
  ["y", 0, false],
])(
  "remove asks a person before deleting unsaved work: %j",
  async (keys, status, isKept) => {
    const project = await shop();
    const terminal = openTerminal(project.root, ["remove", "stock_get_price"]);
    await terminal.asks("Git has no copy");
    terminal.type(keys);
    expect(await terminal.exited).toBe(status);
    expect(project.exists(GET)).toBe(isKept);
  },
);
