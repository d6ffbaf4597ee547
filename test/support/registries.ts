import { MCP1, MCP2 } from "./add.js";

const INFO = `{ name: "rail", version: "1" }`;
const reply = (name) => `"${name}", {}, () => ({ content: [] })`;
const aiTool = `tool({ inputSchema: z.object({}), execute: async () => "ok" })`;
const AI = `import { generateText, streamText, tool, type ToolSet } from "ai";\nimport { z } from "zod";\nexport const uses = [generateText, streamText, tool, z] as unknown as ToolSet;`;
const lcTool = (name) =>
  `tool(() => "ok", { name: "${name}", description: "d", schema: z.object({}) })`;
const oaTool = (name) =>
  `tool({ name: "${name}", description: "d", parameters: z.object({}), execute: () => "ok" })`;

/**
 * Invented miniatures of the ways in which repos register tools. `adds` is, per
 * file, the lines that adding `rail_get_fare` must bring, imports aside.
 */
export const SHAPES = {
  "inline record, with active tools in one branch": {
    files: {
      "src/chat.ts": `${AI}
const findTrain = ${aiTool};
export const title = () => generateText({ model: "m", prompt: "title" });
export const reply = (terse: boolean) =>
  streamText({
    model: "m",
    prompt: "hi",
    activeTools: terse
      ? []
      : [
          "findTrain",
        ],
    tools: {
      findTrain,
    },
  });
`,
    },
    adds: {
      "src/chat.ts": [
        '"railGetFare",',
        "railGetFare: toAiSdk(railGetFareTool),",
      ],
    },
  },

  "record behind an alias, a re-export, as const and satisfies": {
    paths: { "~rail/*": ["./src/*"] },
    files: {
      "src/chat.ts": `import { generateText as ask } from "ai";
import { kit as tools } from "~rail/index.js";
export const reply = () => ask({ model: "m", prompt: "hi", tools });
`,
      "src/index.ts": `export * from "./kit.js";\n`,
      "src/kit.ts": `${AI}
export const kit = {
  find_train: ${aiTool}, // The first.
  // legacy,
} as const satisfies ToolSet;
`,
    },
    adds: { "src/kit.ts": ["rail_get_fare: toAiSdk(railGetFareTool),"] },
  },

  "record with a closed key type": {
    files: {
      "src/chat.ts": `${AI}
type Name =
  | "find_train"
  | "book_seat"
  ;
const tools: Record<Name, ToolSet[string]> = {
  find_train: ${aiTool},
  book_seat: ${aiTool},
};
export const reply = () => generateText({ model: "m", prompt: "hi", tools });
`,
    },
    adds: {
      "src/chat.ts": [
        '| "rail_get_fare"',
        "rail_get_fare: toAiSdk(railGetFareTool),",
      ],
    },
  },

  "group factories merged into an empty record": {
    options: { registerIn: "src/chat.ts#fareTools" },
    unflagged: "ambiguous_registry",
    files: {
      "src/chat.ts": `${AI}
const trainTools = () => ({ find_train: ${aiTool} });
function fareTools() {
  return {
    list_fares: ${aiTool},
  };
}
export function reply(on: Set<string>) {
  const kit: ToolSet = {};
  if (on.has("trains")) Object.assign(kit, trainTools());
  if (on.has("fares")) Object.assign(kit, fareTools());
  return generateText({ model: "m", prompt: "hi", tools: kit });
}
`,
    },
    adds: { "src/chat.ts": ["rail_get_fare: toAiSdk(railGetFareTool),"] },
  },

  "agent with no tools yet": {
    files: {
      "src/agent.ts": `import { Agent } from "@openai/agents";
export const porter = new Agent({
  name: "Porter",
});
`,
    },
    adds: { "src/agent.ts": ["tools: [toOpenAIAgents(railGetFareTool)],"] },
  },

  "tools pushed onto an agent": {
    files: {
      "src/agent.ts": `import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";
const porter = new Agent({ name: "Porter" });
porter.tools.push(${oaTool("find_train")});
if (process.argv[2]) porter.tools.push(${oaTool("book_seat")});
await run(porter, "hi");
porter.tools.push(${oaTool("show_map")});
`,
    },
    adds: {
      "src/agent.ts": ["porter.tools.push(toOpenAIAgents(railGetFareTool));"],
    },
    shows: /"find_train".*\nporter\.tools\.push\(toOpenAIAgents/,
  },

  "tools pushed by a function that is handed the agent": {
    files: {
      "src/agent.ts": `import { Agent, tool, type Tool } from "@openai/agents";
import { z } from "zod";
function give(agent: Agent, one: Tool) {
  agent.tools.push(one);
}
function equip(target: Agent) {
  target.tools.push(${oaTool("find_train")});
}
const porter = new Agent({ name: "Porter" });
equip(porter);
give(porter, ${oaTool("book_seat")});
`,
    },
    adds: {
      "src/agent.ts": ["target.tools.push(toOpenAIAgents(railGetFareTool));"],
    },
  },

  "tools pushed onto an empty array": {
    files: {
      "src/agent.ts": `import { Agent, tool, type Tool } from "@openai/agents";
import { z } from "zod";
export function build() {
  const kit: Tool[] = [];
  kit.push(${oaTool("find_train")});
  return new Agent({ name: "Porter", tools: kit });
}
`,
    },
    adds: { "src/agent.ts": ["kit.push(toOpenAIAgents(railGetFareTool));"] },
  },

  "name table, computed keys and an allowlist": {
    options: { allowIn: ["src/policy.ts:2"] },
    unflagged: "hidden_by_gate",
    notes: /src\/policy\.ts:5 was left alone/,
    files: {
      "src/names.ts": `export const NAMES = {\n  findTrain: "find_train",\n} as const;\nexport type Name = (typeof NAMES)[keyof typeof NAMES];\n`,
      "src/policy.ts": `import { type Name, NAMES } from "./names.js";
export const STAFF: Name[] = [
  NAMES.findTrain,
];
export const GUEST_ALLOWLIST: Name[] = [NAMES.findTrain];
`,
      "src/agent.ts": `import { Agent, tool, type Tool } from "@openai/agents";
import { z } from "zod";
import { type Name, NAMES } from "./names.js";
import { STAFF } from "./policy.js";
const KIT: Record<Name, Tool> = {
  [NAMES.findTrain]: ${oaTool("find_train")},
};
function build() {
  return Object.entries(KIT).filter(([name]) => STAFF.includes(name as Name)).map(([, each]) => each);
}
export const porter = new Agent({ name: "Porter", tools: build() });
`,
    },
    adds: {
      "src/names.ts": ['railGetFare: "rail_get_fare",'],
      "src/policy.ts": ["NAMES.railGetFare,"],
      "src/agent.ts": ["[NAMES.railGetFare]: toOpenAIAgents(railGetFareTool),"],
    },
  },

  "sorted array that two consumers share, inside a function": {
    files: {
      "src/route.ts": `'use server';
import { tool } from "@langchain/core/tools";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent } from "langchain";
import { z } from "zod";
const [bookSeat, findTrain, showMap] = [${["book_seat", "find_train", "show_map"].map(lcTool)}];
export function POST() {
  const tools = [
    bookSeat,
    findTrain,
    // Slow.
    showMap,
  ];
  return [new ToolNode(tools), createAgent({ model: "m", tools })];
}
`,
    },
    adds: { "src/route.ts": ["toLangChain(railGetFareTool),"] },
    shows: /findTrain,\n {4}toLangChain\(railGetFareTool\),\n {4}\/\/ Slow/,
  },

  "the list that a factory is given, not the factory's fallback": {
    files: {
      "src/graph.ts": `import { tool, type StructuredToolInterface } from "@langchain/core/tools";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
const make = (tools?: StructuredToolInterface[]) => new ToolNode(tools ?? []);
export const railTools = [
  ${lcTool("find_train")},
];
export const node = make(railTools);
`,
    },
    adds: { "src/graph.ts": ["toLangChain(railGetFareTool),"] },
  },

  "one list written twice, for bindTools and ToolNode": {
    files: {
      "src/graph.ts": `import { tool } from "@langchain/core/tools";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
const findTrain = ${lcTool("find_train")};
export const bind = (model: { bindTools(tools: unknown[]): void }) =>
  model.bindTools([
    findTrain,
  ]);
export const node = new ToolNode([
  findTrain,
]);
`,
    },
    adds: {
      "src/graph.ts": [
        "toLangChain(railGetFareTool),",
        "toLangChain(railGetFareTool),",
      ],
    },
  },

  "Mastra's Agent, beside a call of the AI SDK": {
    files: {
      "src/agent.ts": `import { Agent } from "@mastra/core/agent";
import { generateText } from "ai";
export const title = () => generateText({ model: "m", prompt: "title" });
export const porter = new Agent({
  id: "porter",
  name: "Porter",
  instructions: "Help.",
  model: "openai/gpt-4o",
  tools: {
  },
});
`,
    },
    adds: { "src/agent.ts": ["rail_get_fare: toMastra(railGetFareTool),"] },
  },

  "Anthropic's tool runner, with a context": {
    options: { context: ["db"] },
    files: {
      "src/db.ts": `export class Db {\n  fare = 1;\n}\n`,
      "src/loop.ts": `import Anthropic from "@anthropic-ai/sdk";
import type { Db } from "./db.js";
export const loop = (db: Db) =>
  new Anthropic().beta.messages.toolRunner({
    model: "m",
    max_tokens: db.fare,
    messages: [],
    tools: [
    ],
  });
`,
    },
    adds: {
      "src/loop.ts": [
        "toAnthropic(railGetFareTool, { context: () => ({ db }) }),",
      ],
    },
    tool: /import type { Db } from "\.\.\/db\.js";[^]*db: Db;/,
  },

  "Claude Agent SDK, whose allowedTools is left alone": {
    notes:
      /allowlist at src\/agent\.ts:8 was left alone\. Each call needs permission/,
    files: {
      "src/agent.ts": `import { createSdkMcpServer, tool } from "@anthropic-ai/claude-agent-sdk";
const rail = createSdkMcpServer({
  name: "rail",
  tools: [
    tool("find_train", "d", {}, async () => ({ content: [] })),
  ],
});
export const options = { mcpServers: { rail }, allowedTools: ["mcp__rail__find_train"] };
`,
    },
    adds: { "src/agent.ts": ["toClaudeAgent(railGetFareTool),"] },
  },

  "server calls, some under a condition, among decoys": {
    notes: /test\/server\.test\.ts:3 pins the list of tools/,
    files: {
      "src/server.ts": `${MCP1}
export function build(writes: boolean) {
  // const old = new McpServer(info); old.registerTool("x", {}, f);
  const rail = new McpServer(${INFO});
  rail.registerTool(${reply("find_train")});
  if (writes) rail.registerTool(${reply("book_seat")});
  if (!writes) return rail;
  rail.registerTool(${reply("cancel_seat")});
  return rail;
}
`,
      "examples/demo.ts": `${MCP1}\nconst demo = new McpServer(${INFO});\ndemo.registerTool(${reply("demo")});\n`,
      "test/server.test.ts": `import { expect } from "vitest";\ndeclare const tools: string[];\nexpect(tools).toHaveLength(3);\n`,
    },
    adds: { "src/server.ts": ["registerMcpTool(rail, railGetFareTool);"] },
    shows: /"find_train".*\n {2}registerMcpTool/,
  },

  "this.server on MCP 2, with this.db as context": {
    options: { context: ["this.db"] },
    files: {
      "src/server.ts": `${MCP2}
export class App {
  server = new McpServer(${INFO});
  db = new Map<string, number>();
  setUp() {
    this.server.registerTool(${reply("find_train")});
  }
}
`,
    },
    adds: {
      "src/server.ts": [
        "registerMcpTool(this.server, railGetFareTool, { context: () => ({ db: this.db }) });",
      ],
    },
    tool: /db: Map<string, number>;/,
  },

  "register functions, reached through a delegate": {
    files: {
      "src/main.ts": `${MCP1}
import { registerLate, registerTools } from "./tools/index.js";
const server = new McpServer(${INFO});
registerTools(server);
server.server.oninitialized = () => registerLate(server);
`,
      "src/tools/index.ts": `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { registerFindTrain } from "./findTrain.js";
export const registerTools = (target: McpServer) => {
  registerFindTrain(target);
};
export const registerLate = (target: McpServer) => {
  target.registerTool(${reply("late_one")});
  target.registerTool(${reply("late_two")});
};
`,
      "src/tools/findTrain.ts": `import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
export function registerFindTrain(server: McpServer) {
  server.registerTool(${reply("find_train")});
}
`,
    },
    adds: {
      "src/tools/index.ts": ["registerMcpTool(target, railGetFareTool);"],
    },
    shows: /registerFindTrain\(target\);\n {2}registerMcpTool/,
  },

  "a gate per tool, typed by a table": {
    files: {
      "src/server.ts": `${MCP1}
const TABLE = {
  find_train: { title: "Find", enabled: false },
  book_seat: { title: "Book", enabled: true, beta: true },
} as const;
export function addTools(server: McpServer, seen: string[]) {
  const enabled = (id: keyof typeof TABLE) => TABLE[id].enabled;
  if (enabled("find_train")) server.registerTool(${reply("find_train")});
  if (enabled("book_seat")) {
    server.registerTool(${reply("book_seat")});
    seen.push("book_seat");
  }
}
`,
    },
    adds: {
      "src/server.ts": [
        'rail_get_fare: { title: "Rail get fare", enabled: true },',
        'if (enabled("rail_get_fare")) {',
        "registerMcpTool(server, railGetFareTool);",
        'seen.push("rail_get_fare");',
        "}",
      ],
    },
  },

  "a gate per group": {
    options: { registerIn: "src/server.ts#addFareTools" },
    unflagged: "ambiguous_registry",
    files: {
      "src/server.ts": `${MCP1}
function addTrainTools(server: McpServer) {
  server.registerTool(${reply("find_train")});
}
function addFareTools(server: McpServer) {
  server.registerTool(${reply("list_fares")});
}
export function addAll(server: McpServer, when: (group: string, add: () => void) => void) {
  when("trains", () => addTrainTools(server));
  when("fares", () => addFareTools(server));
}
`,
    },
    adds: { "src/server.ts": ["registerMcpTool(server, railGetFareTool);"] },
    shows: /"list_fares".*\n {2}registerMcpTool/,
  },

  "the repo's own wrapper, joined by the config's entry": {
    config: {
      entry:
        "if (isOffered({{identifier}})) registerMcpTool({{server}}, {{arguments}});",
    },
    unflagged: "own_wrapper",
    files: {
      "src/server.ts": `${MCP1}
export const isOffered = (tool: { isReadOnly: boolean }) => tool.isReadOnly;
function addTool(server: McpServer, name: string) {
  server.registerTool(name, {}, () => ({ content: [] }));
}
const server = new McpServer(${INFO});
addTool(server, "find_train");
addTool(server, "book_seat");
`,
    },
    adds: {
      "src/server.ts": [
        "if (isOffered(railGetFareTool)) registerMcpTool(server, railGetFareTool);",
      ],
    },
  },

  "low-level server: a list and a switch": {
    files: {
      "src/server.ts": `import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
const server = new Server(${INFO}, { capabilities: { tools: {} } });
const SPECS: Tool[] = [
  { name: "find_train", inputSchema: { type: "object" } },
];
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: SPECS }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
  switch (params.name) {
    case "find_train":
      break;
    default:
      throw new Error(String(extra.requestId));
  }
  return { content: [] };
});
`,
    },
    adds: {
      "src/server.ts": [
        "toMcpDefinition(railGetFareTool),",
        'case "rail_get_fare":',
        "return callMcpTool(railGetFareTool, params.arguments, { server, extra });",
      ],
    },
  },

  "no framework: an exported record": {
    files: {
      "src/tools/index.ts": `#!/usr/bin/env node\nconst ping = { run: () => 1 };\nexport const tools = {\n\tping,\n\t// legacy,\n};\n`,
    },
    adds: { "src/tools/index.ts": ["rail_get_fare: railGetFareTool,"] },
  },

  "no framework: register calls, beside a metrics registry": {
    files: {
      "src/setup.ts": `declare const registry: { register(tool: { name: string }): void };
const pingTool = { name: "ping" };
export function setUp() {
  registry.register(pingTool);
}
`,
      "src/metrics.ts": `declare const registry: { register(value: number): void };\nexport const hits = 1;\nregistry.register(hits);\n`,
    },
    adds: { "src/setup.ts": ["registry.register(railGetFareTool);"] },
  },
};

/** Registries that a plain entry would break or bypass, with what the refusal says. */
export const REFUSED = {
  "a list made at run time": [
    /gathers its tools at run time/,
    { "src/tools.ts": "export const tools = loadAll();\n" },
  ],
  ...Object.fromEntries(
    [
      "(tools) => new ToolNode(tools ?? [])",
      "(tools) => new ToolNode(tools || [find])",
      "(tools) => new ToolNode(tools?.length ? tools : [find])",
      "(on) => new ToolNode(on ? load() : [])",
      "(tools = [find]) => new ToolNode(tools)",
      "(tools = usualTools) => new ToolNode(tools);\nexport const usualTools = [tool(f, {})]",
      "(tools) => new ToolNode(tools ?? usualTools);\nexport const usualTools = [tool(f, {})]",
    ].map((make) => [
      `a fallback: ${make}`,
      [
        /gathers its tools at run time/,
        {
          "src/graph.ts": `import { tool } from "@langchain/core/tools";\nimport { ToolNode } from "@langchain/langgraph/prebuilt";\nexport const make = ${make};\n`,
        },
      ],
    ]),
  ),
  "definitions with a handler map": [
    /only describes tools/,
    {
      "src/tools.ts": `export const toolList = [{ name: "a", description: "d", parameters: {} }];\n`,
    },
  ],
  "definitions that are pushed": [
    /only describes tools/,
    {
      "src/tools.ts": `export const tools = [];\ntools.push({ name: "a", description: "d", parameters: {} });\n`,
    },
  ],
  "tools that only a loop pushes": [
    /gathers its tools at run time/,
    {
      "src/tools.ts": `export const tools = [];\nfor (const each of load()) tools.push(each);\n`,
    },
  ],
  "a class list": [
    /class Base/,
    {
      "src/tools.ts":
        "class Base {}\nclass A extends Base {}\nclass B extends Base {}\nexport const RailTools = [A, B] as const;\n",
    },
  ],
  "a list of the repo's own type": [
    /own type Own/,
    {
      "src/tools.ts":
        "interface Own { name: string; scopes: string[] }\nexport const tools: Own[] = [];\n",
    },
  ],
  "entries that wrap each tool": [
    /wraps each tool/,
    {
      "src/agent.ts": `import { createAgent } from "langchain";
const entries = [{ tool: find, parallelOk: true }];
createAgent({ tools: entries.map((entry) => entry.tool) });\n`,
    },
  ],
  "a loop over the repo's own tools": [
    /own loop/,
    {
      "src/server.ts": `${MCP1}\nconst server = new McpServer(i);\nconst all = [a];\nfor (const each of all) server.registerTool(each.name, each, each.run);\n`,
    },
  ],
  "tools only under a neighbour's condition": [
    /under a condition/,
    {
      "src/server.ts": `${MCP1}\nconst server = new McpServer(i);\nif (writes) server.registerTool("a", {}, f);\n`,
    },
  ],
  "active tools that cannot be read": [
    /would not see/,
    {
      "src/chat.ts": `import { generateText } from "ai";\nexport const f = (activeTools) => generateText({ tools: { a }, activeTools });\n`,
    },
  ],
  "active tools that each step sets": [
    /would not see/,
    {
      "src/chat.ts": `import { generateText } from "ai";\ngenerateText({ tools: { a }, prepareStep: () => ({ activeTools: ["a"] }) });\n`,
    },
  ],
  "active tools assigned by mode": [
    /chat\.ts:3, src\/chat\.ts:4 admit/,
    {
      "src/chat.ts": `import { generateText } from "ai";\nlet on = [];\nif (quick) on = ["a"];\nelse on = ["a", "b"];\ngenerateText({ tools: { a, b }, activeTools: on });\n`,
    },
  ],
  "a registry typed member by member": [
    /has a member per tool/,
    {
      "src/chat.ts": `import { generateText } from "ai";\ntype Kit = { a: A; b: B };\nconst tools: Kit = { a, b };\ngenerateText({ tools });\n`,
    },
  ],
  "a key that a spread already has": [
    /already registers/,
    {
      "src/chat.ts": `import { generateText } from "ai";\nconst more = { rail_get_fare: x };\ngenerateText({ tools: { a, ...more } });\n`,
    },
  ],
};
