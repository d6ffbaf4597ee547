import {
  effectsOf,
  gatesOf,
  guardsOf,
  handlersOf,
} from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import {
  addressOfLine,
  isUnknown,
  labelOf,
  type ProjectTool,
  spanOfField,
} from "../../model/contract.js";
import { chainOf, type Effect } from "../../model/effects.js";
import type { Finding } from "../../model/finding.js";
import { words } from "../../model/name.js";
import { mainVerb, safetyClassOf } from "../../model/safety.js";
import { append } from "../../util/collections.js";
import { quote } from "../../util/text.js";
import type { ProjectCheck } from "../repair.js";
import { report, type Rule } from "../rule.js";

const MIN_SIBLINGS = 3;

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

export const checkEffects: ProjectCheck = (inventory) => [
  ...inventory.tools.flatMap((tool) => checkFlags(inventory, tool)),
  ...classesOf(inventory).flatMap((tools) => checkGuards(inventory, tools)),
];

function checkFlags(inventory: Inventory, tool: ProjectTool): Finding[] {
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

/** The tools that write, in groups of one form and safety class. */
function classesOf(inventory: Inventory): ProjectTool[][] {
  const classes = new Map<string, ProjectTool[]>();
  for (const tool of inventory.tools) {
    const safety = safetyClassOf(tool);
    if (safety !== "read-only")
      append(classes, `${tool.form} ${tool.framework} ${safety}`, tool);
  }
  return [...classes.values()]
    .filter(({ length }) => length > MIN_SIBLINGS)
    .map((tools) =>
      tools.filter(
        (tool) =>
          handlersOf(inventory, tool).length > 0 &&
          inventory.isRegistered(tool) !== false &&
          isKnownToWrite(inventory, tool),
      ),
    )
    .filter(({ length }) => length > MIN_SIBLINGS);
}

function checkGuards(inventory: Inventory, tools: ProjectTool[]): Finding[] {
  const holders = new Map<string, ProjectTool[]>();
  const direct = new Set<string>();
  for (const tool of tools) {
    const labels = [
      ...guardsOf(inventory, tool),
      ...gatesOf(inventory, tool).map((name) => ({
        kind: "gate",
        name,
        isDirect: true,
      })),
    ].map(({ kind, name, isDirect }) => {
      const label = `${kind} ${quote(name)}`;
      if (isDirect) direct.add(label);
      return label;
    });
    for (const label of new Set(labels)) append(holders, label, tool);
  }

  const lacking = new Map<ProjectTool, string[]>();
  for (const [guard, have] of holders) {
    if (have.length !== tools.length - 1 || !direct.has(guard)) continue;
    const tool = tools.find((each, index) => each !== have[index]);
    // A tool that is not surely offered may be behind the same gate, further up.
    if (tool && (!guard.startsWith("gate") || inventory.isRegistered(tool)))
      append(lacking, tool, guard);
  }
  return [...lacking].map(([tool, [guard]]) =>
    report(EFFECT_RULES.guardMissing, {
      ...spanOfField(tool.source, "name"),
      tool: labelOf(tool),
      message: `It lacks the ${guard} that the ${tools.length - 1} other ${safetyClassOf(tool)} tools have.`,
      fix: `Guard it as ${labelOf(tools.find((each) => each !== tool) ?? tool)} is guarded.`,
    }),
  );
}

/** A name that has no known verb says nothing either way. */
function isKnownToWrite(inventory: Inventory, tool: ProjectTool): boolean {
  if (isUnknown(tool, "isReadOnly")) return false;
  return (
    tool.isReadOnly === false ||
    tool.isDestructive === true ||
    mainVerb(words(labelOf(tool))) !== undefined ||
    effectsOf(inventory, tool).some(({ kind }) => kind !== "executes")
  );
}
