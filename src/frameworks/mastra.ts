import type { Framework } from "./framework.js";

export const MASTRA: Framework<"mastra"> = {
  id: "mastra",
  label: "Mastra",
  modules: /^@mastra\/(core|mcp)(\/|$)/,
  native: {
    place: "record",
    schema: "zod",
    imports: { "@mastra/core/tools": "createTool" },
  },
  signal: { "@mastra/core": "?.abortSignal" },
  definitions: [{ exports: ["createTool"] }],
  approvalSwitch: {
    key: "requireApproval",
    since: { name: "@mastra/core", version: "0.20.0" },
  },
  outputKey: "outputSchema",
  nameKey: "id",
  isNamedByKey: true,
  packages: [
    {
      name: "@mastra/core",
      least: "1.15.0",
      range: "^1.85.0",
      peers: { ">=1.15.0": { zod: "^3.25.0 || ^4.0.0" } },
      adapter: "mastra.ts",
    },
  ],
  finder: {
    shape: "record",
    exports: ["Agent", "MCPServer"],
    tools: /^(createTool|ToolsInput)$/,
  },
  wrapper: "toMastra",
  approval:
    "the run suspends until your app calls approveToolCall, which needs storage.",
  approvalSince: "1.68.0",
};
