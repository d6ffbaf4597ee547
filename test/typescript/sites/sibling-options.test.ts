import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { addedLines, addTo, MCP1, MCP2, SERVER } from "../../support/add.js";
import { makeProject, REPO, STRICTEST } from "../../support/project.js";

const APP = "src/app.ts";
const GUARDS = `import type { Middleware } from "./tools/agent-tool/index.js";
export const audit: Middleware = (_call, next) => next();
export const auth: Middleware<{ user: string }> = (_call, next) => next();
export const scope = (_name: string) => audit;
export const guards = [audit];
export const [user, db] = ["ada", new Map<string, string>()];
export const contextOf = () => ({ user });
export const shared = { use: [auth], context: contextOf };
`;
const SIBLINGS = { A: "a_get_a", B: "a_get_b", X: "a_delete_x" };

const mcp = (...entries) => [
  "mcp",
  `${MCP1}
import { registerMcpTool } from "./tools/agent-tool/mcp.js";
export const server = new McpServer({ name: "a", version: "1" });
${entries.map((each) => `registerMcpTool(server, ${each});\n`).join("")}`,
];
const listed = (framework, wrapper, from, maker) => [
  framework,
  `import { ${maker.match(/(\w+)\(/)[1]} } from "${from}";
import { ${wrapper} } from "./tools/agent-tool/${framework}.js";
export const agent = ${maker};\n`.replace("$", `${wrapper}($A, shared)`),
];

/** A project whose app is this code, in which `$A` and the like are guarded tools. */
async function appWith([framework, code]) {
  const project = makeProject(
    {
      "tsconfig.json": {
        compilerOptions: {
          ...STRICTEST,
          exactOptionalPropertyTypes: false,
          noUnusedLocals: false,
        },
      },
      [APP]: code.replace(/\$[A-Z]/g, "undefined"),
    },
    { modulesFrom: join(REPO, "test/frameworks") },
  );
  let text = `import { audit, auth, contextOf, db, guards, scope, shared, user } from "./guards.js";\n${code}`;
  for (const [letter, name] of Object.entries(SIBLINGS)) {
    if (!code.includes(`$${letter}`)) continue;
    const { tools } = await addTo(project, name, {
      framework,
      register: false,
      test: false,
    });
    const { identifier } = tools[0];
    text = `import { ${identifier} } from "./tools/${name.replaceAll("_", "-")}.js";\n${text.replaceAll(`$${letter}`, identifier)}`;
  }
  project.write("src/guards.ts", GUARDS);
  project.write(APP, text);
  return project;
}

async function addBeside(app, name = "a_get_c", options = {}, entry) {
  const project = await appWith(app);
  if (entry)
    project.edit(
      "agent-tools.json",
      "{",
      `{ "entry": ${JSON.stringify(entry)},`,
    );
  const result = await addTo(project, name, { test: false, ...options });
  const code = project
    .read(APP)
    .replace(/\s+/g, " ")
    .replace(/, ([}\])])/g, " $1")
    .replace(/\( | (?=\))/g, (gap) => gap.trim());
  return { ...result, project, code };
}

describe("a new entry keeps its siblings' options", () => {
  it.each([
    "{ use: [audit, auth], context: { user } }",
    "{ use: guards }",
    "{ use: [...guards, auth], context: contextOf }",
    "{ use: [auth], context: (r) => ({ user: String(r.requestId) }) }",
    "{ ...shared, use: [auth, audit] }",
    "shared",
  ])("%s", async (options) => {
    const { code, notes } = await addBeside(mcp(`$A, ${options}`));
    expect(code).toContain(`(server, aGetCTool, ${options})`);
    expect(notes).toContain("a_get_c has its siblings' options");
  });

  it.each([
    listed(
      "ai-sdk",
      "toAiSdk",
      "ai",
      'generateText({ model: "m", prompt: "p", tools: { a_get_a: $ } })',
    ),
    listed(
      "langchain",
      "toLangChain",
      "langchain",
      'createAgent({ model: "m", tools: [$] })',
    ),
    listed(
      "openai-agents",
      "toOpenAIAgents",
      "@openai/agents",
      'new Agent({ name: "a", tools: [$] })',
    ),
    listed(
      "mastra",
      "toMastra",
      "@mastra/core/agent",
      "new Agent({ tools: { a_get_a: $ } })",
    ),
    listed(
      "claude-agent-sdk",
      "toClaudeAgent",
      "@anthropic-ai/claude-agent-sdk",
      "createSdkMcpServer({ tools: [$] })",
    ),
    [
      "anthropic",
      `import Anthropic from "@anthropic-ai/sdk";
import { toAnthropic } from "./tools/agent-tool/anthropic.js";
new Anthropic().beta.messages.toolRunner({ tools: [toAnthropic($A, shared)] });\n`,
    ],
  ])("on %s", async (...app) => {
    expect((await addBeside(app)).code).toContain("(aGetCTool, shared)");
  });

  it("on a low-level server", async () => {
    const { code } = await addBeside([
      "mcp",
      `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { callMcpTool, toMcpDefinition } from "./tools/agent-tool/mcp-low-level.js";
const server = new Server({ name: "a", version: "1" });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [toMcpDefinition($A)] }));
server.setRequestHandler(CallToolRequestSchema, (request, extra) => {
  switch (request.params.name) {
    case "a_get_a":
      return callMcpTool($A, request.params.arguments, { server, extra, use: [audit] });
  }
  throw new Error("No such tool.");
});\n`,
    ]);
    expect(code).toContain("toMcpDefinition(aGetCTool)");
    expect(code).toContain(
      "(aGetCTool, request.params.arguments, { use: [audit], server, extra })",
    );
  });

  it("in a plain registry", async () => {
    const { code } = await addBeside([
      "plain",
      `import { createRegistry } from "./tools/agent-tool/registry.js";
export const registry = createRegistry([$A.with({ context: contextOf })]);\n`,
    ]);
    expect(code).toContain("aGetCTool.with({ context: contextOf })");
  });

  it("and adds --context to the fields that they share, which compiles", async () => {
    const { code, project } = await addBeside(
      mcp(
        '$A, { use: [auth, scope("a_get_a")], context: { user } }',
        '$B, { use: [auth, scope("a_get_b")], context: { user, guards } }',
      ),
      "a_get_c",
      { context: ["db"] },
    );
    expect(code).toContain(
      'aGetCTool, { use: [auth, scope("a_get_c")], context: () => ({ user, db }) })',
    );
    expect(await project.typecheck()).toBe("");
  });

  it("of its own class, but not their approval", async () => {
    const app = mcp("$A", '$X, { use: [audit], approval: "host" }');
    expect((await addBeside(app, "a_delete_y")).code).toContain(
      "aDeleteYTool, { use: [audit] })",
    );
    const reader = await addBeside(app);
    expect(reader.code).toContain("(server, aGetCTool)");
    expect(reader.notes).toMatch(
      /Only some siblings have audit at src\/app.ts:\d/,
    );
  });

  it("through the config's entry, or says that it has not", async () => {
    const app = mcp("$A, { use: [audit] }");
    const entry = (hole) =>
      addBeside(app, "a_get_c", {}, `registerMcpTool(server, {{${hole}}});`);
    expect((await entry("arguments")).code).toContain(
      "aGetCTool, { use: [audit] }",
    );
    expect((await entry("identifier")).notes).toContain("Siblings have audit");
  });

  it.each([
    ['{ use: [scope("a")] }', '{ use: [scope("b")] }'],
    ["{ use: [audit] }", "{ use: guards }"],
    [
      '{ use: [auth], context: { user: "a" } }',
      '{ use: [auth], context: { user: "b" } }',
    ],
  ])("and guesses nothing between %s and %s", async (a, b) => {
    const { status, message, code } = await addBeside(
      mcp(`$A, ${a}`, `$B, ${b}`),
    );
    expect(status).toBe(1);
    expect(message).toContain("options cannot be told");
    expect(code).not.toContain("aGetCTool");
  });
});

describe("--register-in", () => {
  const empty = `${MCP2}\n\nexport const admin = new McpServer({ name: "b", version: "1" });\n`;
  const options = { registerIn: "src/admin.ts", test: false };

  it("takes a server with no tools, beside one that has some", async () => {
    const project = makeProject({
      "src/server.ts": SERVER,
      "src/admin.ts": empty,
    });
    const unasked = await addTo(project, "a_get_b", { dryRun: true });
    expect(unasked.paths).toContain("src/server.ts");
    await addTo(project, "a_get_b", options);
    expect(addedLines(empty, project.read("src/admin.ts"))).toContain(
      "registerMcpTool(admin, aGetBTool);",
    );
    expect(await project.typecheck()).toBe("");
  });

  it("does not take a server whose tools are in another file for an empty one", async () => {
    const project = makeProject({
      "src/admin.ts": empty,
      "src/ping.ts": `import { admin } from "./admin.js";\nadmin.registerTool("a_ping", {}, () => ({ content: [] }));\n`,
    });
    expect((await addTo(project, "a_get_b", options)).hint).toContain(
      "src/ping.ts#admin",
    );
  });
});
