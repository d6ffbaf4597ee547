import { type FoundTool, labelOf } from "../../model/contract.js";
import { CONFIG_FILE } from "../../project/config.js";
import { quote } from "../../util/text.js";
import type { Rule } from "../rule.js";

/** The rules about how a project's files fit together. Only `check` can decide them. */
export const PROJECT_RULES = {
  runtimeMissing: {
    id: "runtime-missing",
    severity: "error",
    reason: "The tools cannot load without the runtime files that they import.",
  },
  runtimeMixed: {
    id: "runtime-mixed",
    severity: "error",
    reason:
      "Two runtimes do not know each other's errors, nor share a call queue.",
  },
  runtimeEdited: {
    id: "runtime-edited",
    severity: "error",
    reason:
      "The runtime enforces the safety flags, and an upgrade replaces it.",
  },
  runtimeOutdated: {
    id: "runtime-outdated",
    severity: "warning",
    reason: "This release has changed the runtime since it was copied.",
  },
  toolUnregistered: {
    id: "tool-unregistered",
    severity: "error",
    reason: "The model is never offered a tool that nothing registers.",
    isAboutTool: true,
  },
  toolRegisteredTwice: {
    id: "tool-registered-twice",
    severity: "error",
    reason: "Frameworks and providers refuse a tool that is listed twice.",
  },
  toolMissing: {
    id: "tool-missing",
    severity: "error",
    reason: "A registry that imports what is gone cannot load any tool.",
  },
  toolKey: {
    id: "tool-key",
    severity: "warning",
    reason:
      "The AI SDK and Mastra show the model the key, not the tool's name.",
  },
  approvalTrusted: {
    id: "approval-trusted",
    severity: "info",
    reason: "A host that asks nobody runs the call unapproved.",
    since: 2,
  },
  testBroken: {
    id: "test-broken",
    severity: "error",
    reason: "A test that cannot load its tool guards nothing.",
  },
  testMissing: {
    id: "test-missing",
    severity: "error",
    reason: "Without a test, a safety flag can change unnoticed.",
    isAboutTool: true,
  },
  catalogStale: {
    id: "catalog-stale",
    severity: "error",
    reason: "Reviewers rely on the catalog to show a change of flags.",
  },
  ruleUnknown: {
    id: "rule-unknown",
    severity: "warning",
    reason: "A misspelt id changes nothing.",
  },
  heldBack: {
    id: "rules-held-back",
    severity: "info",
    reason: "A project that passed does not start to fail on a later rule.",
  },
  sourceUnreadable: {
    id: "source-unreadable",
    severity: "error",
    reason: "What cannot be read may hold any tool, with any fault.",
    since: 2,
  },
  sourceUnknown: {
    id: "source-unknown",
    severity: "info",
    reason: "No rule has judged what only running would show.",
    isAboutTool: true,
    since: 2,
  },
  notImplemented: {
    id: "not-implemented",
    severity: "warning",
    reason: "The model is offered a tool that can only fail.",
    isAboutTool: true,
  },
  limitValid: {
    id: "limit-valid",
    severity: "error",
    reason: "The runtime refuses such a tool as it loads, and the app with it.",
    isAboutTool: true,
    since: 2,
  },
  toolReference: {
    id: "tool-reference",
    severity: "warning",
    reason: "The model calls what it is told to, and fails.",
    isAboutTool: true,
    since: 2,
  },
  tokenBudget: {
    id: "token-budget",
    severity: "error",
    reason: "Every request pays for every definition.",
    since: 2,
  },
  noStdout: {
    id: "no-stdout",
    severity: "error",
    reason: "Standard output carries a stdio MCP server's protocol.",
  },
} as const satisfies Record<string, Rule>;

export function optOutHint(tool: FoundTool, key: "register" | "test"): string {
  return `record "tools": { ${quote(labelOf(tool))}: { "${key}": false } } in ${CONFIG_FILE}`;
}
