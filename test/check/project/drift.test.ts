import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { sync } from "../../../src/commands/sync.js";
import {
  DELETE,
  GET,
  GET_TEST,
  REGISTRY,
  RUNTIME,
  shop,
} from "../../support/shop.js";

const run = (project) => sync({ cwd: project.root });
const rulesLeft = async (project) =>
  (await run(project)).left.findings.map(({ rule }) => rule);
const configOf = (project) => JSON.parse(project.read("agent-tools.json"));

describe("an export that is gone", () => {
  it("is followed when renamed, and its test is only reported", async () => {
    const project = await shop();
    const [registry, test] = [REGISTRY, GET_TEST].map(project.read);
    project.edit(GET, "stockGetPriceTool", "price");
    expect(await project.findings()).toEqual([
      `test-broken ${project.at(GET_TEST, "./stock-get-price")}`,
      `tool-missing ${project.at(REGISTRY, "./stock-get-price")}`,
    ]);
    expect(await rulesLeft(project)).toEqual(["test-broken"]);
    expect(project.read(REGISTRY)).toBe(
      registry.replaceAll("stockGetPriceTool", "price"),
    );
    expect(project.read(GET_TEST)).toBe(test);
    expect((await run(project)).changes).toEqual([]);
  });

  it.each([
    ["export default", "", "default as stockGetPriceTool"],
    [
      "export const price =",
      "const price = 1;\n",
      "price as stockGetPriceTool",
    ],
  ])("keeps its local name after %s", async (to, more, imported) => {
    const project = await shop();
    project.edit(GET, "export const stockGetPriceTool =", to);
    project.append(REGISTRY, more);
    expect(await rulesLeft(project)).toEqual(["test-broken"]);
    expect(project.read(REGISTRY)).toContain(`import { ${imported} } from`);
  });

  it("is dropped where its successor is registered already", async () => {
    const project = await shop();
    project.edit(GET, "stockGetPriceTool", "price");
    project.edit(REGISTRY, "{ stockGetPriceTool", "{ price, stockGetPriceTool");
    project.edit(REGISTRY, "]);", "  price,\n]);");
    expect(await rulesLeft(project)).toEqual(["test-broken"]);
    expect(project.read(REGISTRY)).not.toContain("stockGetPriceTool");
  });

  it("is dropped in one run, through a barrel, when its file is emptied", async () => {
    const project = await shop();
    project.write(
      "src/tools/all.ts",
      'export { stockGetPriceTool } from "./stock-get-price.js";\n',
    );
    project.edit(REGISTRY, "./stock-get-price", "./all");
    project.write(GET, "");
    expect(await rulesLeft(project)).toEqual(["test-broken"]);
    expect(project.read(REGISTRY)).not.toContain("stockGetPriceTool");
    expect((await run(project)).changes).toEqual([]);
  });

  it.each([
    "export const { oldTool } = make();",
    "export function oldTool() {}",
    "const a = 1; export { a as oldTool };",
    'export * from "some-package";',
    'export * as oldTool from "some-package";',
    "module.exports = make();",
  ])("is not suspected of: %s", async (code) => {
    const project = await shop();
    project.write("src/tools/old.ts", code);
    project.append(
      REGISTRY,
      'import { oldTool } from "./old.js";\nuse([oldTool]);',
    );
    expect(await project.findings()).toEqual([]);
  });
});

describe("a record's key", () => {
  async function withAgent(code) {
    const project = await shop();
    project.write(
      "src/agent.ts",
      `import { stockGetPriceTool as t } from "./tools/stock-get-price.js";\n${code}`,
    );
    return project;
  }

  it.each([
    "go({ tools: { weather, price: toAiSdk(t) } });",
    "export default { price: toMastra(t.with({}), {}) };",
    "const price = toAiSdk(t); go({ tools: { price } });",
    "go({ tools: { get_a, get_b, stockGetPrice: toAiSdk(t) } });",
  ])("differs from the name in: %s", async (code) => {
    expect(await (await withAgent(code)).check()).toMatchObject({
      ok: true,
      findings: [
        {
          rule: "tool-key",
          line: 2,
          fix: expect.stringContaining("Change the key to stock_get_price"),
        },
      ],
    });
  });

  it.each([
    "go({ tools: { stock_get_price: toAiSdk(t) } });",
    "go({ tools: { getWeather, stockGetPrice: toAiSdk(t) } });",
    "go({ tools: { [t.name]: toAiSdk(t) } });",
    "go({ tools: { price: toLangChain(t) } });",
    'go({ label: "Price", it: toAiSdk(t) });',
    "// agent-tool-ignore tool-key: old prompts\ngo({ tools: { price: toAiSdk(t) } });",
  ])("is let be in: %s", async (code) => {
    expect(await (await withAgent(code)).findings()).toEqual([]);
  });
});

describe("a test that imports the old path", () => {
  it("of a moved tool is reported, and gets no replacement", async () => {
    const project = await shop();
    project.move(GET, "src/tools/price.ts");
    const { changes, left } = await run(project);
    expect(changes.map(({ path }) => path)).toEqual([REGISTRY]);
    expect(left.findings).toMatchObject([
      {
        rule: "test-broken",
        file: GET_TEST,
        fix: "Import stockGetPriceTool from src/tools/price.ts instead.",
      },
    ]);
  });

  it("of a deleted tool is reported, unlike another broken test", async () => {
    const project = await shop();
    project.delete(GET);
    project.write("src/db.test.ts", 'import { db } from "./db.js";');
    expect((await run(project)).left.findings).toMatchObject([
      { rule: "test-broken", file: GET_TEST },
    ]);
  });
});

describe("the config", () => {
  it("follows the tools folder", async () => {
    const project = await shop();
    project.append(`${RUNTIME}/cap.ts`, "export const ours = 1;\n");
    project.configure({ ownedFiles: [`${RUNTIME}/cap.ts`] });
    const before = JSON.stringify(configOf(project));
    fs.renameSync(project.path("src/tools"), project.path("src/agent"));
    expect(await rulesLeft(project)).toEqual([]);
    expect(JSON.stringify(configOf(project))).toBe(
      before.replaceAll("src/tools", "src/agent"),
    );
  });

  it("follows a registry alone, and keeps a folder that awaits its first tool", async () => {
    const project = await shop();
    project.configure({ toolsDir: "src/next" });
    project.move(REGISTRY, "src/tools/registry.ts");
    await run(project);
    expect(configOf(project)).toMatchObject({
      toolsDir: "src/next",
      registry: "src/tools/registry.ts#registry",
    });
  });
});

describe("a missing test", () => {
  it("is written for each tool of a shared file", async () => {
    const project = await shop();
    for (const name of ["a", "b"]) {
      project.append(
        GET,
        `export const ${name} = defineTool({ name: "stock_get_${name}", description: "It", inputSchema, isReadOnly: true, call: () => 1 });\n`,
      );
    }
    expect(await rulesLeft(project)).toEqual([]);
    expect(project.read("src/tools/stock-get-b.test.ts")).toContain("{ b }");
  });

  it.each([
    [
      "no unit-test runner",
      (project) => {
        for (const file of [GET_TEST, DELETE.replace(".ts", ".test.ts")])
          project.delete(file);
        project.write("package.json", { type: "module" });
        fs.unlinkSync(project.path("node_modules"));
      },
    ],
    [`Test it in ${GET_TEST}`, (project) => project.write(GET_TEST, "// Mine")],
  ])("is not left to sync where it cannot help: %s", async (fix, spoil) => {
    const project = await shop();
    spoil(project);
    const { changes, warnings, left } = await run(project);
    expect([changes, warnings]).toEqual([[], []]);
    expect(left.findings[0].fix).toContain(fix);
    expect(left.findings[0].fix).not.toMatch(/^Run/);
  });
});
