import { type LanguageModel, streamText } from "ai";
import { toAiSdk } from "../../../references/ai-sdk.js";
import { free, needsDb } from "./tools.js";

declare const model: LanguageModel;
streamText({
  model,
  prompt: "go",
  tools: {
    free: toAiSdk(free),
    db: toAiSdk(needsDb, { context: ({ toolCallId }) => ({ db: toolCallId }) }),
  },
});

// @ts-expect-error no context
toAiSdk(needsDb);
// @ts-expect-error the wrong context
toAiSdk(needsDb, { context: () => ({ db: 1 }) });
