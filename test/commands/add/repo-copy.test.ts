// What of a sibling's code a new tool takes, and what it leaves.
import { expect, it } from "vitest";
import { remove } from "../../../src/commands/remove.js";
import { addTo, MCP1 } from "../../support/add.js";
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
