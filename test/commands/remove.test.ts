import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { remove } from "../../src/commands/remove.js";
import { sync } from "../../src/commands/sync.js";
import { SHAPES } from "../support/registries.js";
import {
  DELETE,
  GET,
  GET_PRICE,
  GET_TEST,
  withRuntime,
  REGISTRY,
  RUNTIME,
  shop,
} from "../support/shop.js";

const run = (project, flags, name = "stock_get_price") =>
  remove(name, { ...flags, cwd: project.root });

const MCP = `import { McpServer } from "@modelcontextprotocol/server";
`;
const SERVER = `${MCP}\nconst server = new McpServer({ name: "s", version: "1" });\n`;
const LOW_LEVEL = `import { Server } from "@modelcontextprotocol/server";

const server = new Server({ name: "s", version: "1" });
server.setRequestHandler("tools/list", () => ({
  tools: [
    { name: "ping", description: "Ping", inputSchema: { type: "object" } },
  ],
}));
server.setRequestHandler("tools/call", async (request) => {
`;
const AI = `import { generateText, tool } from "ai";
import { ping } from "./ping.js";

`;

const REGISTRIES = {
  "an empty list": "export const tools = [];\n",
  "an empty record": "export const tools = {};\n",
  "a file with a licence and a BOM":
    "\uFEFF// Copyright\n\n/** All. */\nexport const tools = [\n  // none yet\n];\n",
  "a file with a directive": '"use server";\n\nexport const tools = [ping];\n',
  "a sorted list": "export const tools = [tick, ticker, tock];\n",
  "a list closed on its last line":
    "export const tools = [\n  ping,\n  pong];\n",
  "a new MCP server": `${SERVER}await server.connect(transport);\n`,
  "a spaced MCP server": `${SERVER}\nserver.registerTool("ping", {}, () => {\n  return pong;\n});\n\nawait server.connect(transport);\n`,
  "a tight MCP server": `${SERVER}\nserver.registerTool("ping", {}, ping);\nserver.registerTool("pong", {}, pong);\nstart();\n`,
  "a run of ifs": `${LOW_LEVEL}  if (request.params.name === "ping") {
    return pong();
  }
  throw new Error("Unknown");
});
`,
  "a call with no tools": `${AI}await generateText({\n  model,\n  prompt,\n});\n`,
};

/** Notes aside, which are about the tools that were already there. */
async function expectOnlyStub(project) {
  const { findings } = await project.check();
  expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([
    { rule: "not-implemented" },
  ]);
}

async function roundTrip(project, file, tool) {
  const before = project.read(file);
  await project.add({ ...GET_PRICE, allowIn: ["all"], ...tool });
  expect(project.read(file)).not.toBe(before);
  await expectOnlyStub(project);
  expect((await run(project, { force: true }, tool?.name)).warnings).toEqual(
    [],
  );
  expect(project.read(file)).toBe(before);
}

describe("remove undoes add, byte for byte, in", () => {
  it.each(Object.entries(REGISTRIES))("%s", async (_title, text) => {
    const project = await withRuntime({
      "src/agent.ts": text,
      "src/ping.ts": "export const ping = {};\n",
    });
    project.stage();
    await roundTrip(project, "src/agent.ts");
    expect([GET, GET_TEST].filter(project.exists)).toEqual([]);
  });

  it.each(Object.entries(SHAPES))("%s", async (_title, shape) => {
    const { files, paths, config, options } = shape;
    const project = await withRuntime({
      ...files,
      "tsconfig.json": { compilerOptions: { paths } },
    });
    project.configure(config);
    project.stage();
    await project.add({ name: "rail_get_fare", ...options });
    await expectOnlyStub(project);
    const { warnings } = await run(project, { force: true }, "rail_get_fare");
    for (const [file, text] of Object.entries(files))
      expect(project.read(file)).toBe(text);
    expect(warnings).toEqual([]);
  });

  it("arrays that a formatter's width had add break over lines", async () => {
    const project = await withRuntime({
      ".prettierrc": { printWidth: 50 },
      "src/ping.ts": "export const ping = {};\n",
      "src/agent.ts": `${AI}await generateText({\n  activeTools: ["ping", "a_rather_long_name"],\n  tools: { ping, a_rather_long_name: ping },\n});\n`,
    });
    await project.add(GET_PRICE);
    expect(project.read("src/agent.ts")).toContain("activeTools: [\n");
    await run(project, { force: true });
    // A formatter joins an array that fits, and keeps an object as it is.
    expect(project.read("src/agent.ts")).toBe(
      `${AI}await generateText({\n  activeTools: ["ping", "a_rather_long_name"],\n  tools: {\n    ping,\n    a_rather_long_name: ping,\n  },\n});\n`,
    );
  });

  it("lists in any style", async () => {
    const project = await withRuntime();
    const list = fc.record({
      members: fc.shuffledSubarray(["alpha", "beta", "zeta", "zulu"], {
        minLength: 1,
      }),
      brackets: fc.constantFrom("[]", "{}"),
      gap: fc.constantFrom(
        " ",
        "\n  ",
        "\n\t",
        " // note\n  ",
        "\n  /* note */\n  ",
      ),
      comma: fc.constantFrom("", ","),
      eol: fc.constantFrom("\n", "\r\n"),
    });
    await fc.assert(
      fc.asyncProperty(
        list,
        async ({ members, brackets: [start, end], gap, comma, eol }) => {
          const text =
            `import { x } from "x";\n\nexport const tools = ${start}${gap}${members.join(`,${gap}`)}${comma}${gap.replace(/(?<=\n)\s+$/, "")}${end};\n`.replaceAll(
              "\n",
              eol,
            );
          project.write("src/agent.ts", text);
          await project.add(GET_PRICE);
          await run(project, { force: true });
          expect(project.read("src/agent.ts")).toBe(text);
        },
      ),
      { seed: 4, numRuns: Number(process.env.RUNS ?? 12) },
    );
  });
});

describe("remove", () => {
  it("deletes only what git can bring back, unless forced", async () => {
    const project = await shop();
    await expect(run(project)).rejects.toMatchObject({
      code: "unsaved_work",
      exitCode: 1,
    });
    project.stage();
    project.append(GET_TEST, "// An hour's work\n");
    const before = project.snapshot();
    await expect(run(project)).rejects.toThrow(
      `Git has no copy of ${GET_TEST} as it is now.`,
    );
    expect((await run(project, { dryRun: true })).changes).toHaveLength(3);
    expect(project.snapshot()).toEqual(before);
    project.stage();
    await run(project);
    expect(project.exists(GET)).toBe(false);
    expect(await project.findings()).toEqual([]);
  });

  it("clears barrels, the opt-out and the catalog, and keeps a shared test", async () => {
    const project = await shop();
    const both =
      'export { stockDeleteAlertTool } from "./tools/stock-delete-alert.js";\n';
    project.write(
      "src/a.ts",
      `export * from "./tools/stock-get-price.js";\n${both}`,
    );
    project.write(
      "src/b.ts",
      'export { stockGetPriceTool, stockDeleteAlertTool } from "./a.js";\n',
    );
    project.write(
      "test/all.test.ts",
      'import { stockGetPriceTool, stockDeleteAlertTool } from "../src/b.js";\n',
    );
    project.write(
      "src/rpc.ts",
      'export const methods = ["stock_get_price", "stock_get_volume"];\n',
    );
    project.configure({
      catalog: "TOOLS.md",
      tools: { stock_get_price: { register: false } },
    });
    await sync({ cwd: project.root });
    const { warnings } = await run(project, { force: true }, "stockGetPrice");
    expect(project.read("src/a.ts")).toBe(both);
    expect(project.read("src/b.ts")).toBe(
      'export { stockDeleteAlertTool } from "./a.js";\n',
    );
    expect(
      project.read("agent-tools.json") + project.read("TOOLS.md"),
    ).not.toContain("stock_get_price");
    expect(warnings).toEqual([
      "src/rpc.ts still mentions stock_get_price.",
      expect.stringContaining("test/all.test.ts tests more than this tool"),
    ]);
    expect(project.exists(`${RUNTIME}/index.ts`)).toBe(true);
  });

  it.each([
    ["still_used", REGISTRY, "await stockGetPriceTool.run({});"],
    ["still_used", REGISTRY, "start(stockGetPriceTool);"],
    [
      "still_used",
      REGISTRY,
      "export const more = [pair(stockGetPriceTool, stockDeleteAlertTool)];",
    ],
    [
      "still_used",
      REGISTRY,
      'switch (x) { case "a": case "b": return callMcpTool(stockGetPriceTool); }',
    ],
    [
      "still_used",
      DELETE,
      'import { helper } from "./stock-get-price.js"; helper();',
    ],
    [
      "shared_file",
      GET,
      'export const more = defineTool({ name: "stock_get_more" });',
    ],
    [
      "ambiguous_tool",
      DELETE,
      'export const more = defineTool({ name: "stock_get_price" });',
    ],
  ])("refuses with %s when %s holds %s", async (code, file, text) => {
    const project = await shop();
    project.append(file, text);
    const before = project.snapshot();
    await expect(run(project, { force: true })).rejects.toMatchObject({
      code,
      exitCode: 1,
    });
    expect(project.snapshot()).toEqual(before);
  });

  it("offers the nearest name", async () => {
    await expect(
      run(await shop(), {}, "stock_get_prise"),
    ).rejects.toMatchObject({
      exitCode: 2,
      hint: "Did you mean stock_get_price?",
    });
  });
});
