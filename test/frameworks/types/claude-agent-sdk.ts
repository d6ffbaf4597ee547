import { createSdkMcpServer } from "@anthropic-ai/claude-agent-sdk";
import { toClaudeAgent } from "../../../references/claude-agent-sdk.js";
import { free, needsDb } from "./tools.js";

createSdkMcpServer({
  name: "a",
  tools: [toClaudeAgent(free), toClaudeAgent(needsDb, { context: { db: "" } })],
});

// @ts-expect-error no context
toClaudeAgent(needsDb);
// @ts-expect-error the wrong context
toClaudeAgent(needsDb, { context: () => ({ db: 1 }) });
