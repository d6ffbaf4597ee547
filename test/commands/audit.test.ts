import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { audit } from "../../src/commands/audit/audit.js";
import { definitionRules } from "../../src/check/contract/listed/index.js";
import { TARGETS } from "../../src/model/targets.js";
import { makeFolder, REPO } from "../support/project.js";
import { openTerminal } from "../support/terminal.js";
import { makeToolProject, toolFile } from "../support/tool-project.js";

const auditIn = (folder, options) =>
  audit({ cwd: folder.root, ...options }, new AbortController().signal);

describe("audit of a project", () => {
  it("judges the loaded tools, at their lines, and honours silencing", async () => {
    const input = (fields) => `inputSchema: z.object({\n${fields}\n}),`;
    const project = makeToolProject({
      "agent-tools.json": {
        version: 1,
        framework: "mcp",
        contextModule: "never-loaded.ts",
        targets: ["gemini"],
        rules: { "param-clear": "off", "description-useful": "off" },
      },
      "src/tools/a.ts": toolFile(
        "shop_get_user",
        input(`api_key: z.string(),
          // agent-tool-ignore no-secret-param: The API takes it.
          password: z.string(),
          due: z.date(),
          since: z.coerce.date(),
          all: z.coerce.boolean(),
          count: z.int().positive(),`),
      ),
      "src/tools/b.ts": toolFile(
        "shop_get_order",
        `${input("id: z.uuid()")} examples: [{ input: { id: "7" } }],
        call() { process.kill(process.pid); }`,
        "console.log();",
      ),
      "src/tools/c.ts": toolFile("shop_get_broken", "", "const = 1;"),
    });
    const { ok, tools, findings } = await auditIn(project);
    expect([ok, tools.length]).toEqual([false, 2]);
    expect(
      findings.map(
        ({ severity, rule, file, line }) =>
          `${severity} ${rule} ${file.slice(10)}:${line}`,
      ),
    ).toEqual([
      "error examples-valid b.ts:14",
      "error gemini-subset a.ts:19",
      "error no-coerce-boolean a.ts:18",
      "error no-secret-param a.ts:13",
      "error no-stdout b.ts:undefined",
      "error param-is-json a.ts:16",
      "error tool-loads c.ts:4",
      "warning param-is-json a.ts:17",
    ]);
  });

  it.each([
    "%.nullable()",
    "%.nullish()",
    "z.nullable(%)",
    "z.array(%.nullable()).nullable()",
    "z.union([%, z.string()])",
    "z.union([%.nullable(), z.string()])",
    "z.union([%, z.string()]).nullable()",
    "z.union([z.string(), %]).nullable()",
  ])("finds a field's own line within %j", async (wrapper) => {
    const link = `z.object({
      // agent-tool-ignore no-secret-param: The API takes it.
      password: z.string(),
      api_key: z.string(),
    })`;
    const project = makeToolProject({
      "src/tools/a.ts": toolFile(
        "shop_get_user",
        `inputSchema: z.object({ link: ${wrapper.replace("%", link)} }),`,
      ),
    });
    const lines = project.read("src/tools/a.ts").split("\n");
    const { findings } = await auditIn(project);
    expect(
      findings
        .filter(({ rule }) => rule === "no-secret-param")
        .map(({ line }) => lines[line - 1].trim()),
    ).toEqual(["api_key: z.string(),"]);
  });
});

describe("audit of a file", () => {
  const tool = { name: "get_time", inputSchema: { type: "object" } };

  it.each([
    [[tool]],
    [{ jsonrpc: "2.0", id: 1, result: { tools: [tool] } }],
    [Buffer.from(`\uFEFF${JSON.stringify({ tools: [tool] })}`, "utf16le")],
  ])("reads form %#", async (content) => {
    const { tools } = await auditIn(makeFolder({ list: content }), {
      file: "list",
    });
    expect(tools).toMatchObject([{ name: "get_time", tokens: 13 }]);
  });

  it.each([
    [{ resources: [] }, {}, "holds no list of tools"],
    [[tool, {}], {}, "Tool 2 in list has no name"],
    [[{ name: "a", input_schema: {} }], {}, "provider's form"],
    [[], { command: ["node"] }, "--file contradicts"],
    [[], { timeout: 5 }, "--timeout is for a server"],
  ])("explains %j %j", async (list, options, message) => {
    await expect(
      auditIn(makeFolder({ list }), { file: "list", ...options }),
    ).rejects.toThrow(message);
  });

  it("fails on warnings only when strict", async () => {
    const folder = makeFolder({ list: [tool] });
    expect((await auditIn(folder, { file: "list" })).ok).toBe(true);
    expect((await auditIn(folder, { file: "list", strict: true })).ok).toBe(
      false,
    );
  });
});

describe("the report", () => {
  const odd = "x\u001b[2J\n::error::fake";
  const folder = makeFolder({
    list: [...Array(200).keys(), odd].map((end) => ({
      name: `shop_delete_${end}`,
      inputSchema: { type: "object" },
      annotations: { readOnlyHint: end === 7 },
    })),
  });

  it("fits a screen, worst first", async () => {
    const terminal = openTerminal(folder.root, ["audit", "--file", "list"]);
    expect(await terminal.exited).toBe(1);
    const lines = terminal.text().split("\n");
    expect(lines.length).toBeLessThanOrEqual(40);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines[0]).toMatch(/^Tool +Safety +Est\. tokens/);
    expect(terminal.text()).toMatch(
      /Total, 201 tools +\d+ +2 +401\n\nerror {2}name-valid\n.*\\u001b[^]*fix: [^]*\nwarning {2}\S+ {2}\(2 of 201 shown\)/,
    );
  });

  it("gives programs every finding and each cost", async () => {
    const result = await folder.json(
      "audit",
      "--file",
      "list",
      "--target",
      "openai,cursor",
    );
    expect(result).toMatchObject({ ok: false, status: 1 });
    expect(
      result.findings.filter(({ severity }) => severity === "error"),
    ).toHaveLength(3);
    expect(result.tools[0]).toEqual({
      name: "shop_delete_0",
      estimatedTokens: 14,
    });
  });

  it("annotates CI, where a name cannot forge a command", async () => {
    const { stdout } = await folder.cli(
      "audit",
      "--file",
      "list",
      "--format",
      "github",
    );
    expect(stdout.match(/^::error.*?::/gm)).toEqual([
      "::error title=name-valid::",
      "::error title=safety-consistent::",
    ]);
  });
});

it("documents each rule of its own, with its reason", () => {
  const page = fs.readFileSync(join(REPO, "docs/inspect.md"), "utf8");
  for (const { id, reason } of definitionRules({ targets: TARGETS })) {
    expect(
      page.split("\n").findLast((line) => line.startsWith(`| \`${id}\``)),
    ).toContain(reason);
  }
});
