import type { Framework } from "./framework.js";

export const AI_SDK: Framework<"ai-sdk"> = {
  id: "ai-sdk",
  label: "Vercel AI SDK",
  modules: /^(ai|ai\/rsc|@ai-sdk\/(rsc|provider-utils))$/,
  native: {
    place: "record",
    schema: "zod",
    imports: { ai: "tool" },
    current: { since: { name: "ai", version: "5.0.0" } },
  },
  signal: { ai: ".abortSignal" },
  definitions: [{ exports: ["tool", "dynamicTool"] }],
  approvalSwitch: {
    key: "needsApproval",
    since: { name: "ai", version: "6.0.0" },
  },
  outputKey: "outputSchema",
  needsResultType: true,
  isNamedByKey: true,
  packages: [
    {
      name: "ai",
      least: "5.0.0",
      range: "^6.0.0",
      peers: {
        ">=5.0.54": { zod: "^3.25.76 || ^4.1.8" },
        ">=5.0.0": { zod: "^3.25.76 || ^4.0.0" },
      },
      adapter: "ai-sdk.ts",
    },
  ],
  finder: {
    shape: "record",
    exports: [
      "generateText",
      "streamText",
      "ToolLoopAgent",
      "Experimental_Agent",
    ],
    tools: /^(tool|dynamicTool|Tool|ToolSet)$/,
    loopOption: "stopWhen",
    activeTools: {
      keys: ["activeTools", "experimental_activeTools"],
      hooks: ["prepareStep", "experimental_prepareStep", "prepareCall"],
    },
  },
  wrapper: "toAiSdk",
  approval: "the run pauses until your app sends a tool-approval-response.",
  approvalSince: "6.0.0",
};
