// What of a sibling's code a new tool takes, and what it leaves.
import { expect, it } from "vitest";
import { remove } from "../../../src/commands/remove.js";
import { addedLines, addTo, MCP1 } from "../../support/add.js";
import { ownHelper, USUAL } from "../../support/own-tools.js";
import { makeProject } from "../../support/project.js";

const HEAD = `${MCP1}
import { z } from "zod";

export const server = new McpServer({ name: "shop", version: "1" });
`;
const EMPTY = "({ content: [] })";
const ID = { params: ["id:string"] };

const serverWith = (code, files = {}) =>
  makeProject(
    { "src/server.ts": HEAD + code, ...files },
    { dependencies: { "@modelcontextprotocol/sdk": "^1.32.0" } },
  );

it("stubs no function that runs as the app starts", async () => {
  const project = serverWith(
    `import { makeGetOrderHandler, getOrderTimeout } from "./get-order.js";
export function registerGetOrder(timeout: number) {
  server.registerTool("get_order", { description: "Get an order.", inputSchema: { key: z.string() } }, makeGetOrderHandler(timeout));
}
registerGetOrder(getOrderTimeout());
`,
    {
      "src/get-order.ts": `export function getOrderTimeout() {
  return Number(process.argv[2] ?? 30);
}
export function makeGetOrderHandler(timeout: number) {
  return async ({ key }: { key: string }) => {
    await fetch(key, { signal: AbortSignal.timeout(timeout) });
    return { content: [] };
  };
}
`,
    },
  );
  expect(
    await addTo(project, "get_item", { like: "get_order", ...ID }),
  ).toMatchObject({ status: 0 });
  const code = project.read("src/get-item.ts");
  expect(code).toMatch(/function getItemTimeout\(\) \{\s+return Number/);
  expect(code).toMatch(
    /return async \(.*=> \{\s+throw new Error\("get_item is not/,
  );
  expect(code).not.toContain("fetch");
  expect(await project.typecheck()).toBe("");
});

it("follows a one-word name that is read from a table", async () => {
  const project =
    serverWith(`const NAMES = { shop: "shop", shop_pay: "shop_pay" };
server.tool(NAMES.shop, "Read the shop.", { key: z.string() }, () => ${EMPTY});
server.tool(NAMES.shop_pay, "Pay for it.", { key: z.string() }, () => ${EMPTY});
`);
  await addTo(project, "shop_get_item", { like: "shop", ...ID });
  expect(project.read("src/server.ts")).toContain("NAMES.shop_get_item,");
  expect(await project.typecheck()).toBe("");
});

it("ends where a handler's statements name each other", async () => {
  const project =
    serverWith(`server.tool("get_order", "Get an order.", {}, async () => {
  const reply = await fetch("http://shop.invalid").then((each) => ({ status: each.status }));
  const status = reply.status;
  return { content: [{ type: "text", text: String(status) }] };
});
`);
  expect(await addTo(project, "get_item", { like: "get_order" })).toMatchObject(
    { status: 0 },
  );
});

it("takes a type's field that holds the name for no entry of a list", async () => {
  const events = Object.keys(USUAL)
    .map((name, at) => `export interface Event${at} {\n  tool: "${name}";\n}\n`)
    .join("");
  const project = ownHelper({ get_order: {} }, { "src/events.ts": events });
  const { status, paths } = await addTo(project, "get_item", {
    like: "get_order",
  });
  expect(status).toBe(0);
  expect(paths).not.toContain("src/events.ts");
});

it("types the input anew where the sibling's type comes from a shared schema", async () => {
  const project = serverWith(`const byKey = z.object({ key: z.string() });
server.registerTool("get_order", { description: "Get an order.", inputSchema: byKey }, (_input: z.infer<typeof byKey>) => ${EMPTY});
server.registerTool("get_cart", { description: "Get a cart.", inputSchema: byKey }, (_input: z.infer<typeof byKey>) => ${EMPTY});
`);
  await addTo(project, "get_item", { like: "get_order", ...ID });
  expect(project.read("src/server.ts")).toMatch(/input: \{ id: string \}/);
  expect(await project.typecheck()).toBe("");
});

it.each([
  ["import type { z }", "import { z }"],
  ["import type { ZodType, z }", "import { type ZodType, z }"],
  ["import { type z, type ZodType }", "import { z, type ZodType }"],
  ["import type * as z", "import * as z"],
])(
  "types its own input, and can call zod, where the file has %j",
  async (before, after) => {
    const project = serverWith("export { z };\n", {
      "src/schemas.ts": `import { z } from "zod";

export const byKey = z.object({ key: z.string() });
export type ByKey = z.infer<typeof byKey>;
`,
      "src/tools.ts": `${before} from "zod";
import { type ByKey, byKey } from "./schemas.js";
import { server } from "./server.js";

type Tool<Input> = { name: string; description: string; inputSchema: z.ZodRawShape; run(input: Input): { content: [] } };
${before.includes("ZodType") ? "export type Schema = ZodType;" : ""}
const getOrder: Tool<ByKey> = { name: "get_order", description: "Get an order.", inputSchema: byKey.shape, run: (_input: ByKey) => ${EMPTY} };
const getCart: Tool<ByKey> = { name: "get_cart", description: "Get a cart.", inputSchema: byKey.shape, run: (_input: ByKey) => ${EMPTY} };

for (const tool of [getOrder, getCart])
  server.registerTool(tool.name, { description: tool.description, inputSchema: tool.inputSchema }, (input) => tool.run(input as never));
`,
    });
    expect(await project.typecheck()).toBe("");
    await addTo(project, "get_item", { like: "get_order", ...ID });
    const code = project.read("src/tools.ts");
    expect(code).toContain(`${after} from "zod";`);
    expect(code).toMatch(
      /getItem: Tool<\{ id: string \}>[^]*input: \{ id: string \}/,
    );
    expect(await project.typecheck()).toBe("");
  },
);

it("keeps a field that the type needs, though one sibling has it from a spread", async () => {
  const project = ownHelper();
  project.edit(
    "src/helper.ts",
    "  beta?",
    "  outputSchema: z.ZodType;\n  beta?",
  );
  for (const path of Object.keys(project.snapshot()).filter((each) =>
    /^src.tools.*ts$/.test(each),
  ))
    project.edit(
      path,
      "  schema:",
      path.includes("get-cart")
        ? "  ...{ outputSchema: z.object({}) },\n  schema:"
        : "  outputSchema: z.object({}),\n  schema:",
    );
  await addTo(project, "get_item", { like: "get_order", test: false });
  expect(project.read("src/tools/get-item.ts")).toContain("outputSchema");
  expect(await project.typecheck()).toBe("");
});

it("says where copied text still speaks of the sibling", async () => {
  const project = serverWith(`function requireToken() {
  if (!process.env.TOKEN) throw new Error("Sign in.");
}
server.tool("delete_order", "Delete an order.", {}, () => {
  requireToken();
  if (process.env.READ_ONLY) throw new Error("No order can be deleted here.");
  return { content: [] };
});
`);
  const { notes } = await addTo(project, "delete_item", {
    like: "delete_order",
  });
  expect(notes).toMatch(/src\/server\.ts:\d+ still speaks of delete_order/);
});

it("counts one more in a test's title and comment too, and one fewer after remove", async () => {
  const test = (count) => `import { tools } from "../src/server.js";
it("has ${count} tools", () => {
  // All ${count} shop tools, in 4 files.
  expect(tools).toHaveLength(${count});
});
`;
  const project = ownHelper(USUAL, { "test/server.test.ts": test(4) });
  await addTo(project, "get_item", { like: "get_order" });
  expect(project.read("test/server.test.ts")).toBe(test(5));
  await remove("get_item", { cwd: project.root });
  expect(project.read("test/server.test.ts")).toBe(test(4));
});

it("names the script that writes a JSON list of the tools, and leaves that list", async () => {
  const project = ownHelper(USUAL, { "src/tools.json": Object.keys(USUAL) });
  project.edit(
    "package.json",
    "{",
    '{ "scripts": { "generate-list": "node list.js > src/tools.json" },',
  );
  const { notes, paths } = await addTo(project, "get_item", {
    like: "get_order",
  });
  expect(notes).toContain(
    'src/tools.json lists the tools and is generated: run the "generate-list" script.',
  );
  expect(paths).not.toContain("src/tools.json");
});

it("refuses where only a generated barrel leads to the model", async () => {
  const mark = "// Auto-generated\n";
  const tool = (name) => `import { z } from "zod";

export default { name: "${name}", description: "Get one.", inputSchema: { key: z.string() }, handler: () => ${EMPTY} };
`;
  const project = serverWith(
    `const tools: Record<string, any> = await import("./tools/index.js");
for (const name of z.array(z.string()).parse(process.argv))
  server.registerTool(tools[name].name, tools[name], tools[name].handler);
`,
    {
      "src/tools/get-cart.ts": tool("get_cart"),
      "src/tools/get-order.ts": tool("get_order"),
      "src/tools/index.ts": `${mark}export { default as getCart } from "./get-cart.js";
export { default as getOrder } from "./get-order.js";
`,
    },
  );
  const before = project.snapshot();
  const like = { like: "get_order", test: false };
  expect(await addTo(project, "get_item", like)).toMatchObject({
    status: 1,
    code: "not_offered",
    message: expect.stringContaining("generated file hands get_order on"),
  });
  expect(project.snapshot()).toEqual(before);

  const unregistered = { ...like, register: false };
  expect((await addTo(project, "get_user", unregistered)).paths).toEqual([
    "src/tools/get-user.ts",
  ]);
  project.edit("src/tools/index.ts", mark, "");
  await addTo(project, "get_item", like);
  expect(project.read("src/tools/index.ts")).toContain(
    'export { default as getItem } from "./get-item.js";',
  );
  expect(await project.typecheck()).toBe("");
});

it("imports what a barrel exports by a bare name, and removes both", async () => {
  const project = ownHelper(USUAL, {
    "src/sdk.ts": `import { getCart } from "./tools/get-cart.js";
import { getOrder } from "./tools/get-order.js";

export { getCart, getOrder };
`,
  });
  const before = project.snapshot();
  await addTo(project, "get_item", { like: "get_order", test: false });
  expect(project.read("src/sdk.ts")).toContain(
    "{ getCart, getItem, getOrder }",
  );
  expect(await project.typecheck()).toBe("");
  await remove("get_item", { cwd: project.root });
  expect(project.snapshot()).toEqual(before);
});

const LOW_LEVEL = `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { getOrder, getOrderSchema } from "./get-order.js";

export const server = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [getOrderSchema] }));
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input } }) => {
  if (name === "get_order") {
    return getOrder(input as { key: string });
  }
  if (name === "last_order") {
    return getOrder({ key: "last" });
  }
  throw new Error(name);
});
`;

it("copies the tool's own branch with its cast, and not an alias that runs the same code", async () => {
  const project = serverWith("", {
    "src/server.ts": LOW_LEVEL,
    "src/get-order.ts": `export const getOrderSchema = {
  name: "get_order",
  description: "Get an order.",
  inputSchema: { type: "object" as const, properties: { key: { type: "string" } } },
};
export async function getOrder(input: { key: string }) {
  return { content: [{ type: "text" as const, text: input.key }] };
}
`,
  });
  await addTo(project, "get_item", { like: "get_order", test: false, ...ID });
  const code = project.read("src/server.ts");
  expect(code.match(/last_order/g)).toHaveLength(1);
  expect(code).toMatch(/"get_item"\) \{\s+return getItem\(/);
  expect(await project.typecheck()).toBe("");
});

/** A tool that is written once for each of two providers. */
function twice(head, id, agent, dependencies) {
  const provider = `${head}
import { z } from "zod";
export const deleteOrder = tool({${id}
  description: "Delete an order for good.",
  inputSchema: z.object({ key: z.string() }),
  outputSchema: z.object({ refund: z.number() }),
  execute: async ({ key }) => ({ refund: key.length }),
});
`;
  return makeProject(
    {
      "src/cloud.ts": provider,
      "src/local.ts": provider,
      "src/agent.ts": `import * as cloud from "./cloud.js";
import * as local from "./local.js";
${agent[0]}
const pick = (a, b) => (process.argv[2] ? a : b);
const deleteOrder = pick(cloud.deleteOrder, local.deleteOrder);
export const ask = () => ${agent[1]}({ model: "m", tools: { deleteOrder } });
`,
    },
    { dependencies },
  );
}

it("gives both definitions of a tool the approval switch, and neither the old output", async () => {
  const project = twice(
    'import { createTool as tool } from "@mastra/core/tools";',
    '\n  id: "deleteOrder",',
    ['import { Agent } from "@mastra/core/agent";', "new Agent"],
    { "@mastra/core": "^1.85.0" },
  );
  await addTo(project, "delete_item", { like: "deleteOrder", ...ID });
  for (const path of ["src/cloud.ts", "src/local.ts"]) {
    const [, added] = project.read(path).split("const deleteItem");
    expect(added).toContain("requireApproval: true");
    expect(added).not.toContain("refund");
  }
});

it("refuses to copy an entry that would still choose the other of two tools", async () => {
  const project = twice(
    'import { tool } from "ai";',
    "",
    ['import { generateText } from "ai";', "generateText"],
    { ai: "^7.0.0" },
  );
  for (const options of [{ like: "deleteOrder" }, { form: "repo" }])
    expect(await addTo(project, "delete_item", options)).toMatchObject({
      status: 1,
      message: expect.stringContaining("is written twice"),
    });
});

it("gives a file of its own, and no hint that the server would drop", async () => {
  const kinds = ["bar", "pie", "line"];
  const project = serverWith(
    `${kinds.map((kind) => `import { ${kind}ChartTool } from "./charts/${kind}.js";\n`).join("")}
for (const { name, description, schema, run } of [barChartTool, pieChartTool, lineChartTool])
  server.tool(name, description, schema, run);
`,
    Object.fromEntries(
      kinds.map((kind) => [
        `src/charts/${kind}.ts`,
        `import { z } from "zod";
export const ${kind}ChartTool = { name: "draw_${kind}_chart", description: "Draw a ${kind} chart.", schema: { data: z.string() }, run: () => ${EMPTY} };
`,
      ]),
    ),
  );
  const { notes } = await addTo(project, "delete_image", {
    like: "draw_bar_chart",
    ...ID,
  });
  expect(project.read("src/charts/delete_image.ts")).not.toContain("Hint");
  expect(notes).toContain("source shows no field that declares them");
});

it("names a list of destructive tools that the sibling is not in", async () => {
  const project = ownHelper(USUAL, {
    "src/policy.ts": `import { deleteOrder } from "./tools/delete-order.js";
export const destructiveTools = [deleteOrder];
`,
  });
  const { notes } = await addTo(project, "delete_item", {
    like: "delete_cart",
  });
  expect(notes).toMatch(
    /destructiveTools, at src\/policy\.ts:2, does not hold delete_cart/,
  );
});

it("names a test's table of all the tools, and a README that has a section for each", async () => {
  const names = Object.keys(USUAL);
  const project = ownHelper(USUAL, {
    "README.md": names
      .map((name) => `## \`${name}\`\n\nIt does that.\n\n`)
      .join(""),
    "test/titles.test.ts": `const rows = [\n${names.map((name) => `  { name: "${name}", title: "T" },\n`).join("")}];\n`,
  });
  const { notes } = await addTo(project, "get_item", { like: "get_order" });
  expect(notes).toMatch(/row for every tool.*titles\.test\.ts:2/);
  expect(notes).toContain("README.md names most of the tools");
});

it("refuses where the app runs the first tool of the list, whatever was called", async () => {
  const project = makeProject(
    {
      "src/order-agent/tools.ts": `import { tool } from "@langchain/core/tools";
import { z } from "zod";
export function makeTools() {
  const saveOrderTool = tool(async () => "", { name: "save_order", description: "Save an order.", schema: z.object({}) });
  return [saveOrderTool];
}
`,
      "src/order-agent/graph.ts": `import { makeTools } from "./tools.js";
export const ask = (model) => model.bindTools(makeTools()).invoke("");
export function run(call) {
  const tools = makeTools();
  return tools[0].invoke(call);
}
`,
    },
    { dependencies: { "@langchain/core": "^1.0.0" } },
  );
  expect(
    await addTo(project, "get_item", { like: "save_order" }),
  ).toMatchObject({
    status: 1,
    message: expect.stringContaining(
      "graph.ts:5 sends a model's calls straight to save_order",
    ),
  });

  // The first of a function's results is no tool.
  project.edit("src/order-agent/tools.ts", "makeTools()", "makeTools(model)");
  project.edit(
    "src/order-agent/tools.ts",
    "[saveOrderTool]",
    'model.bindTools([saveOrderTool]).batch([""])',
  );
  project.edit("src/order-agent/graph.ts", /export const ask.*/, "");
  expect(
    await addTo(project, "get_item", { like: "save_order" }),
  ).toMatchObject({ status: 0 });
});

it("takes no server for a tool's own, where tools are in the root's index file", async () => {
  const tool = (name) =>
    `server.registerTool("${name}", { description: "Get it." }, () => ${EMPTY});\n`;
  const project = makeProject(
    { "index.ts": HEAD + tool("get_order") + tool("get_cart") },
    { dependencies: { "@modelcontextprotocol/sdk": "^1.32.0" } },
  );
  await addTo(project, "get_item", { like: "get_order" });
  await remove("get_cart", { cwd: project.root, force: true });
  const code = project.read("index.ts");
  expect(code.match(/new McpServer/g)).toHaveLength(1);
  expect(code).toMatch(/^server\.registerTool\(\s*"get_item"/m);
});

it.each([
  [
    "a check of its result",
    "const response = await WORK(id);\n  if (response.isError) return { content: [] };",
  ],
  [
    "a check of a shared client's reply",
    'const response = await api.post("/WORK", id);\n  if (!response.ok) return { content: [] };',
  ],
  [
    "a guard's word in that check",
    "const response = await WORK(id);\n  if (response.forbidden) return { content: [] };",
  ],
  ["a call that every tool makes in its own way", 'await send("/WORK", id);'],
])("repeats none of the sibling's work for the sake of %s", async (_, body) => {
  const tool = (
    verb,
  ) => `server.registerTool("${verb}_order", { description: "Do it.", inputSchema: { id: z.string() } }, async ({ id }) => {
  const user = await loadUser();
  if (!user) return { content: [] };
  ${body.replace("WORK", `${verb}Shipment`)}
  return { content: [] };
});
`;
  const project = serverWith(["approve", "revert", "hold"].map(tool).join(""));
  const before = project.read("src/server.ts");
  await addTo(project, "unlock_order", { like: "approve_order", ...ID });
  const added = addedLines(before, project.read("src/server.ts")).join("\n");
  expect(added).toMatch(
    /loadUser\(\);\s+if \(!user\)[^]*unlock_order is not implemented/,
  );
  expect(added).not.toContain("Shipment");
});

it.each([
  ["test/tools/%/", "test/tools/users/get-team.test.ts"],
  ["src/tools/%/__tests__/", "src/tools/users/__tests__/get-team.test.ts"],
  ["src/tools/%/", "src/tools/users/get-team.test.ts"],
  ["test/tools/", "test/tools/get-team.test.ts"],
])("follows groups of tools whose tests are in %j", async (tests, expected) => {
  const groups = {
    orders: ["get-order", "get-refund", "get-return", "get-total"],
    users: ["get-role", "get-seat", "get-user"],
  };
  const files = Object.entries(groups).flatMap(([group, stems]) => [
    [
      `src/tools/${group}/index.ts`,
      stems.map((stem) => `import "./${stem}.js";\n`).join(""),
    ],
    ...stems.flatMap((stem) => [
      [
        `src/tools/${group}/${stem}.ts`,
        `import { offer } from "../../offer.js";

export default offer({
  name: "${stem}",
  description: "Get one.",
  inputSchema: {},
  run: () => ${EMPTY},
});
`,
      ],
      [
        `${tests.replace("%", group)}${stem}.test.ts`,
        'import { it } from "vitest";\nit.todo("works");\n',
      ],
    ]),
  ]);
  const project = serverWith("", {
    ...Object.fromEntries(files),
    "src/offer.ts": `import { server } from "./server.js";

export function offer(tool: { name: string; description: string; inputSchema: {}; run: () => { content: [] } }) {
  server.registerTool(tool.name, { description: tool.description, inputSchema: tool.inputSchema }, tool.run);
  return tool;
}
`,
    "src/main.ts":
      'import "./tools/orders/index.js";\nimport "./tools/users/index.js";\n',
  });
  const { paths } = await addTo(project, "get-team", { like: "get-user" });
  expect(paths).toContain(expected);
  expect(project.read("src/tools/users/index.ts").match(/get-\w+/g)).toEqual([
    "get-role",
    "get-seat",
    "get-team",
    "get-user",
  ]);
});
