import { expect, it } from "vitest";
import { addTo, SERVER } from "../support/add.js";
import {
  DELETE,
  GET,
  GET_TEST,
  open,
  REGISTRY,
  RUNTIME,
  shop,
} from "../support/shop.js";

// What the user chose or wrote by hand stays so.

it.each([
  [
    "its import and entry",
    (text) =>
      text
        .replace(/^import \{ stockDelete.*/m, "// $&")
        .replace(/stockDeleteAlertTool,?(?=\s*(\]|stockGet))/, "/* $& */"),
  ],
  [
    "its entry alone",
    (text) =>
      text.replace(/stockDeleteAlertTool,?(?=\s*(\]|stockGet))/, "\n// $&\n"),
  ],
])("a tool stays off once %s is commented out", async (_title, change) => {
  const project = await shop();
  const text = change(project.read(REGISTRY));
  project.write(REGISTRY, text);
  expect(await project.json("sync")).toMatchObject({
    status: 1,
    changes: [],
    warnings: [
      expect.stringMatching(/commented out at src\/tools\/index\.ts:\d/),
    ],
  });
  const again = await project.add({
    name: "stock_delete_alert",
    params: ["id:string:The alert"],
  });
  expect(again).toMatchObject({
    changes: [],
    warnings: expect.arrayContaining([
      expect.stringContaining("left unregistered"),
    ]),
  });
});

it.each([
  ["a namespace", "* as all", "all.stockDeleteAlertTool"],
  ["another name", "{ stockDeleteAlertTool as drop }", "drop"],
])("so does one that is imported under %s", async (_title, binding, entry) => {
  const project = await shop();
  project.edit(REGISTRY, "  stockDeleteAlertTool,", `  // ${entry},`);
  project.edit(REGISTRY, "{ stockDeleteAlertTool }", binding);
  expect(await project.json("sync")).toMatchObject({ status: 1, changes: [] });
});

it("a comment that only speaks of a tool does not keep it off", async () => {
  const project = await shop();
  project.edit(
    REGISTRY,
    /^import \{ stockDelete.*/m,
    "// Mind that stockDeleteAlertTool needs approval.\n/** @example run(stockDeleteAlertTool) */",
  );
  project.edit(REGISTRY, /stockDeleteAlertTool,?(?=\s*(\]|stockGet))/, "");
  expect(await project.json("sync")).toMatchObject({
    status: 0,
    changes: [{ path: REGISTRY }],
  });
});

it("sync previews the whole of what --force would change", async () => {
  const operation = {
    operationId: "getStory",
    summary: "Get a story.",
    responses: { 200: { description: "It" } },
  };
  const project = await shop();
  project.write("api.json", {
    openapi: "3.0.3",
    info: { title: "News", version: "1" },
    servers: [{ url: "https://news.example" }],
    paths: { "/story": { get: operation } },
  });
  await project.json("import", "api.json", "--all");
  const edited = [`${RUNTIME}/run.ts`, "src/tools/news-get-story.ts"];
  for (const file of edited) project.append(file, "export const mine = 1;\n");

  const { stdout } = await project.cli("sync");
  expect(stdout.match(/^-export const mine/gm)).toHaveLength(2);
  const { withForce } = await project.json("sync");
  expect(withForce.map(({ path }) => path)).toEqual(edited);
  expect((await project.json("sync", "--force")).changes).toEqual(withForce);
});

it.each(["-test", "_test", "-spec", ".spec"])(
  "remove takes a test named x%s.ts that imports a helper",
  async (suffix) => {
    const project = await shop();
    const test = GET.replace(".ts", `${suffix}.ts`);
    project.write("src/helper.ts", "export const helper = 1;\n");
    project.move(GET_TEST, test);
    project.edit(test, /^/, 'import "../helper.js";\n');
    await project.json("remove", "stock_get_price", "--force");
    expect([project.exists(test), project.exists(DELETE)]).toEqual([
      false,
      true,
    ]);
  },
);

it("a tool whose name ends in test is no test, nor does its test belong to another", async () => {
  const project = await shop();
  for (const name of ["ci_get_unit", "ci_get_unit_test"])
    await project.add({ name });
  await project.json("remove", "ci_get_unit", "--force");
  expect(
    project
      .files()
      .map(([path]) => path)
      .filter((path) => path.includes("/ci-"))
      .sort(),
  ).toEqual([
    "src/tools/ci-get-unit-test.test.ts",
    "src/tools/ci-get-unit-test.ts",
  ]);
  expect(await project.rules()).toEqual(["not-implemented"]);
});

it.each([
  [
    "another framework",
    { framework: "ai-sdk", registerIn: "src/chat.ts" },
    "src/chat.ts",
  ],
  ["another framework alone", { framework: "ai-sdk" }, "src/chat.ts"],
  ["another registry", { registerIn: "src/admin.ts" }, "src/admin.ts"],
])(
  "a repeat with %s registers the tool there too, once",
  async (_title, options, file) => {
    const project = open({
      "src/server.ts": SERVER,
      "src/admin.ts": SERVER,
      "src/chat.ts": `import { generateText } from "ai";\n\nexport const chat = () => generateText({ model: "small", prompt: "Hi", tools: {} });\n`,
    });
    const first = { framework: "mcp", registerIn: "src/server.ts" };
    await addTo(project, "shop_get_user", first);
    expect((await addTo(project, "shop_get_user", options)).paths).toContain(
      file,
    );
    expect(project.read("agent-tools.json")).toContain("src/server.ts");
    for (const again of [options, first])
      await addTo(project, "shop_get_user", again);
    for (const each of [file, "src/server.ts"])
      expect(project.read(each).match(/shopGetUserTool\)/g)).toHaveLength(1);
  },
);
