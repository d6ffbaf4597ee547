import type { KnownFramework } from "./framework.js";

export const GEMINI: KnownFramework<"gemini"> = {
  id: "gemini",
  label: "Gemini",
  modules:
    /^(@google\/(genai|generative-ai)|@google-cloud\/vertexai|firebase\/(ai|vertexai))(\/|$)/,
  native: { place: "array", schema: "json", isRaw: true },
  definitions: [],
  listKey: "functionDeclarations",
  schemaKey: "parameters",
};
