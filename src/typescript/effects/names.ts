import type { Effect } from "../../model/effects.js";
import { words } from "../../model/name.js";
import { remembered } from "../../util/collections.js";
import {
  ANSWERS,
  BEGINS,
  BOOKKEEPING,
  ENDS,
  IN_MEMORY,
  INCIDENTAL,
  LOOSE_VERBS,
  OPERATIONS,
  PASSING,
  SETS_UP,
  type Signs,
} from "./known.js";

// The same few names come up in every handler.
const spokenForms = new Map<string, string>();

export function spoken(text: string): string {
  return remembered(spokenForms, text, () => words(text).join(" "));
}

/** The gravest kind of effect that one of the texts shows, with the part that shows it. */
export function matching(
  signs: Signs,
  texts: readonly string[],
): { kind: Effect["kind"]; detail: string | undefined } | undefined {
  for (const kind of ["deletes", "writes", "executes"] as const) {
    const found = texts.map((text) => signs[kind]?.exec(text)).find(Boolean);
    if (found) return { kind, detail: found[1]?.replace(/\s+/g, " ") };
  }
  return undefined;
}

/** Whether a path or a table, by its words, is one that the server keeps for itself. */
export function isKeptForItself(text: string): boolean {
  const said = spoken(text);
  return INCIDENTAL.test(said) || BOOKKEEPING.test(said);
}

/** Whether a call, by the names in `a.b.c()`, is one of logging, caching or setting up. */
export function isIncidental(names: readonly string[]): boolean {
  // `withAuth`, `saveWithLock` and `cachedFetch` do the tool's own work.
  const last = spoken(names.at(-1) ?? "").replace(/\b(with|and)\b.*/, "");
  if (/\b(fetch|request)$/.test(last) && !/^(log|track)\b/.test(last))
    return false;
  const all = [...names.slice(0, -1).map(spoken), last.replace(/\blogs\b/, "")];
  return (
    SETS_UP.test(last) ||
    all.some((each) => INCIDENTAL.test(each)) ||
    (all.some((each) => BOOKKEEPING.test(each)) && !/^delete\b/.test(last))
  );
}

/** What a call of `owner.method()` says that it does, as `createIssue` and `issues.delete` do. */
export function operationNamed(
  names: readonly string[],
  isOwnerKnown = false,
): Effect["kind"] | undefined {
  const method = spoken(names.at(-1) ?? "");
  const kind = matching(OPERATIONS, [method])?.kind;
  if (!kind) return undefined;
  const noun = method.includes(" ") ? method : spoken(names.at(-2) ?? "");
  if (IN_MEMORY.test(noun)) return undefined;
  if (!LOOSE_VERBS.test(method)) return kind;
  // A message may be one to a model, and a bare `send` is any transport's.
  const isDoubtful = isOwnerKnown
    ? method === "send" && !/(mail|message)s?$/.test(noun)
    : /\b(messages?|this)$|^$/.test(noun) ||
      (method.startsWith("send") && !/mails?$/.test(noun));
  return isDoubtful || ANSWERS.test(noun) || PASSING.test(noun)
    ? undefined
    : kind;
}

/** Whether a call ends a session, a job or the like that one of the earlier calls began. */
export function isTidyingUp(
  names: readonly string[],
  earlier: readonly { names: string[] }[],
): boolean {
  const nounAfter = (
    verbs: RegExp,
    along: readonly string[],
  ): string | undefined => {
    const method = spoken(along.at(-1) ?? "");
    return verbs.test(method)
      ? method.replace(verbs, "").trim() || spoken(along.at(-2) ?? "")
      : undefined;
  };
  const noun = nounAfter(ENDS, names);
  return (
    noun !== undefined &&
    (PASSING.test(noun) || ANSWERS.test(noun)) &&
    earlier.some((each) => nounAfter(BEGINS, each.names) === noun)
  );
}
