import type { KnownFramework } from "./framework.js";

export const GENKIT: KnownFramework<"genkit"> = {
  id: "genkit",
  label: "Genkit",
  outputKey: "outputSchema",
  modules: /^(genkit|@genkit-ai\/[\w-]+)(\/|$)/,
  native: {
    place: "array",
    schema: "zod",
    imports: { genkit: "z" },
    hosts: ["genkit"],
    takers: ["generate", "generateStream", "definePrompt", "chat"],
  },
  definitions: [
    {
      exports: ["defineTool", "tool", "dynamicTool"],
      methods: ["defineTool", "dynamicTool", "defineInterrupt"],
    },
  ],
};
