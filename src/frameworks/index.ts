import { AI_SDK } from "./ai-sdk.js";
import { ANTHROPIC } from "./anthropic.js";
import { CLAUDE_AGENT_SDK } from "./claude-agent-sdk.js";
import { FASTMCP } from "./fastmcp.js";
import type { Framework, KnownFramework } from "./framework.js";
import { GEMINI } from "./gemini.js";
import { GENKIT } from "./genkit.js";
import { LANGCHAIN } from "./langchain.js";
import { MASTRA } from "./mastra.js";
import { MCP } from "./mcp.js";
import { OPENAI_AGENTS } from "./openai-agents.js";
import { OPENAI } from "./openai.js";
import { PLAIN } from "./plain.js";
import { XMCP } from "./xmcp.js";

const WITH_ADAPTERS = [
  PLAIN,
  MCP,
  AI_SDK,
  LANGCHAIN,
  OPENAI_AGENTS,
  ANTHROPIC,
  CLAUDE_AGENT_SDK,
  MASTRA,
];

const WITHOUT_ADAPTERS = [FASTMCP, XMCP, GENKIT, OPENAI, GEMINI];

export type FrameworkId = (typeof WITH_ADAPTERS)[number]["id"];

export const FRAMEWORK_IDS = WITH_ADAPTERS.map(({ id }) => id);

/** The frameworks that `add` writes for. */
export const FRAMEWORKS = Object.fromEntries(
  WITH_ADAPTERS.map((each) => [each.id, each]),
) as Record<FrameworkId, Framework<FrameworkId>>;

/** The frameworks whose tools are read. */
export const KNOWN_FRAMEWORKS: readonly KnownFramework[] = [
  ...WITH_ADAPTERS,
  ...WITHOUT_ADAPTERS,
];

export const KNOWN_FRAMEWORK_IDS = [...WITH_ADAPTERS, ...WITHOUT_ADAPTERS].map(
  ({ id }) => id,
);

export type KnownFrameworkId = (typeof KNOWN_FRAMEWORK_IDS)[number];

export function hasAdapter(id: string): id is FrameworkId {
  return id in FRAMEWORKS;
}

/** What a project with no framework gets. */
export const DEFAULT_FRAMEWORK: Framework = PLAIN;

export function frameworkOfModule(
  module: string | undefined,
): KnownFramework | undefined {
  return KNOWN_FRAMEWORKS.find(({ modules }) => modules.test(module ?? ""));
}

/** The functions of our adapters that are handed a tool. */
export const ADAPTER_FUNCTIONS = WITH_ADAPTERS.flatMap(({ wrapper, server }) =>
  [wrapper, server?.lowLevel.lister, server?.lowLevel.caller].filter(
    (name) => name !== undefined,
  ),
);

/** The frameworks that are servers, by what they say of themselves. */
export const SERVERS = WITH_ADAPTERS.flatMap(({ server, wrapper }) =>
  server ? [{ ...server, wrapper }] : [],
);
