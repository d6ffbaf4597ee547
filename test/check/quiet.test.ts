import fs from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { describe, expect, it } from "vitest";
import { sync } from "../../src/commands/sync.js";
import { node, REPO } from "../support/project.js";
import {
  DELETE,
  GET,
  GET_TEST,
  REGISTRY,
  RUNTIME,
  shop,
} from "../support/shop.js";

const ENTRY = "  stockGetPriceTool,\n";
const IMPORT = 'import { stockGetPriceTool } from "./stock-get-price.js";\n';

function elsewhere(project, files) {
  project.edit(REGISTRY, ENTRY, "");
  project.edit(REGISTRY, IMPORT, "");
  for (const [path, text] of Object.entries(files)) project.write(path, text);
}

function rewriteAll(project, change) {
  for (const [path, text] of project.files())
    project.write(path, change(text, path));
}

const CASES = {
  "a finished project": () => undefined,
  "recorded opt-outs"(project) {
    project.edit(REGISTRY, ENTRY, "");
    project.delete(GET_TEST);
    project.configure({
      tools: { stock_get_price: { test: false, register: false } },
    });
  },
  "an edited body, schema and description"(project) {
    project.edit(
      GET,
      "return input;",
      "if (!input.symbol) throw notImplemented(input);\nreturn fetch(input.symbol);",
    );
    project.edit(
      GET,
      '"Get the latest price of one stock."',
      "`Prices ${note} 🏴󠁧󠁢󠁳󠁣󠁴󠁿` + 'x'",
    );
    project.edit(
      GET,
      "symbol:",
      `page_token: z.string().meta({ description: "Next" }),
      max_tokens: z.int().describe(TEXT).optional(),
      when: z.coerce.date().describe("When"),
      either: z.union([z.string(), z.number()]).describe("Either"),
      made: field("made"), constructor: z.string().describe("Who built it"), ...more, symbol:`,
    );
  },
  "a schema that refers to itself"(project) {
    project.edit(
      GET,
      "symbol:",
      "get next() { return inputSchema.optional(); }, get all() { return z.array(inputSchema); }, symbol:",
    );
  },
  "a secret that is omitted"(project) {
    project.edit(
      GET,
      /symbol:(.*)\n\}\)/,
      "password: z.string(), symbol:$1\n}).omit({ password: true })",
    );
  },
  "computed flags and names"(project) {
    project.edit(
      DELETE,
      /isReadOnly: false,\s+isDestructive: true/,
      "...flagsFor('delete')",
    );
    project.edit(GET, '"stock_get_price"', "`${prefix}_get_price`");
  },
  "a moved and renamed tool"(project) {
    project.move(GET, "src/stocks/price.ts");
    project.edit("src/stocks/price.ts", "./agent-tool", "../tools/agent-tool");
    for (const file of [REGISTRY, GET_TEST])
      project.edit(file, "./stock-get-price", "../stocks/price");
    rewriteAll(project, (text) =>
      text.replaceAll("stockGetPriceTool", "price"),
    );
  },
  "a default export"(project) {
    project.edit(GET, "export const stockGetPriceTool =", "export default");
    for (const file of [REGISTRY, GET_TEST])
      project.edit(file, "{ stockGetPriceTool }", "stockGetPriceTool");
  },
  "a tool wrapped where it is defined"(project) {
    project.edit(
      GET,
      /defineTool\(([^]*)\);/,
      "logged(defineTool($1).with({}));",
    );
  },
  "a tool wrapped by hand": (project) =>
    elsewhere(project, {
      "src/agent.ts": `import { stockGetPriceTool as price } from "./tools/stock-get-price.js";
        server.tool(price.name, (input) => price.run(input));`,
    }),
  "a tool registered through barrels": (project) =>
    elsewhere(project, {
      "src/a.ts":
        'export * from "./b.js"; export { stockGetPriceTool as price } from "./tools/stock-get-price.js";',
      "src/b.ts": 'export * from "./a.js";',
      "src/c.ts": 'import * as all from "./b.js"; run([all.price]);',
    }),
  "a module registered whole": (project) =>
    elsewhere(project, {
      "src/a.ts":
        'import * as all from "./tools/stock-get-price.js"; run(Object.values(all));',
    }),
  "a tool loaded lazily by a script": (project) =>
    elsewhere(project, {
      "scripts/agent.ts":
        'run(await import("../src/tools/stock-get-price.js"));',
    }),
  "one tool for two agents, two servers, or either branch"(project) {
    project.append(
      REGISTRY,
      `export const readers = [stockGetPriceTool];
      export const all = [...(isAdmin ? readers : []), ...(isAdmin ? [] : [stockGetPriceTool])];
      registerMcpTool(a, stockGetPriceTool); registerMcpTool(b, stockGetPriceTool);
      if (x) registerMcpTool(c, stockGetPriceTool); else registerMcpTool(c, stockGetPriceTool, {});
      describe(stockGetPriceTool); describe(stockGetPriceTool);`,
    );
  },
  "a test that calls the tool through the registry"(project) {
    project.delete(GET_TEST);
    project.write(
      "test/agent.test.ts",
      'await registry.run("stock_get_price", {});',
    );
  },
  "imports of other kinds of file, and of types not yet generated"(project) {
    project.write("src/tools/legacy.js", "export const legacyTool = {};");
    project.write("src/tools/data.json", "{}");
    project.append(
      REGISTRY,
      `import { legacyTool } from "./legacy.js"; import dataTool from "./data.json";
      import type { AnyTool } from "./generated.js"; import { db } from "../generated/client.js";
      run([legacyTool, dataTool, db]);`,
    );
  },
  "a broken file that has nothing to do with tools": (project) =>
    project.write("src/draft.ts", "const = ;"),
  "a helper of the repo's own called defineTool"(project) {
    project.write("src/own.ts", "export const defineTool = (x) => x;");
    project.write(
      "src/old.ts",
      'import { defineTool } from "./own.js"; export const a = defineTool({ name: "a b" });',
    );
  },
  "CRLF and a BOM": (project) =>
    rewriteAll(
      project,
      (text, path) =>
        (path.endsWith(".ts") ? "\uFEFF" : "") + text.replaceAll("\n", "\r\n"),
    ),
  "sorted imports and other comments": (project) =>
    rewriteAll(project, (text) =>
      text.replace(
        /(^import [^;]*;\n)+/m,
        (block) =>
          `// Licence\n${block
            .match(/[^;]*;\n/g)
            .reverse()
            .join("")
            .replace(/\{ (\w+), (\w+) \}/g, "{ $2, $1 }")}`,
      ),
    ),
  "a runtime with its stamps stripped": (project) =>
    rewriteAll(project, (text) => text.replace(/\/\/ create-agent-tool.*/, "")),
  "an earlier release's runtime that has not changed": (project) =>
    rewriteAll(project, (text) => text.replace(/revision \d+/, "revision 0")),
  "a runtime file that the team owns"(project) {
    project.append(`${RUNTIME}/run.ts`, "export const ours = 1;\n");
    project.configure({ ownedFiles: [`./${RUNTIME}/run.ts`] });
  },
};

async function expectSilence(project) {
  expect(await project.check({ strict: true })).toEqual({
    ok: true,
    findings: [],
  });
}

describe("check is quiet", () => {
  it.each(Object.entries(CASES))("for %s", async (_title, change) => {
    const project = await shop();
    change(project);
    await expectSilence(project);
  });

  async function withCatalog() {
    const project = await shop();
    project.configure({ catalog: "TOOLS.md" });
    await project.add({
      name: "stock_list_alerts",
      framework: "mcp",
      responseFormat: "both",
    });
    project.edit(
      "src/tools/stock-list-alerts.ts",
      "throw notImplemented",
      "return page",
    );
    await sync({ cwd: project.root });
    return project;
  }

  it.each([
    {
      semi: false,
      singleQuote: true,
      useTabs: true,
      arrowParens: "avoid",
      trailingComma: "none",
      printWidth: 40,
      proseWrap: "always",
    },
    {
      quoteProps: "consistent",
      bracketSpacing: false,
      printWidth: 200,
      experimentalTernaries: true,
      objectWrap: "collapse",
    },
  ])("after prettier with %j", async (options) => {
    const project = await withCatalog();
    for (const [filepath, text] of project.files())
      if (!filepath.endsWith(".gitattributes"))
        project.write(filepath, await format(text, { ...options, filepath }));
    await expectSilence(project);
  });

  it("after Biome has formatted, sorted imports and made its safe fixes", async () => {
    const project = await withCatalog();
    project.write("biome.json", {
      javascript: {
        formatter: {
          quoteStyle: "single",
          semicolons: "asNeeded",
          arrowParentheses: "asNeeded",
        },
      },
    });
    const biome = join(REPO, "node_modules/@biomejs/biome/bin/biome");
    await node([biome, "check", "--write", "src"], { cwd: project.root });
    expect(project.read(`${RUNTIME}/run.ts`)).toContain("from './");
    await expectSilence(project);
  });

  it("for a moved runtime, whose new place sync records", async () => {
    const project = await shop();
    fs.renameSync(project.path(RUNTIME), project.path("src/tools/kit"));
    rewriteAll(project, (text) => text.replaceAll("./agent-tool/", "./kit/"));
    await expectSilence(project);
    const { changes, toolCount } = await sync({ cwd: project.root });
    expect(toolCount).toBe(2);
    expect(changes).toMatchObject([
      { after: expect.stringContaining('"src/tools/kit"') },
    ]);
  });
});

it("runs none of the project's code and writes nothing", async () => {
  const project = await shop();
  const trap = `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(project.path("ran"))}, "");\n`;
  project.write("prettier.config.js", `${trap}export default {};`);
  project.append(GET, trap);
  project.delete(`${RUNTIME}/cap.ts`);
  project.configure({ catalog: "TOOLS.md" });
  const before = project.snapshot();
  expect(await project.rules()).toEqual(["catalog-stale", "runtime-missing"]);
  expect(project.snapshot()).toEqual(before);
});
