import type { Framework } from "./framework.js";

export const MCP: Framework<"mcp"> = {
  id: "mcp",
  label: "MCP server",
  modules:
    /^(@modelcontextprotocol\/(sdk|server|ext-apps)|mcp-handler|@vercel\/mcp-adapter|agents\/mcp)(\/|$)/,
  native: {
    place: "server",
    schema: "shape",
    hosts: ["McpServer", "createMcpHandler"],
    current: {
      since: { name: "@modelcontextprotocol/sdk", version: "1.12.0" },
    },
  },
  result: "content",
  signal: {
    "@modelcontextprotocol/sdk": ".signal",
    "@modelcontextprotocol/server": ".mcpReq.signal",
  },
  definitions: [
    { methods: ["registerTool", "tool", "registerToolTask"], registers: true },
    { exports: ["registerAppTool"], registers: true },
  ],
  listHandler: /ListToolsRequestSchema|\btools\/list\b(?!_)/,
  hints: {
    key: "annotations",
    argument: "before-handler",
    since: { name: "@modelcontextprotocol/sdk", version: "1.11.0" },
  },
  outputKey: "outputSchema",
  callHandler: /CallToolRequestSchema|\btools\/call\b/,
  schemaKey: "inputSchema",
  server: {
    methods: ["registerTool", "tool"],
    stdio: /^@modelcontextprotocol\/.*server\/stdio/,
    lowLevel: {
      adapter: "mcp-low-level.ts",
      lister: "toMcpDefinition",
      caller: "callMcpTool",
    },
  },
  packages: [
    {
      name: "@modelcontextprotocol/server",
      least: "2.0.0",
      range: "^2.6.0",
      broughtBy: { "mcp-handler": ">=2.0.0" },
      adapter: "mcp.v2.ts",
      serverTemplate: "server.mcp-v2.ts",
    },
    {
      name: "@modelcontextprotocol/sdk",
      least: "1.24.0",
      range: "^1.32.0",
      peers: { ">=1.24.0": { zod: "^3.25.0 || ^4.0.0" } },
      broughtBy: {
        "mcp-handler": "<2.0.0",
        "@vercel/mcp-adapter": "*",
        // Later releases take both SDKs.
        agents: "<0.20.0",
      },
      adapter: "mcp.v1.ts",
      serverTemplate: "server.mcp-v1.ts",
    },
  ],
  finder: "server",
  wrapper: "registerMcpTool",
  approval: {
    ask: 'each call is put to the client\'s user, and refused where the client cannot ask. To trust such a client, give its entry { approval: "ask-or-host" }.',
    "ask-or-host":
      "each call is put to the client's user. Where the client cannot ask, it runs, trusting that the host asked.",
    host: "nobody is asked. It runs, trusting that the host asked.",
  },
};
