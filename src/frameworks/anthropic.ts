import { type Framework, NEEDS_APPROVE } from "./framework.js";

export const ANTHROPIC: Framework<"anthropic"> = {
  id: "anthropic",
  label: "Anthropic SDK tool runner",
  modules: /^@anthropic-ai\/sdk(\/|$)/,
  native: {
    place: "array",
    schema: "json",
    imports: { "@anthropic-ai/sdk/helpers/beta/json-schema": "betaTool" },
  },
  result: "text",
  definitions: [{ exports: ["betaTool", "betaZodTool"] }],
  nameKey: "name",
  schemaKey: "input_schema",
  packages: [
    {
      name: "@anthropic-ai/sdk",
      least: "0.63.0",
      range: "^1.25.0",
      peers: {
        ">=0.63.1": { zod: "^3.25.0 || ^4.0.0" },
        "0.63.0": { zod: "^4.0.0" },
      },
      adapter: "anthropic.ts",
    },
  ],
  finder: {
    shape: "array",
    exports: [],
    methods: ["toolRunner"],
    tools: /^(beta\w*Tool|BetaRunnableTool)$/,
  },
  wrapper: "toAnthropic",
  approval: NEEDS_APPROVE,
};
