import { identify } from "../../importers/flags/identity.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { type SafetyFlags, safetyOf, warningIn } from "../../model/safety.js";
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
export function suggestedSafety(answers: AddOptions): {
  choice: Choice;
  reason: string;
  flags: AddOptions;
} {
  const inferred = safetyOf(identify(answers).verb);
  const warning =
    inferred.isReadOnly || inferred.isDestructive
      ? undefined
      : warningIn(answers.description ?? "");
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
  answers: AddOptions,
  now: SafetyFlags,
): Promise<AddOptions> {
  const { choice, reason } = suggestedSafety(answers);
  const destroys = safetyOf(identify(answers).verb).isDestructive;
  const offered = (Object.keys(CLASSES) as Choice[]).filter(
    (value) =>
      (value !== "reads" || !destroys) &&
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
