import { type LanguageModel, streamText } from "ai";
import { toAiSdk } from "../../../references/ai-sdk.js";
import { auth, free, needsDb } from "./tools.js";

declare const model: LanguageModel;
streamText({
  model,
  prompt: "go",
  tools: {
    free: toAiSdk(free),
    db: toAiSdk(needsDb, { context: ({ toolCallId }) => ({ db: toolCallId }) }),
  },
});

toAiSdk(free, { use: [auth], context: { user: "ada" } });
toAiSdk(free, { use: [auth], context: async (r) => ({ user: r.toolCallId }) });
toAiSdk(needsDb, { use: [auth], context: () => ({ db: "", user: "ada" }) });
// @ts-expect-error the middleware's context is missing
toAiSdk(free, { use: [auth] });
// @ts-expect-error the middleware's half of the context is missing
toAiSdk(needsDb, { use: [auth], context: () => ({ db: "" }) });

// @ts-expect-error no context
toAiSdk(needsDb);
// @ts-expect-error the wrong context
toAiSdk(needsDb, { context: () => ({ db: 1 }) });
