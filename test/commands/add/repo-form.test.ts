import { describe, expect, it } from "vitest";
import { init } from "../../../src/commands/init.js";
import { list } from "../../../src/commands/list.js";
import { remove } from "../../../src/commands/remove.js";
import { addTo, MCP1, SERVER } from "../../support/add.js";
import { fileOf, ownHelper, USUAL } from "../../support/own-tools.js";
import { makeProject } from "../../support/project.js";

const SCOPED = { ...USUAL, delete_cart: { mutates: true, scope: "carts" } };

async function refusal(project, name, options) {
  const before = project.snapshot();
  const result = await addTo(project, name, options);
  expect(project.snapshot()).toEqual(before);
  return result;
}

describe("with no form asked for", () => {
  it("is guarded beside plain registrations, and offers --like", async () => {
    const project = makeProject({ "src/server.ts": SERVER });
    const { notes, tools } = await addTo(project, "shop_get_item");
    expect(tools[0].maxResultChars).toBe(10_000);
    expect(notes).toContain("pass --like shop_ping");
  });

  it("follows the repo's helper, though only tests import another framework", async () => {
    const project = ownHelper(USUAL, {
      "test/a.test.ts": 'import { tool } from "ai";\n',
    });
    const result = await project.json("delete_item", "--yes");
    expect(result).toMatchObject({
      status: 0,
      tools: [
        { form: "repo", maxResultChars: null, copied: { scope: "orders" } },
      ],
    });
    expect(result.tools[0].summary).toMatch(
      /destructive=true.*max_result=none$/,
    );
    expect(result.warnings.join("\n")).toMatch(
      /Follows delete_\w+ \(src[^]*src\/server\.ts:\d+[^]*requireUser\(\)[^]*not enforced/,
    );
    expect(project.exists("agent-tools.json")).toBe(false);
    project.write("test/a.test.ts", "");
    expect(await project.typecheck()).toBe("");
  });

  it("joins the long list, and not a small server beside it", async () => {
    const project = ownHelper(USUAL, {
      "src/public.ts": SERVER.replace("shop_ping", "public_ping"),
    });
    expect(await addTo(project, "delete_item")).toMatchObject({
      paths: expect.arrayContaining(["src/server.ts"]),
    });
    expect(project.read("src/public.ts")).not.toContain("item");
  });

  it("keeps a wrapper that a guarded tool would skip", async () => {
    const project = makeProject({
      "src/server.ts": `${SERVER.replace(/\(\) => .*\);/, "auth(() => ({ content: [] })));")}function auth<T>(handler: T) { return handler; }\n`,
    });
    await addTo(project, "shop_get_item");
    expect(project.read("src/server.ts")).toMatch(
      /"shop_get_item",[^]*auth\(\(\) => \{\s+throw/,
    );
  });

  it("asks for no upgrade", async () => {
    const project = makeProject(
      { "src/server.ts": SERVER },
      { dependencies: { zod: "3.23.8" }, modulesFrom: null },
    );
    await addTo(project, "shop_get_item", { params: ["to:email"] });
    expect(project.read("src/server.ts")).toContain("to: z.string().email()");
  });

  it("writes no dead registry for a framework that has no adapter", async () => {
    const project = makeProject({
      "src/server.ts":
        'import { FastMCP } from "fastmcp";\n\nconst app = new FastMCP({});\napp.start();\n',
    });
    expect((await addTo(project, "shop_get_item")).paths).toEqual([
      "src/server.ts",
    ]);
    expect(project.read("src/server.ts")).toMatch(
      /app\.addTool\([^]*app\.start/,
    );
    expect(
      await refusal(
        makeProject({ "src/a.ts": 'import { FastMCP } from "fastmcp";\n' }),
        "shop_get_item",
      ),
    ).toMatchObject({ status: 1, code: "no_adapter" });
  });
});

describe("authority is never guessed", () => {
  it("names the choices, and each of them works", async () => {
    const { status, code, hint } = await refusal(
      ownHelper(SCOPED),
      "delete_item",
    );
    expect([status, code]).toEqual([1, "ambiguous_authority"]);
    const choices = [...hint.matchAll(/--set (scope=(\w+)).*--like (\w+)/g)];
    expect(choices).toHaveLength(2);
    for (const [, set, scope, like] of choices) {
      for (const options of [{ set: [set] }, { like }]) {
        const project = ownHelper(SCOPED);
        await addTo(project, "delete_item", options);
        expect(project.read(fileOf("delete_item"))).toContain(
          `scope: "${scope}"`,
        );
      }
    }
  });

  it("takes a new value, and a field that few siblings have, only from --set", async () => {
    const project = ownHelper();
    await addTo(project, "get_item", { like: "get_cart" });
    expect(project.read(fileOf("get_item"))).not.toContain("beta");
    await addTo(project, "get_price", {
      like: "get_order",
      set: ["scope=a b", "beta=true"],
    });
    expect(project.read(fileOf("get_price"))).toMatch(
      /scope: "a b",[^]*beta: true/,
    );
  });

  it("does not let a reading sibling lead a delete round the guard", async () => {
    expect(
      await refusal(ownHelper(), "delete_item", { like: "get_order" }),
    ).toMatchObject({
      status: 1,
      message: expect.stringContaining("requireUser"),
      hint: expect.stringMatching(/--like delete_/),
    });
  });

  it("asks for the parameter that a common guard reads", async () => {
    const guarded = {
      mutates: true,
      guard: "requireUser({ ...session, user: key });",
    };
    const project = ownHelper({ delete_order: guarded, delete_cart: guarded });
    expect((await refusal(project, "delete_item")).hint).toContain(
      "--param key:string",
    );
    await addTo(project, "delete_item", { params: ["key:string"] });
    expect(project.read(fileOf("delete_item"))).toContain(guarded.guard);
    expect(await project.typecheck()).toBe("");
  });

  it("lets a boolean follow its flag, and copies no work", async () => {
    const project = ownHelper();
    await addTo(project, "get_item", { like: "delete_order" });
    expect(project.read(fileOf("get_item"))).toContain("mutates: false");
    expect(project.read(fileOf("get_item"))).not.toMatch(/fetch|delete|key/);
  });

  it("keeps scopes that lie inside another field", async () => {
    const tool = (name, scope) =>
      `{ name: "${name}", description: "Does it.", inputSchema: { type: "object", properties: {} }, _meta: { scopes: ["${scope}"] } }`;
    const project = makeProject({
      "src/server.ts": `import { ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [${tool("get_a", "read:a")}, ${tool("get_b", "read:b")}] }));\n`,
    });
    expect(
      (await refusal(project, "get_c", { form: "repo" })).message,
    ).toContain("scopes");
    await addTo(project, "get_c", { set: ["scopes=read:c"] });
    expect(project.read("src/server.ts")).toContain('scopes: ["read:c"]');
  });

  it("copies a list that may switch the tool on, and never empties it", async () => {
    const skills = (list) => ({ more: `\n  skills: ${list},` });
    const project = ownHelper({
      get_order: skills('["look"]'),
      get_cart: skills('["buy"]'),
    });
    expect((await refusal(project, "get_item")).message).toContain("skills");
    await addTo(project, "get_item", { like: "get_cart" });
    expect(project.read(fileOf("get_item"))).toContain('skills: ["buy"]');
  });

  it("asks where only some of a class are in a second list", async () => {
    const project = ownHelper();
    project.edit(
      "src/server.ts",
      "export const server",
      "export const unattended = [getOrder, getCart, deleteCart];\nexport const server",
    );
    expect(
      await refusal(project, "delete_item", { form: "repo" }),
    ).toMatchObject({ code: "ambiguous_registry" });
  });

  it("widens an allowlist only when told to", async () => {
    const project = ownHelper(USUAL, {
      "src/policy.ts":
        'export const ALLOWED_TOOLS = ["get_order", "get_cart"];\n',
    });
    expect(await refusal(project, "get_item", { form: "repo" })).toMatchObject({
      code: "hidden_by_gate",
    });
    await addTo(project, "get_item", {
      form: "repo",
      allowIn: ["src/policy.ts:1"],
    });
    expect(project.read("src/policy.ts")).toContain('"get_cart", "get_item"]');
  });
});

it.each([
  [{ like: "get_ordr" }, 2, /Did you mean get_order/],
  [{ like: "get_order", form: "guarded" }, 2, /contradicts --like/],
  [{ set: ["scop=a"] }, 2, /Did you mean scope/],
  [{ set: ["scope"] }, 2, /field=value/],
  [{ set: ["scope=a", "scope=b"] }, 2, /two values/],
  [
    { form: "repo", validate: true },
    2,
    /--validate needs our runtime[^]*--form guarded/,
  ],
  [
    { form: "repo", returns: ["a:string"] },
    2,
    /--returns has no place[^]*--form guarded/,
  ],
  [{ form: "guarded", framework: "genkit" }, 2, /--form repo/],
  [{ permissions: true }, 1, /--permissions needs our runtime/],
])("refuses %j", async (options, status, text) => {
  const result = await refusal(ownHelper(), "get_item", options);
  expect(result.status).toBe(status);
  expect(`${result.message}\n${result.hint}`).toMatch(text);
});

it("will not follow a tool that no model is offered", async () => {
  const project = ownHelper();
  project.edit("src/server.ts", /import \{ getCart.*\n/, "");
  project.edit("src/server.ts", "  getCart,\n", "");
  expect(
    await refusal(project, "get_item", { like: "get_cart" }),
  ).toMatchObject({ status: 1, code: "not_offered" });
});

it("changes nothing when repeated, and refuses another tool of that name", async () => {
  const project = ownHelper();
  await addTo(project, "get_item", { params: ["id:string"] });
  expect(
    await addTo(project, "get_item", { params: ["id:string"] }),
  ).toMatchObject({ status: 0, changes: [] });
  expect(
    await refusal(project, "get_item", { params: ["id:integer"] }),
  ).toMatchObject({ code: "tool_exists" });
});

it("writes the tool but no entry with --no-register", async () => {
  const project = ownHelper();
  const { paths, notes } = await addTo(project, "get_item", {
    like: "get_order",
    register: false,
  });
  expect(paths).not.toContain("src/server.ts");
  expect(notes).toMatch(/src\/server\.ts:\d+\. To register/);
});

it("keeps a user's text as text, in CRLF files too", async () => {
  const description = 'A "b" `c` ${d} */ | <e> $& \\ é';
  const project = ownHelper(USUAL, {
    "README.md": `| Tool | Description |\n| --- | --- |\n${Object.keys(USUAL)
      .map((name) => `| \`${name}\` | Does it. |\n`)
      .join("")}`,
  });
  for (const [path, text] of Object.entries(project.snapshot()))
    if (/\.(ts|md)$/.test(path))
      project.write(path, text.replaceAll("\n", "\r\n"));
  const before = project.snapshot();
  const { paths } = await addTo(project, "get_item", { description });
  expect(
    (await list({ cwd: project.root })).tools.find(
      ({ name }) => name === "get_item",
    ).description,
  ).toBe(description);
  expect(project.read("README.md")).toContain(
    '| `get_item` | A "b" \\`c\\` ${d} \\*/ \\| \\<e\\> $\\& \\\\ é |\r\n',
  );
  for (const path of paths) expect(project.read(path)).not.toMatch(/(?<!\r)\n/);
  await remove("get_item", { cwd: project.root });
  expect(project.snapshot()).toEqual(before);
});

it("adds each tool of a spec file, and mirrors a YAML manifest", async () => {
  const project = ownHelper(USUAL, {
    "tools.json": ["get_item", "delete_item"].map((name) => ({
      name,
      description: "Does: it.",
      inputSchema: {
        type: "object",
        properties: {
          ids: { type: "array", items: { type: "integer", minimum: 1 } },
        },
      },
    })),
    "server.yaml": `tools:\n${Object.keys(USUAL)
      .map((name) => `  - name: ${name}\n    description: Old.\n`)
      .join("")}port: 1\n`,
  });
  const result = await project.json(
    "add",
    "--spec",
    "tools.json",
    "--form",
    "repo",
  );
  expect(result.tools.map(({ name }) => name)).toEqual([
    "get_item",
    "delete_item",
  ]);
  expect(project.read("server.yaml")).toContain(
    '  - name: delete_item\n    description: "Does: it."\nport: 1\n',
  );
  expect(await project.typecheck()).toBe("");
  expect(await project.vitest()).toMatchObject({
    numPassedTests: 2,
    success: true,
  });
});

it("fills the fields that a tool's registration gives it", async () => {
  const tool = (
    name,
    id,
  ) => `const ${id} = { name: "${name}", description: "Does it.", schema: { key: z.string() }, run: () => ({ content: [] }) };
server.registerTool(${id}.name, { title: "Old title", description: ${id}.description, inputSchema: ${id}.schema, annotations: { readOnlyHint: true } }, () => ${id}.run());\n`;
  const project = makeProject({
    "src/server.ts": `${MCP1}\nimport { z } from "zod";\nexport const server = new McpServer({ name: "a", version: "1" });\n${tool("get_order", "getOrder")}${tool("get_cart", "getCart")}`,
  });
  await addTo(project, "delete_item", { like: "get_order" });
  expect(project.read("src/server.ts")).toMatch(
    /title: "Delete item",[^]*readOnlyHint: false,\s+destructiveHint: true/,
  );
  expect(await project.typecheck()).toBe("");
});

it("writes through the template that the team has corrected", async () => {
  const project = ownHelper();
  await init({ cwd: project.root, form: "repo", templates: true });
  expect(
    Object.keys(project.snapshot()).filter((path) =>
      path.includes("agent-tool/"),
    ),
  ).toEqual([]);
  const template = "agent-tool-templates/repo-tool.destructive.hbs";
  expect(project.read(template)).toContain("scope: {{fields.scope}}");
  project.edit(
    template,
    "export const",
    'import { log } from "node:console";\nexport const',
  );
  project.edit(
    template,
    "requireUser(session);",
    'requireUser(session);\nlog("{{kebab}}");',
  );
  const { notes } = await addTo(project, "delete_item", {
    params: ["id:string"],
    set: ["scope=items"],
  });
  expect(notes).toContain(template);
  expect(project.read(fileOf("delete_item"))).toMatch(
    /scope: "items",[^]*id: z\.string\(\)[^]*log\("delete-item"\)/,
  );
  project.edit(
    "tsconfig.json",
    '"noUnusedParameters": true',
    '"noUnusedParameters": false',
  );
  expect(await project.typecheck()).toBe("");
});

describe("remove, of a tool written by hand", () => {
  it("needs --force for work that git lacks, and leaves code that compiles", async () => {
    const project = ownHelper();
    await expect(
      remove("get_cart", { cwd: project.root }),
    ).rejects.toMatchObject({ code: "unsaved_work" });
    expect(
      (await project.json("remove", "get_cart", "--force")).backups,
    ).toContainEqual(expect.objectContaining({ path: fileOf("get_cart") }));
    expect(project.read("src/server.ts")).not.toContain("getCart");
    expect(await project.typecheck()).toBe("");
  });

  it("names a test that still calls the tool", async () => {
    const project = ownHelper(USUAL, {
      "test/live.test.ts": 'await client.callTool({ name: "get_cart" });\n',
    });
    expect(
      (
        await remove("get_cart", { cwd: project.root, force: true })
      ).warnings.join(),
    ).toContain("test/live.test.ts");
  });

  it("refuses while other code runs the tool", async () => {
    const project = ownHelper(USUAL, {
      "src/job.ts":
        'import { getCart } from "./tools/get-cart.js";\nexport const text = await getCart.handler({}, {});\n',
    });
    const before = project.snapshot();
    await expect(
      remove("get_cart", { cwd: project.root, force: true }),
    ).rejects.toMatchObject({
      code: "still_used",
      message: expect.stringContaining("src/job.ts:2"),
    });
    expect(project.snapshot()).toEqual(before);
  });
});

it("joins a group's factory that has one tool, and the types that name its members", async () => {
  const project = makeProject({
    "src/todo.ts": `import { tool } from "ai";
import { z } from "zod";
export function createTodoTools() {
  const getTodo = tool({ description: "Gets it.", inputSchema: z.object({ id: z.string() }), execute: async () => 1 });
  return { getTodo };
}\n`,
    "src/chat.ts": `import { generateText } from "ai";
import { createTodoTools } from "./todo.js";
const todos = createTodoTools();
export type Kit = { getTodo: typeof todos.getTodo };
generateText({ tools: { ...todos } });\n`,
  });
  await addTo(project, "get_note", { like: "getTodo" });
  expect(project.read("src/todo.ts")).toContain("return { getTodo, getNote };");
  expect(project.read("src/chat.ts")).toContain(
    "getNote: typeof todos.getNote",
  );
});

it("keeps a test's sorted list sorted, and leaves a test of a model's calls alone", async () => {
  const names = JSON.stringify(Object.keys(USUAL).sort()).replaceAll(",", ", ");
  const calls = `it("calls", () => {\n  expect(toolCalls).toEqual(${names});\n});\n`;
  const project = ownHelper(USUAL, {
    "test/a.test.ts": `it("lists", () => {\n  expect(names.sort()).toEqual(${names});\n});\n${calls}`,
  });
  await addTo(project, "delete_all");
  expect(project.read("test/a.test.ts")).toMatch(
    /sort\(\)\)\.toEqual\(\["delete_all", "delete_cart"/,
  );
  expect(project.read("test/a.test.ts")).toContain(calls);
});

it("answers to the repo's ESLint config, and writes its test as the others are written", async () => {
  const project = ownHelper(USUAL, {
    ".eslintrc.json": {
      rules: { quotes: ["error", "single"], "require-await": "error" },
    },
    "src/a.test.ts": 'import { test } from "vitest";\ntest("a", () => {});\n',
  });
  await addTo(project, "get_item", { description: `It's "one".` });
  expect(project.read(fileOf("get_item"))).toMatch(
    /'It\\'s "one"\.'[^]*handler: \(\) => \{/,
  );
  expect(project.read("src/tools/get-item.test.ts")).toContain(
    "\ntest('get_item keeps its name and its safety flags'",
  );
});

it("refuses where a model's every call is sent to the sibling", async () => {
  const project = ownHelper(
    { get_order: {} },
    {
      "src/loop.ts":
        'import { getOrder } from "./tools/get-order.js";\nexport const answer = (toolCall) => getOrder.handler(toolCall.args, {});\n',
    },
  );
  expect(
    await refusal(project, "get_item", { like: "get_order" }),
  ).toMatchObject({
    code: "not_offered",
    message: expect.stringContaining("src/loop.ts:2"),
  });
});

it("names the package to go to, at the top of a workspace", async () => {
  const project = makeProject({
    "packages/a/package.json": {},
    "packages/a/src/server.ts": SERVER,
  });
  for (const options of [{ like: "shop_ping" }, { form: "repo" }])
    expect((await refusal(project, "get_item", options)).hint).toContain(
      "--cwd packages/a",
    );
});

it("names the key that a request to a model lacks", async () => {
  const project = makeProject({
    "src/a.ts":
      'import OpenAI from "openai";\nnew OpenAI().chat.completions.create({ model: "m", messages: [] });\n',
  });
  expect((await refusal(project, "get_item", { form: "repo" })).hint).toContain(
    "tools: []",
  );
});

it("writes the schema into the function that gives the sibling's", async () => {
  const project = ownHelper({ get_order: {} });
  project.edit(
    fileOf("get_order"),
    "schema: { key: z.string() }",
    "schema: getOrderShape()",
  );
  project.edit(
    fileOf("get_order"),
    "export const",
    "const getOrderShape = () => ({ key: z.string() });\n\nexport const",
  );
  await addTo(project, "get_item", {
    like: "get_order",
    params: ["id:string"],
  });
  expect(project.read(fileOf("get_item"))).toMatch(
    /getItemShape = \(\) => \(\{\s+id: z\.string\(\)[^]*schema: getItemShape\(\)/,
  );
  expect(await project.typecheck()).toBe("");
});

it("writes no bare call beside tools that it cannot follow", async () => {
  const project = makeProject({
    "src/server.ts": SERVER.replace(
      '"shop_ping", {}',
      '`${process.env.PREFIX}_ping`, { description: "Checks the shop." }',
    ),
  });
  expect(await refusal(project, "get_item", { form: "repo" })).toMatchObject({
    code: "cannot_follow",
  });
  expect(
    (
      await addTo(project, "get_item", {
        form: "repo",
        registerIn: "src/server.ts",
      })
    ).paths,
  ).toEqual(["src/server.ts"]);
});
