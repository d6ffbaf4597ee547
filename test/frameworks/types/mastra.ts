import { Agent } from "@mastra/core/agent";
import { toMastra } from "../../../references/mastra.js";
import { free, needsDb } from "./tools.js";

new Agent({
  id: "a",
  name: "a",
  instructions: "",
  model: "openai/any",
  tools: {
    free: toMastra(free),
    db: toMastra(needsDb, {
      context: ({ agent }) => ({ db: agent?.threadId ?? "" }),
    }),
  },
});

// @ts-expect-error no context
toMastra(needsDb);
// @ts-expect-error the wrong context
toMastra(needsDb, { context: () => ({ db: 1 }) });
