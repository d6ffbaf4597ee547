import type { KnownFramework } from "./framework.js";

export const OPENAI: KnownFramework<"openai"> = {
  id: "openai",
  label: "OpenAI",
  modules: /^(openai|groq-sdk)(\/|$)/,
  native: { place: "array", schema: "json", isRaw: true },
  definitions: [{ exports: ["zodFunction", "zodResponsesFunction"] }],
  schemaKey: "parameters",
};
