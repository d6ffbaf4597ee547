import { Agent, type RunContext } from "@openai/agents";
import { RealtimeAgent } from "@openai/agents/realtime";
import { toOpenAIAgents } from "../../../references/openai-agents.js";
import { free, needsDb } from "./tools.js";

const context = (run: RunContext<{ db: string }>) => run.context;
new Agent({ name: "a", tools: [toOpenAIAgents(free)] });
new Agent<{ db: string }>({
  name: "a",
  tools: [toOpenAIAgents(free), toOpenAIAgents(needsDb, { context })],
});
new RealtimeAgent({
  name: "a",
  tools: [
    toOpenAIAgents(free),
    toOpenAIAgents(needsDb, { context: { db: "" } }),
  ],
});

// @ts-expect-error no context
toOpenAIAgents(needsDb);
// @ts-expect-error the wrong context
toOpenAIAgents(needsDb, { context: () => ({ db: 1 }) });
