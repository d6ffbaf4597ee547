import Anthropic from "@anthropic-ai/sdk";
import { toAnthropic } from "../../../references/anthropic.js";
import { free, needsDb } from "./tools.js";

new Anthropic().beta.messages.toolRunner({
  model: "any",
  max_tokens: 1,
  messages: [],
  tools: [toAnthropic(free), toAnthropic(needsDb, { context: { db: "" } })],
});

// @ts-expect-error no context
toAnthropic(needsDb);
// @ts-expect-error the wrong context
toAnthropic(needsDb, { context: () => ({ db: 1 }) });
