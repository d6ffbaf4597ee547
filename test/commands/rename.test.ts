import { describe, expect, it } from "vitest";
import { sync } from "../../src/commands/sync.js";
import { renameTool } from "../../src/index.js";
import {
  importTo,
  json,
  loadTools,
  object,
  openApi,
  serve,
  string,
} from "../support/import.js";
import { makeRepo, MCP, serverWith } from "../support/list.js";
import {
  DELETE,
  GET,
  GET_TEST,
  REGISTRY,
  shop,
  withRuntime,
} from "../support/shop.js";

const QUOTE = "src/tools/stock-get-quote.ts";
const SERVER = "src/server.ts";

const rename = (
  { root },
  name = "stock_get_price",
  newName = "stock_get_quote",
  more = {},
) => renameTool({ name, newName, cwd: root, ...more });

describe("a guarded tool", () => {
  it("compiles, passes its test and runs under the new name", async () => {
    const project = await shop();
    project.edit(DELETE, /description: "/, "$&See stock_get_price first. ");
    const { changes, warnings } = await project.json(
      "rename",
      "stock_get_price",
      "stockGetQuote",
    );
    expect(
      changes.map(({ action, path }) => `${action} ${path}`).sort(),
    ).toEqual([
      "create src/tools/stock-get-quote.test.ts",
      `create ${QUOTE}`,
      `delete ${GET_TEST}`,
      `delete ${GET}`,
      `update ${REGISTRY}`,
      `update ${DELETE}`,
    ]);
    expect(warnings).toEqual([
      "It is named stock_get_quote, in the case that the old name had.",
      expect.stringContaining("Clients will see a breaking change"),
    ]);
    expect(project.read(DELETE)).toContain("See stock_get_quote first.");
    expect(project.files().join()).not.toMatch(/export const stockGetPrice/);
    expect(await project.findings()).toEqual([]);
    expect(await project.typecheck()).toBe("");
    expect(await project.vitest("quote")).toMatchObject({
      success: true,
      testResults: { length: 1 },
    });
    const { stockGetQuoteTool } = await import(project.path(QUOTE));
    expect(stockGetQuoteTool.name).toBe("stock_get_quote");
    expect(await stockGetQuoteTool.run({ symbol: "A" })).toMatchObject({
      data: { symbol: "A" },
    });
  });

  it("keeps line ends, a BOM and its opt-outs", async () => {
    const project = await shop();
    project.configure({ tools: { stock_get_price: { test: false } } });
    for (const file of [GET, REGISTRY])
      project.write(
        file,
        `\uFEFF${project.read(file).replaceAll("\n", "\r\n")}`,
      );
    const expected = [GET, REGISTRY, "agent-tools.json"].map((file) =>
      project
        .read(file)
        .replace(/(get[-_])price/g, "$1quote")
        .replaceAll("GetPrice", "GetQuote"),
    );
    await rename(project);
    expect([QUOTE, REGISTRY, "agent-tools.json"].map(project.read)).toEqual(
      expected,
    );
  });

  it("keeps its flags, and says when the new verb differs", async () => {
    const { tools, warnings } = await rename(
      await shop(),
      "stock_get_price",
      "stock_delete_price",
    );
    expect(tools).toMatchObject([{ isReadOnly: true, registered: true }]);
    expect(warnings[0]).toContain(
      "edit stock_delete_price --no-read-only --destructive",
    );
  });

  it("shows a dry run, and writes nothing", async () => {
    const project = await shop();
    const before = project.snapshot();
    const { status, stdout } = await project.cli(
      "rename",
      "stock_get_price",
      "stock_get_quote",
      "--dry-run",
    );
    expect(status).toBe(0);
    expect(stdout).toContain('+  name: "stock_get_quote"');
    expect(project.snapshot()).toEqual(before);
  });

  it.each([
    ["stock_get_prize", "stock_get_quote", "unknown_tool"],
    ["stock_get_price", "stock_get_price", "invalid_name"],
    ["stock_get_price", "quote", "invalid_name"],
    ["stock_get_price", "../get_quote", "invalid_name"],
    ["stock_get_price", "stockDeleteAlert", "tool_exists"],
    ["stock_get_price", "stock_get_notes", "file_exists"],
    ["stock_get_price", "stock_get_quote", "invalid_option", { dryrun: true }],
  ])("refuses %s to %s: %s", async (name, newName, code, more) => {
    const project = await shop();
    project.write("src/tools/stock-get-notes.ts", "export const notes = [];\n");
    const before = project.snapshot();
    expect((await rename(project, name, newName, more)).error.code).toBe(code);
    expect(project.snapshot()).toEqual(before);
  });
});

it("keeps an imported tool calling its operation, and in step with it", async () => {
  const { url, requests } = await serve(() => [200, { id: "o1" }]);
  const ok = { description: "It", ...json(object({ id: string })) };
  const api = openApi(
    {
      "/order": {
        get: {
          operationId: "getOrder",
          summary: "Get the order.",
          responses: { 200: ok },
        },
      },
    },
    { servers: [{ url }] },
  );
  const project = await withRuntime({ "api.json": api });
  await importTo(project);
  const result = await rename(project, "shop_get_order", "shop_read_purchase");
  const renamed = project.snapshot();
  await sync({ cwd: project.root });
  expect(project.snapshot()).toEqual(renamed);
  const { shop_read_purchase } = await loadTools(project, result);
  expect(await shop_read_purchase.run({})).toMatchObject({
    data: { id: "o1" },
  });
  expect(requests).toMatchObject([{ url: "/order" }]);

  project.edit("api.json", "Get the order.", "Get the last order.");
  await sync({ cwd: project.root });
  expect(project.read(result.tools[0].file)).toContain("Get the last order.");
});

describe("a tool in the repo's form", () => {
  it("follows what means the tool, and leaves what only looks like it", async () => {
    // Each <name> is to change.
    const files = {
      [SERVER]: `${MCP}
import { get_pen } from "./store.js";
server.tool("<get_pen>", "Gets a pen.", {}, () => get_pen("SELECT get_pen FROM zoo"));
server.tool("get_pen_size", "Call <get_pen> first.", {}, () => {
  throw new Error(\`No such pen. Try <get_pen>.\`);
});
export const defaults = process.env.TOOLS ?? "<get_pen>,get_pen_size";
export const link = "/mcp?tools=<get_pen>";
export const logged = "get_pen.failed twice";
export const allowedTools = ["mcp__zoo__<get_pen>"];`,
      "src/store.ts": "export function get_pen(sql) {}",
      "README.md": "- `<get_pen>`: a pen\n- `get_pen_size`: its size\n",
      "CHANGELOG.md": "Added the get_pen tool.\n",
    };
    const filled = (name) =>
      Object.fromEntries(
        Object.entries(files).map(([path, text]) => [
          path,
          text.replaceAll("<get_pen>", name),
        ]),
      );
    const repo = makeRepo(filled("get_pen"));
    await rename(repo, "get_pen", "get_cage");
    expect(repo.snapshot()).toMatchObject(filled("get_cage"));
  });

  it("follows its file and a host's name for it into documents", async () => {
    const tool = (name) =>
      `export default (server) => server.tool("${name}", "Does it.", {}, () => {});`;
    const guide = (file, name) => `└── ${file}.ts\nAsk mcp_zoo_${name}.\n`;
    const repo = makeRepo({
      "src/get-pen.ts": tool("get_pen"),
      "src/feed-all.ts": tool("feed_all"),
      [SERVER]: `import pen from "./get-pen.js";
import feed from "./feed-all.js";
${MCP}
pen(server);
feed(server);`,
      "guide.md": guide("get-pen", "get_pen"),
    });
    await rename(repo, "get_pen", "get_cage");
    expect(repo.read("guide.md")).toBe(guide("get-cage", "get_cage"));
  });

  it("changes a title that spells the name, and the test that pins it", async () => {
    const files = (name, title) => ({
      [SERVER]: `${MCP}
server.registerTool("${name}", { title: "${title}", description: "Gets it." }, () => {});`,
      "test/server.test.ts": `expect(first.title).toBe("${title}");
expect(button).toBe("Get Pen");`,
    });
    const repo = makeRepo(files("get_pen", "Get Pen"));
    await rename(repo, "get_pen", "get_cage");
    expect(repo.snapshot()).toMatchObject(files("get_cage", "Get Cage"));
  });

  it("follows a plain word where a test has other tools' names", async () => {
    const files = (name) => ({
      [SERVER]: serverWith(name, "get_pen"),
      "test/server.test.ts": `calls.get("get_pen"); calls.get("${name}"); shell("echo");`,
    });
    const repo = makeRepo(files("echo"));
    await rename(repo, "echo", "repeat");
    expect(repo.snapshot()).toMatchObject(files("repeat"));
  });

  it("names what it was unsure of, and a wildcard that no longer matches", async () => {
    const repo = makeRepo({
      [SERVER]: `${serverWith("search", "feed")}\nanalytics.track("search");`,
      "src/agent.ts": 'export const askBefore = ["mcp__zoo__sea*"];',
    });
    const { warnings } = await rename(repo, "search", "find");
    expect(repo.read(SERVER)).toBe(
      `${serverWith("find", "feed")}\nanalytics.track("search");`,
    );
    expect(warnings).toEqual([
      expect.stringMatching(/still have the old name.*\nsrc\/server.ts:6$/),
      expect.stringContaining(
        "src/agent.ts:1 matched search, and does not match find",
      ),
      expect.stringContaining("breaking change"),
    ]);
  });

  it("refuses where the result does not read back", async () => {
    const repo = makeRepo({
      [SERVER]: `${MCP}
for (const animal of ["lion", "bear"])
  server.tool(\`feed_\${animal}\`, "Feeds it.", {}, () => {});`,
    });
    const before = repo.snapshot();
    expect((await rename(repo, "feed_lion", "water_lion")).error.code).toBe(
      "cannot_rename",
    );
    expect(repo.snapshot()).toEqual(before);
  });
});
