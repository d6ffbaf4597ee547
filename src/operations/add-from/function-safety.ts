import type { Identity } from "../../importers/flags/identity.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { addressOfLine } from "../../model/contract.js";
import { chainOf, type Effect, type Walk } from "../../model/effects.js";
import {
  type InferredSafety,
  inferSafety,
  safetyOf,
} from "../../model/safety.js";
import type { Project } from "../../project/project.js";
import type { Signature } from "../../typescript/checker/signature.js";
import { handlersIn } from "../../typescript/effects/functions.js";
import { Summaries } from "../../typescript/effects/summaries.js";
import { nodeAt } from "../../typescript/modules/sources.js";
import { evaluatorOf } from "../../typescript/values/evaluator.js";

const WORST_FIRST: Effect["kind"][] = ["deletes", "writes", "executes"];

/** The flags that the tool's name implies, made more cautious by the function's name and code, and never less. */
export function safetyOfFunction(
  project: Project,
  { call, declaration }: Signature,
  { verb }: Identity,
  { readOnly, destructive }: AddOptions,
): { inferred: InferredSafety; notes: string[] } {
  const { name } = call.callee;
  const named = safetyOf(verb);
  const { effects, gap } = walkFrom(project, declaration);
  const [effect] = WORST_FIRST.flatMap((kind) =>
    effects.filter((each) => each.kind === kind),
  );
  const own = inferSafety(name);
  const seen =
    effect &&
    `${name} ${effect.kind === "executes" ? "runs a program" : effect.kind}, at ${addressOfLine(effect)} (${chainOf(effect)})`;
  const byName = `the function is called ${name}`;
  const deletes =
    effect?.kind === "deletes" ? seen : own.isDestructive ? byName : undefined;
  const writes =
    seen ?? (own.isDestructive === false && !own.isReadOnly ? byName : deletes);

  const reason = named.isDestructive
    ? undefined
    : (deletes ?? (named.isReadOnly ? writes : undefined));
  if (reason === undefined)
    return {
      inferred: named,
      notes:
        named.isReadOnly && gap && readOnly === undefined
          ? [
              `It is read-only by its name alone: not all of ${name}'s code could be followed.`,
            ]
          : [],
    };
  const isOverruled = readOnly || (deletes && destructive === false);
  return {
    inferred: {
      isReadOnly: false,
      isDestructive: deletes && !readOnly ? true : null,
      isConcurrencySafe: false,
      reason,
    },
    notes: [
      isOverruled
        ? `It is ${readOnly ? "read-only" : "not destructive"}, as you said, yet ${reason}.`
        : `It is ${deletes ? "destructive" : "not read-only"}, since ${reason}.`,
    ],
  };
}

function walkFrom(
  project: Project,
  declaration: Signature["declaration"],
): Walk {
  const evaluator = evaluatorOf(project);
  return new Summaries(project).walk(
    declaration
      ? handlersIn(evaluator, evaluator.evaluate(nodeAt(project, declaration)))
      : [],
  );
}
