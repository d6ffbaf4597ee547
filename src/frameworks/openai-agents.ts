import type { Framework } from "./framework.js";

export const OPENAI_AGENTS: Framework<"openai-agents"> = {
  id: "openai-agents",
  label: "OpenAI Agents",
  modules: /^@openai\/agents/,
  native: {
    place: "array",
    schema: "zod",
    imports: { "@openai/agents": "tool" },
  },
  definitions: [
    { exports: ["tool"] },
    {
      methods: ["asTool"],
      defaultSchema: {
        type: "object",
        properties: { input: { type: "string" } },
        required: ["input"],
      },
    },
  ],
  approvalSwitch: { key: "needsApproval" },
  isStrict: true,
  nameKey: "name",
  replacedInNames: /[^a-zA-Z0-9]/g,
  readyMade: {
    applyPatchTool: "apply_patch",
    codeInterpreterTool: "code_interpreter",
    computerTool: "computer_use_preview",
    fileSearchTool: "file_search",
    imageGenerationTool: "image_generation",
    shellTool: "shell",
    webSearchTool: "web_search",
  },
  packages: [
    {
      name: "@openai/agents",
      least: "0.0.5",
      range: "^0.20.0",
      otherRanges: ["^0.3.9"],
      peers: {
        ">=0.4.0": { zod: "^4.0.0" },
        ">=0.2.0": { zod: "^3.25.40 || ^4.0.0" },
        ">=0.0.17": { zod: "^3.25.40" },
        // Before that, the packages that it depends on ask for these.
        ">=0.0.13": { zod: "3.25.40 - 3.25.67" },
        ">=0.0.5": { zod: "^3.25.40" },
      },
      adapter: "openai-agents.ts",
    },
  ],
  finder: {
    shape: "array",
    exports: ["Agent", "RealtimeAgent"],
    tools: /^(tool|Tool|FunctionTool)$/,
  },
  wrapper: "toOpenAIAgents",
  approval:
    "the run pauses until your app approves it, from result.interruptions.",
};
