import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { list } from "../../../src/commands/list.js";
import { remove } from "../../../src/commands/remove.js";
import { sync } from "../../../src/commands/sync.js";
import { addTo, MCP1 } from "../../support/add.js";
import { REPO, STRICTEST } from "../../support/project.js";
import { open } from "../../support/shop.js";

const APP = "src/app.ts";
const GUARDS = `export const auth = <T>(tool: T) => tool;
export const audit = <T>(tool: T, _name?: string) => tool;
export const scope = <T>(tool: T, _scope: string) => tool;
export const role = (_role: string) => <T>(tool: T) => tool;
`;
const SIBLINGS = {
  A: "shop_get_order",
  B: "shop_get_cart",
  X: "shop_delete_order",
  Y: "shop_delete_cart",
};
const pascal = (name) =>
  name.replace(/(^|_)(.)/g, (_all, _gap, first) => first.toUpperCase());
const identifier = (name) => `s${pascal(name).slice(1)}Tool`;

const lines = (entries, end) =>
  entries.map((each) => `${each}${end}\n`).join("");
const server = (...entries) =>
  `${MCP1}\nimport { registerMcpTool } from "./tools/agent-tool/mcp.js";\nexport const server = new McpServer({ name: "shop", version: "1" });\n${lines(
    entries.map((each) => `registerMcpTool(server, ${each})`),
    ";",
  )}`;
const record = (...entries) =>
  `import { generateText } from "ai";\nimport { toAiSdk } from "./tools/agent-tool/ai-sdk.js";\nconst tools = {\n${lines(
    entries.map((each) => `  ${each}`),
    ",",
  )}};\nexport const reply = () => generateText({ model: "m", prompt: "hi", tools });\n`;

/** A project whose app is this code, in which `$A` and the like are guarded tools. */
async function shopWith(code) {
  const project = open(
    {
      "src/guards.ts": GUARDS,
      "tsconfig.json": {
        compilerOptions: { ...STRICTEST, exactOptionalPropertyTypes: false },
      },
    },
    { modulesFrom: join(REPO, "test/frameworks") },
  );
  const framework = code.includes("McpServer")
    ? "mcp"
    : code.includes("Agent")
      ? "openai-agents"
      : "ai-sdk";
  project.write(APP, code.includes("McpServer") ? server() : "");
  const guards = ["auth", "audit", "scope", "role"].filter((name) =>
    code.includes(`${name}(`),
  );
  let text = `${guards.length > 0 ? `import { ${guards.join(", ")} } from "./guards.js";\n` : ""}${code}`;
  for (const [letter, name] of Object.entries(SIBLINGS)) {
    if (!code.includes(`$${letter}`)) continue;
    await addTo(project, name, { framework, register: false, test: false });
    text = `import { ${identifier(name)} } from "./tools/${name.replaceAll("_", "-")}.js";\n${text.replaceAll(`$${letter}`, identifier(name))}`;
  }
  project.write(APP, text);
  return project;
}

const add = (project, name, options) =>
  addTo(project, name, { test: false, ...options });
const takeOut = (project, name) =>
  remove(name, { cwd: project.root, force: true });
const listed = async (project) =>
  (await list({ cwd: project.root })).tools.map(
    ({ name, registered }) => `${name} ${registered}`,
  );

describe("a new entry is wrapped like its siblings", () => {
  it.each([
    [
      "inside the adapter",
      server("auth($A)", "auth($B)"),
      "registerMcpTool(server, auth(shopDeleteItemTool));",
    ],
    [
      "as its own class is",
      server(
        'scope($A, "a")',
        "$B",
        'scope($X, "admin")',
        "scope($Y, 'admin')",
      ),
      'registerMcpTool(server, scope(shopDeleteItemTool, "admin"));',
    ],
    [
      "call by call, on both sides of the adapter",
      record(
        'shop_delete_order: audit(toAiSdk(role("a")(auth($X))), "shop_delete_order")',
        'shop_delete_cart: audit(toAiSdk(role("a")(scope(auth($Y), "b"))), "shop_delete_cart")',
      ),
      'shop_delete_item: audit(toAiSdk(role("a")(auth(shopDeleteItemTool))), "shop_delete_item"),',
    ],
    [
      "where they are the framework's own, and pushed",
      `import { Agent, tool } from "@openai/agents";
import { z } from "zod";
const find = tool({ name: "find", description: "d", parameters: z.object({}), execute: () => "ok" });
export const agent = new Agent({ name: "Shop", tools: [] });
agent.tools.push(audit(find));
`,
      "agent.tools.push(audit(toOpenAIAgents(shopDeleteItemTool)));",
    ],
  ])("%s", async (_title, code, entry) => {
    const project = await shopWith(code);
    const before = project.read(APP);
    expect((await add(project, "shop_delete_item")).notes).toContain(
      "shop_delete_item is wrapped like its siblings",
    );
    expect(project.read(APP)).toContain(entry);
    expect(await project.typecheck()).toBe("");
    expect(await listed(project)).toContain("shop_delete_item true");
    await takeOut(project, "shop_delete_item");
    expect(project.read(APP)).toBe(before);
  });

  it("in the handler of a low-level server", async () => {
    const project = await shopWith(`// Not an McpServer.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const server = new Server({ name: "shop", version: "1" });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [toMcpDefinition($A)] }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  switch (params.name) {
    case "shop_get_order":
      return callMcpTool(auth($A), params.arguments, { server, extra });
  }
  return { content: [] };
});
`);
    await add(project, "shop_get_item");
    expect(project.read(APP)).toContain("toMcpDefinition(shopGetItemTool)");
    expect(project.read(APP)).toContain("callMcpTool(auth(shopGetItemTool),");
  });

  it("in the lines to paste", async () => {
    const project = await shopWith(server("auth($A)"));
    const { notes } = await add(project, "shop_get_item", { register: false });
    expect(notes).toContain("registerMcpTool(server, auth(shopGetItemTool));");
  });
});

describe("a new entry is left bare", () => {
  it("where only another class is wrapped", async () => {
    const project = await shopWith(server("$A", "auth($X)", "auth($Y)"));
    await add(project, "shop_get_item");
    expect(project.read(APP)).toContain("(server, shopGetItemTool);");
  });

  it("with a note, where only some are wrapped", async () => {
    const project = await shopWith(server("$A", "auth($B)"));
    expect((await add(project, "shop_get_item")).notes).toMatch(
      /Only some siblings have auth\(…\) at src\/app\.ts:\d/,
    );
    expect(project.read(APP)).toContain("(server, shopGetItemTool);");
  });

  it("with a note, where it is handlers that are wrapped", async () => {
    const project = await shopWith(
      `${server()}server.registerTool("a", {}, auth(() => ({ content: [] })));\n`,
    );
    expect(
      (await add(project, "shop_get_item", { registerIn: APP })).notes,
    ).toContain("Most handlers there go through auth()");
  });
});

describe("authority is never guessed", () => {
  it.each([
    [
      server('scope($X, "orders")', 'scope($Y, "carts")'),
      /scope\(…, "orders"\) at src\/app\.ts:\d, scope\(…, "carts"\) at/,
    ],
    [
      record(
        'shop_delete_order: toAiSdk(role("clerk")($X))',
        'shop_delete_cart: toAiSdk(role("admin")($Y))',
      ),
      /"clerk".*"admin"/,
    ],
    [server("auth($X)", 'role("admin")($Y)'), /auth\(…\).*role\("admin"\)/],
    [server('scope($A, "shop:read")'), /No entry is destructive/],
  ])("and the advised entry works: %#", async (code, named) => {
    const project = await shopWith(code);
    const before = project.snapshot();
    const { status, message, hint } = await add(project, "shop_delete_item");
    expect({ status, message }).toEqual({
      status: 1,
      message: expect.stringMatching(named),
    });
    expect(project.snapshot()).toEqual(before);

    project.configure(JSON.parse(`{${/"entry": .*/.exec(hint)[0]}}`));
    expect((await add(project, "shop_delete_item")).notes).not.toContain(
      "only if your own registration code",
    );
    expect(project.read(APP)).toMatch(/(scope|auth|"\))\(shopDeleteItemTool/);
    expect(await project.typecheck()).toBe("");
  });

  it("and the advised entry keeps --approval", async () => {
    const project = await shopWith(server('scope($X, "a")', 'scope($Y, "b")'));
    const options = { approval: "host" };
    const { hint } = await add(project, "shop_delete_item", options);
    project.configure(JSON.parse(`{${/"entry": .*/.exec(hint)[0]}}`));
    await add(project, "shop_delete_item", options);
    expect(project.read(APP)).toContain('"b"), { approval: "host" });');
  });

  it("nor a wrapper that is out of scope dropped", async () => {
    const project = await shopWith(server("$X"));
    const file = "src/tools/shop-delete-order.ts";
    project.edit(file, /defineTool\(([^]*)\);/, "auth(defineTool($1));");
    project.append(file, 'import { auth } from "../guards.js";\n');
    expect((await add(project, "shop_delete_item")).message).toContain(
      "auth is not in scope at src/app.ts",
    );
    project.append(APP, 'import { auth } from "./guards.js";\n');
    await add(project, "shop_delete_item");
    expect(project.read(APP)).toContain("auth(shopDeleteItemTool)");
  });
});

it("does not remove a push that holds another tool too", async () => {
  const project = await shopWith(
    `import { Agent } from "@openai/agents";\nconst agent = new Agent({});\nagent.tools.push(toOpenAIAgents($A), toOpenAIAgents($B));\n`,
  );
  await expect(takeOut(project, "shop_get_cart")).rejects.toMatchObject({
    code: "still_used",
  });
});

describe.each(["toAiSdk($A)", "audit(toAiSdk($A))"])(
  "a record with camelCase keys, of %s",
  (value) => {
    async function withItem() {
      const project = await shopWith(
        record(`shopGetOrder: ${value}`).replace(
          "tools });",
          'tools, activeTools: ["shopGetOrder"] });',
        ),
      );
      const before = project.read(APP);
      return { project, before, ...(await add(project, "shop_get_item")) };
    }

    it("gets such a key, which every command then knows", async () => {
      const { project, before, notes } = await withItem();
      expect(notes).toContain("The model sees shop_get_item as shopGetItem");
      expect(project.read(APP)).toContain('["shopGetOrder", "shopGetItem"]');
      expect(await project.typecheck()).toBe("");
      expect(await listed(project)).toContain("shopGetItem true");
      expect(await project.rules()).not.toContain("tool-key");
      expect((await add(project, "shop_get_item")).changes).toEqual([]);

      const after = project.read(APP);
      project.write(APP, before);
      await sync({ cwd: project.root });
      expect(project.read(APP)).toBe(after);
      await takeOut(project, "shopGetItem");
      expect(project.read(APP)).toBe(before);
    });

    it("loses key and active name when sync finds the file gone", async () => {
      const { project, before } = await withItem();
      project.delete("src/tools/shop-get-item.ts");
      await sync({ cwd: project.root });
      expect(project.read(APP)).toBe(before);
    });
  },
);

it("refuses a name whose camelCase key is taken", async () => {
  const project = await shopWith(record("shopGetItem: toAiSdk($A)"));
  expect(await add(project, "shop_get_item")).toMatchObject({
    code: "tool_exists",
  });
});
