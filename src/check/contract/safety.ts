import { type Contract, isUnknown } from "../../model/contract.js";
import { words } from "../../model/name.js";
import { mainVerb, safetyClassOf } from "../../model/safety.js";
import { exactName, type Hit, type ToolRule } from "../tool-rule.js";

export const safetyDeclared: ToolRule = {
  id: "safety-declared",
  severity: "warning",
  reason:
    "Clients decide from these flags whether to ask the user before a call.",
  isAboutTool: true,
  inspect: () => (tool) => {
    const { isReadOnly, isDestructive } = tool;
    if (
      isReadOnly ||
      isDestructive !== undefined ||
      isUnknown(tool, "isReadOnly", "isDestructive")
    )
      return [];
    const destructive =
      "isDestructive (MCP: destructiveHint): true if it can delete or overwrite, else false.";
    return [
      isReadOnly === undefined
        ? {
            message: "It says neither that it only reads nor how it writes.",
            fix: `Set isReadOnly (MCP: readOnlyHint). If it writes, also set ${destructive}`,
          }
        : {
            at: "isReadOnly",
            message: "It writes, but does not say whether it is destructive.",
            fix: `Set ${destructive}`,
          },
    ];
  },
};

export const safetyConsistent: ToolRule = {
  id: "safety-consistent",
  severity: "error",
  reason: "A client may run a read-only tool without asking anyone.",
  isAboutTool: true,
  inspect: () => (tool) =>
    tool.isReadOnly === true && tool.isDestructive === true
      ? [
          {
            at: "isReadOnly",
            message: "It is marked both read-only and destructive.",
            fix: "Set one of the two flags to false.",
          },
        ]
      : [...contradictedName(tool), ...racingDelete(tool)],
};

// Whatever follows one of these, it does not only read.
const SURELY_WRITES =
  /^(create|insert|append|update|edit|modify|rename|replace|upsert|send|publish|submit)$/;

// A "write" or a "reset" may lose nothing; a "delete" does.
const SURELY_DESTROYS = /^(del(ete)?|destroy|drop|erase|purge|wipe|rm)$/;

// Too unsure to infer a flag from, so also no evidence against a declared one.
const OFTEN_READS =
  /^(query|check|download|export|generate|load|open|resolve)$/;

const OVERRIDE = { isOverride: true } as const;
const ADVICE = { severity: "warning", isAdvice: true } as const;

/** Two deletes at once, or a delete beside a write, can lose what either alone would keep. */
function racingDelete(tool: Contract): Hit[] {
  const destroys =
    !isUnknown(tool, "isReadOnly", "isDestructive") &&
    safetyClassOf({ ...tool, name: exactName(tool) }) === "destructive";
  if (!tool.isConcurrencySafe || !destroys) return [];
  return [
    {
      at: "isConcurrencySafe",
      since: 2,
      message:
        "It destroys data, but is marked concurrency-safe, so it may overtake an earlier write.",
      fix: "Set isConcurrencySafe to false.",
      ...OVERRIDE,
    },
  ];
}

function contradictedName(tool: Contract): Hit[] {
  const { isReadOnly, isDestructive } = tool;
  const all = words(exactName(tool) ?? "");
  const verb = mainVerb(all);
  if (!verb || verb.effect === "reads") return [];
  const destroys = verb.effect === "destroys";
  if (isReadOnly !== true) {
    if (!destroys || isDestructive !== false) return [];
    return [
      {
        at: "isDestructive",
        message: `It is marked as not destructive, but "${verb.word}" destroys data.`,
        fix: "Mark it as destructive, or rename it if nothing is lost.",
        ...(SURELY_DESTROYS.test(verb.word) ? OVERRIDE : ADVICE),
      },
    ];
  }

  const hit = {
    at: "isReadOnly",
    message: `It is marked read-only, but "${verb.word}" ${destroys ? "destroys" : "may change"} data.`,
    fix: `Mark it as ${destroys ? "destructive" : "writing"} and not read-only, or rename it if it only reads.`,
  };
  if (destroys) return [hit];
  const reads = (part: string[]): boolean => mainVerb(part)?.effect === "reads";
  const at = all.indexOf(verb.word);
  // In `get_create_options`, the verb only names what is read.
  if (SURELY_WRITES.test(verb.word) && !reads(all.slice(0, at)))
    return [{ ...hit, ...OVERRIDE }];
  // In `resend_list_emails`, it is the service's name.
  const isService = at === 0 && reads(all.slice(1, 2)) && reads(all.slice(1));
  return verb.effect === "changes" && (isService || OFTEN_READS.test(verb.word))
    ? []
    : [{ ...hit, ...ADVICE }];
}
