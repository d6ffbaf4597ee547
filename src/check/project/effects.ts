import { effectsOf } from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import {
  addressOfLine,
  type GuardedTool,
  labelOf,
  type RepoTool,
  spanOfField,
} from "../../model/contract.js";
import { chainOf, type Effect } from "../../model/effects.js";
import type { Finding } from "../../model/finding.js";
import type { ProjectCheck } from "../repair.js";
import { report, type Rule } from "../rule.js";

type Tool = GuardedTool | RepoTool;

/** The rules that hold a tool's flags against its code. */
export const EFFECT_RULES = {
  readOnlyWrites: {
    id: "read-only-writes",
    severity: "error",
    reason: "Clients run a read-only tool without asking.",
    isAboutTool: true,
    since: 2,
  },
  destructiveUndeclared: {
    id: "destructive-undeclared",
    severity: "warning",
    reason: "Clients ask less, or not at all, for a tool that only adds.",
    isAboutTool: true,
    since: 2,
  },
  guardMissing: {
    id: "guard-missing",
    severity: "warning",
    reason: "One tool without its siblings' guard is a way around it.",
    isAboutTool: true,
    since: 2,
  },
} as const satisfies Record<string, Rule>;

export const checkEffects: ProjectCheck = (inventory) =>
  inventory.tools.flatMap((tool) => checkFlags(inventory, tool));

function checkFlags(inventory: Inventory, tool: Tool): Finding[] {
  if (!tool.isReadOnly && tool.isDestructive !== false) return [];
  const first = (kind: Effect["kind"]): Effect | undefined =>
    effectsOf(inventory, tool).find((each) => each.kind === kind);
  const effect = first("deletes") ?? (tool.isReadOnly && first("writes"));
  if (!effect) return [];
  const does = `${effect.kind} at ${addressOfLine(effect)}: ${chainOf(effect)}.`;
  return [
    tool.isReadOnly
      ? report(EFFECT_RULES.readOnlyWrites, {
          ...spanOfField(tool.source, "isReadOnly"),
          tool: labelOf(tool),
          message: `It is marked read-only, but ${does}`,
          fix: `Mark it as ${effect.kind === "deletes" ? "destructive" : "not read-only"}, or move that call to a tool of its own.`,
        })
      : report(EFFECT_RULES.destructiveUndeclared, {
          ...spanOfField(tool.source, "isDestructive"),
          tool: labelOf(tool),
          message: `It is marked as not destructive, but ${does}`,
          fix: "Mark it as destructive, or move that call to a tool of its own.",
        }),
  ];
}
