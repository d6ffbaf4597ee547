import type { AddOptions } from "../../importers/flags/options.js";
import {
  type InferredSafety,
  type SafetyFlags,
  warningIn,
} from "../../model/safety.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { quote } from "../../util/text.js";
import { askChoice } from "./ask.js";
import { without } from "./question.js";

const CLASSES = {
  reads: {
    label: "Read-only",
    hint: "changes nothing; runs in parallel",
    flags: { readOnly: true },
  },
  writes: {
    label: "Writes, but loses nothing",
    hint: "one call at a time",
    flags: { readOnly: false, destructive: false },
  },
  destroys: {
    label: "Destructive",
    hint: "deletes or overwrites; needs approval",
    flags: { destructive: true },
  },
  undeclared: {
    label: "Writes; decide later",
    hint: "destructive stays undeclared",
    flags: {},
  },
} satisfies Record<string, { label: string; hint: string; flags: AddOptions }>;

type Choice = keyof typeof CLASSES;

function choiceOf({ isReadOnly, isDestructive }: SafetyFlags): Choice {
  if (isReadOnly) return "reads";
  if (isDestructive === null) return "undeclared";
  return isDestructive ? "destroys" : "writes";
}

export function safetyLabel(flags: SafetyFlags): string {
  return CLASSES[choiceOf(flags)].label;
}

/** What the name and the description suggest, why, and the flags that it needs. */
export function suggestedSafety(
  inferred: InferredSafety,
  description: string,
): {
  choice: Choice;
  reason: string;
  flags: AddOptions;
} {
  const warning =
    inferred.isReadOnly || inferred.isDestructive
      ? undefined
      : warningIn(description);
  return warning
    ? {
        choice: "destroys",
        reason: `the description says ${quote(warning)}`,
        flags: CLASSES.destroys.flags,
      }
    : {
        choice: choiceOf(inferred),
        reason: `inferred: ${inferred.reason}`,
        flags: {},
      };
}

/** Only a change from the suggestion is kept, so that a new name is judged anew. */
export async function askSafety(
  inferred: InferredSafety,
  now: ToolSpec,
): Promise<AddOptions> {
  const { choice, reason } = suggestedSafety(inferred, now.description);
  const offered = (Object.keys(CLASSES) as Choice[]).filter(
    (value) =>
      (value !== "reads" || !inferred.isDestructive) &&
      (value !== "undeclared" || choice === value),
  );
  const answer = await askChoice(
    `Safety (${reason})`,
    offered.map((value) => ({ value, ...CLASSES[value] })),
    offered.includes(choiceOf(now)) ? choiceOf(now) : "writes",
  );
  return {
    ...without("readOnly", "destructive"),
    ...(answer !== choice && CLASSES[answer].flags),
  };
}
