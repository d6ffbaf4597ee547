import { describe, expect, it } from "vitest";
import { sync } from "../../src/commands/sync.js";
import { fingerprint } from "../../src/typescript/syntax/fingerprint.js";
import { parseSource } from "../../src/typescript/syntax/parse.js";
import {
  DELETE,
  GET,
  GET_TEST,
  open,
  REGISTRY,
  RUNTIME,
  shop,
  stdioServer,
} from "../support/shop.js";

const SYMBOL = 'symbol: z.string().describe("Ticker symbol"),';

describe("a fault in one tool", () => {
  it.each([
    ["name-valid", "error", '"stock_get_price"', '"stock.get price"', "name:"],
    [
      "name-valid",
      "error",
      '"stock_get_price"',
      `"get_${"x".repeat(61)}"`,
      "name:",
    ],
    [
      "name-unique",
      "error",
      /"stock_get_price"([^]*)isReadOnly: true,[^]*isConcurrencySafe: true/,
      '"stock_delete_alert"$1isReadOnly: false, isDestructive: true',
      "name:",
    ],
    [
      "safety-consistent",
      "error",
      "isDestructive: false",
      "isDestructive: true",
      "isReadOnly",
    ],
    [
      "safety-consistent",
      "error",
      "stock_get_price",
      "stock_purge_prices",
      "isReadOnly",
    ],
    ["param-key-valid", "error", "symbol:", '"page[size]":', "page["],
    ["no-secret-param", "error", "symbol:", "apiKey:", "apiKey"],
    [
      "no-secret-param",
      "error",
      "z.string()",
      "z.array(z.object({\npassword: z.string() }))",
      "password",
    ],
    [
      "no-coerce-boolean",
      "error",
      "z.string()",
      "z.coerce.boolean().optional()",
      "symbol",
    ],
    ["param-is-json", "error", "z.string()", "z.date()", "symbol"],
    [
      "root-object",
      "error",
      /z\.object\([^]*?\}\)/,
      "z.union([z.object({}), z.object({})])",
      "inputSchema,",
    ],
    [
      "root-object",
      "error",
      /z\.object\([^]*?\}\)/,
      "z.string()",
      "inputSchema,",
    ],
    [
      "description-clean",
      "error",
      "one stock.",
      "one stock.\\u{e0041}",
      "description:",
    ],
    ["description-clean", "error", "Ticker", "\u202eTicker", "symbol"],
    ["param-clear", "warning", SYMBOL, "symbol: z.string().min(1),", "symbol"],
    [
      "output-bounded",
      "warning",
      "stock_get_price",
      "stock_list_prices",
      "inputSchema,",
    ],
    [
      "safety-declared",
      "warning",
      /isReadOnly: true,\s+isDestructive: false/,
      "isReadOnly: false",
      "isReadOnly",
    ],
    [
      "not-implemented",
      "warning",
      "return input;",
      "throw notImplemented(input);",
      "call(",
    ],
    [
      "field-order",
      "warning",
      /(isReadOnly: true,)(\s+)(isDestructive: false,)/,
      "$3$2$1",
      "isReadOnly",
    ],
  ])("is %s, an %s: %s becomes %s", async (rule, severity, from, to, line) => {
    const project = await shop();
    project.edit(GET, from, to);
    const { ok, findings } = await project.check();
    expect(
      findings.map(
        (each) => `${each.rule} ${each.severity} ${each.file}:${each.line}`,
      ),
    ).toEqual([`${rule} ${severity} ${project.at(GET, line)}`]);
    expect(ok).toBe(severity === "warning");
  });

  it("fails on a warning only when strict", async () => {
    const project = await shop();
    project.edit(GET, SYMBOL, "symbol: z.string(),");
    expect(await project.check({ strict: true })).toEqual({
      ok: false,
      findings: [
        {
          rule: "param-clear",
          severity: "warning",
          message: 'The parameter "symbol" has no description.',
          fix: expect.stringContaining(".describe("),
          tool: "stock_get_price",
          file: GET,
          line: 5,
        },
      ],
    });
  });

  it("is found through imports, spreads and extend", async () => {
    const project = await shop();
    project.write(
      "src/shared.ts",
      `import * as z from "zod";
export const flags = { isReadOnly: true } as const;
export const base = z.object({
  password: z.string().describe("It"),
});`,
    );
    project.edit(
      DELETE,
      "const inputSchema = z.object(",
      'import { base, flags } from "../shared.js";\nconst inputSchema = base.extend(',
    );
    project.edit(DELETE, "isReadOnly: false", "...flags");
    expect(await project.findings()).toEqual([
      "no-secret-param src/shared.ts:4",
      "safety-consistent src/shared.ts:2",
    ]);
  });

  it("is found in a tool whose file is named like a test", async () => {
    const project = await shop();
    await project.add({ name: "api_get_spec" });
    expect(await project.rules()).toEqual(["not-implemented"]);
  });
});

describe("the registry", () => {
  const ENTRY = "  stockGetPriceTool,\n";

  it.each([
    ["is only imported", ""],
    ["is commented out", `//${ENTRY}`],
    [
      "is only read for its name",
      "]); createRegistry([stockGetPriceTool.name,",
    ],
    [
      "is only read for its type",
      "] as (typeof stockGetPriceTool)[]); createRegistry([",
    ],
    ["is shadowed", "...[].map((stockGetPriceTool) => stockGetPriceTool),"],
  ])("lacks a tool that %s", async (_title, to) => {
    const project = await shop();
    project.edit(REGISTRY, ENTRY, to);
    expect(await project.findings()).toEqual([
      `tool-unregistered ${project.at(GET, "name:")}`,
    ]);
  });

  it("lists a tool on a low-level server that never calls it", async () => {
    const project = await shop();
    project.edit(REGISTRY, ENTRY, "toMcpDefinition(stockGetPriceTool),");
    expect(await project.rules()).toEqual(["tool-unregistered"]);
    project.append(REGISTRY, "callMcpTool(stockGetPriceTool, input);");
    expect(await project.rules()).toEqual([]);
  });

  it("lacks a tool that only a barrel or another tool uses", async () => {
    const project = await shop();
    project.edit(REGISTRY, ENTRY, "");
    project.write("src/all.ts", 'export * from "./tools/stock-get-price.js";');
    project.edit(
      DELETE,
      "return input;",
      "return stockGetPriceTool.run(input);",
    );
    project.append(DELETE, 'import { stockGetPriceTool } from "../all.js";');
    expect(await project.rules()).toEqual(["tool-unregistered"]);
  });

  it.each([
    [
      "in one list",
      "export const a = [stockGetPriceTool,\nwrap(stockGetPriceTool.with({}))];",
    ],
    [
      "through a spread",
      "const a = [stockGetPriceTool];\nexport const b = [...a, stockGetPriceTool];",
    ],
    [
      "under two keys",
      "export const a = { x: toAiSdk(stockGetPriceTool),\ny: toAiSdk(stockGetPriceTool) };",
    ],
    [
      "on one server",
      "registerMcpTool(server, stockGetPriceTool);\nregisterMcpTool(server, stockGetPriceTool, {});",
    ],
  ])("holds a tool twice %s", async (_title, code) => {
    const project = await shop();
    project.append(REGISTRY, code);
    expect(await project.findings()).toEqual([
      `tool-registered-twice ${project.at(REGISTRY, "stockGetPriceTool")}`,
    ]);
  });

  it.each(["./stock-get-price.js", "@/tools/stock-get-price"])(
    "imports %s, which is gone",
    async (from) => {
      const project = await shop();
      project.write("tsconfig.json", {
        compilerOptions: { paths: { "@/*": ["./src/*"] } },
      });
      project.write(
        REGISTRY,
        project.read(REGISTRY).replace("./stock-get-price.js", from),
      );
      project.delete(GET);
      expect(await project.findings()).toEqual([
        `test-broken ${project.at(GET_TEST, "./stock-get-price")}`,
        `tool-missing ${project.at(REGISTRY, from)}`,
      ]);
    },
  );
});

describe("the project", () => {
  it("has a tool with no test, though another test names it", async () => {
    const project = await shop();
    project.write(
      GET_TEST,
      '// import "./stock-get-price.js";\nexpect(names).toEqual(["stock_get_price"]);',
    );
    expect(await project.findings()).toEqual([
      `test-missing ${project.at(GET, "name:")}`,
    ]);
  });

  it.each(["index.ts", "cap.ts", "registry.ts"])(
    "lacks %s of the runtime",
    async (name) => {
      const project = await shop();
      project.delete(`${RUNTIME}/${name}`);
      expect(await project.findings()).toEqual([
        `runtime-missing ${RUNTIME}/${name}:1`,
      ]);
    },
  );

  it.each([
    ["a value", "10_000", "20_000"],
    ["an operator", "=== true", "!== true"],
    ["a statement", "assertSound(tool);", ""],
    ["an import", '"./run.js"', '"./cap.js"'],
    ["a value, and the stamp", /\/\/ create-agent-tool.*([^]*)10_000/, "$11"],
  ])("has a runtime with %s edited", async (_title, from, to) => {
    const project = await shop();
    project.edit(`${RUNTIME}/define.ts`, from, to);
    expect(await project.findings()).toEqual([
      `runtime-edited ${RUNTIME}/define.ts:1`,
    ]);
  });

  it("tells a skipped element from none", () => {
    const print = (code) => fingerprint(parseSource("a.ts", code));
    expect(print("const [, b] = c;")).not.toBe(print("const [b] = c;"));
    expect(print("const [b,] = c")).toBe(print("const [b] = c;"));
  });

  it("has a catalog that hides a changed flag, also with CRLF", async () => {
    const project = await shop();
    project.configure({ catalog: "docs/tools.md" });
    expect(await project.findings()).toEqual(["catalog-stale docs/tools.md:1"]);
    await sync({ cwd: project.root });
    project.edit("docs/tools.md", /\n/g, "\r\n");
    expect(await project.findings()).toEqual([]);
    project.edit(DELETE, "isDestructive: true", "isDestructive: false");
    expect(await project.findings()).toEqual([
      `catalog-stale ${project.at("docs/tools.md", "stock_delete")}`,
      `safety-consistent ${project.at(DELETE, "isDestructive")}`,
    ]);
  });

  it("prints into a stdio server's protocol", async () => {
    const project = await shop();
    project.write(
      "src/db.ts",
      'console.info("ready");\nexport const dump = () => console.log("rows");',
    );
    project.edit(
      GET,
      "return input;",
      'console.log("hit");\nconsole.error("fine");',
    );
    project.append(GET, 'import "../db.js";');
    expect(await project.findings()).toEqual([]);
    project.write(
      "src/server.ts",
      stdioServer("registerMcpTool(server, stockGetPriceTool);"),
    );
    expect(
      (await project.findings()).filter((each) => each.startsWith("no-stdout")),
    ).toEqual(["no-stdout src/db.ts:1", `no-stdout ${project.at(GET, "hit")}`]);
  });
});

describe("what cannot be judged", () => {
  it.each([
    ["syntax_error", (project) => project.append(GET, "const = ;")],
    ["syntax_error", (project) => project.append(REGISTRY, "]")],
    [
      "syntax_error",
      (project) => project.append(`${RUNTIME}/run.ts`, "<<<<<<< ours"),
    ],
    ["newer_config", (project) => project.configure({ version: 2 })],
    [
      "invalid_config",
      (project) => project.configure({ rules: { "param-clear": "no" } }),
    ],
    [
      "outside_project",
      (project) => project.configure({ catalog: "../tools.md" }),
    ],
    [
      "newer_runtime",
      (project) =>
        project.edit(`${RUNTIME}/run.ts`, /revision \d+/, "revision 999"),
    ],
  ])("is %s", async (code, spoil) => {
    const project = await shop();
    spoil(project);
    expect(await project.check()).toMatchObject({ ok: false, error: { code } });
  });

  it("includes a misspelt option of the library", async () => {
    const { error } = await open().check({ strcit: true });
    expect(error.message).toContain('Did you mean "strict"?');
  });

  it("includes a workspace's root, which names its packages", async () => {
    const { error } = await open({ "packages/agent/package.json": {} }).check();
    expect(error.code).toBe("nothing_to_check");
    expect(error.hint).toContain("--cwd packages/agent");
  });
});

describe("silencing", () => {
  const SECRETS =
    "password: z.string().describe('A'),\n  api_key: z.string().describe('B'),";

  it("by a comment needs a reason, and covers one finding", async () => {
    const project = await shop();
    project.edit(
      GET,
      SYMBOL,
      `// agent-tool-ignore no-secret-param:\n  ${SECRETS}`,
    );
    expect(await project.rules()).toHaveLength(2);
    project.edit(GET, "no-secret-param:", "no-secret-param: the API takes it");
    expect(await project.findings()).toEqual([
      `no-secret-param ${project.at(GET, "api_key")}`,
    ]);
  });

  it("a finding about a whole tool works anywhere in its file, and stops the repair", async () => {
    const project = await shop();
    project.delete(GET_TEST);
    project.append(DELETE, "// agent-tool-ignore test-missing: another file\n");
    project.append(GET, "// agent-tool-ignore field-order: another rule\n");
    project.edit(
      GET,
      "one stock.",
      "// agent-tool-ignore test-missing: only text",
    );
    expect(await project.rules()).toEqual(["test-missing"]);
    project.append(
      GET,
      "// agent-tool-ignore test-missing: covered end to end\n",
    );
    expect(await sync({ cwd: project.root })).toMatchObject({
      changes: [],
      left: { findings: [] },
    });
  });

  it("by config turns a rule off", async () => {
    const project = await shop();
    project.edit(GET, SYMBOL, `${SECRETS} bare: z.string(),`);
    project.configure({ rules: { "no-secret-param": "off" } });
    expect(await project.rules()).toEqual(["param-clear"]);
  });
});
