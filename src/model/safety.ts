import { words } from "./name.js";
import { asVerb, type Verb } from "./verbs.js";

export interface SafetyFlags {
  isReadOnly: boolean;
  /** `null` when nobody decided. */
  isDestructive: boolean | null;
  isConcurrencySafe: boolean;
}

export interface InferredSafety extends SafetyFlags {
  reason: string;
}

/**
 * Guesses a tool's safety flags from the main verb of its name. In doubt, the
 * tool writes.
 *
 * @example inferSafety("stock_get_price").isReadOnly // true
 */
export function inferSafety(name: string): InferredSafety {
  return safetyOf(mainVerb(words(name)));
}

export function safetyOf(verb: Verb | undefined): InferredSafety {
  const writes = { isReadOnly: false, isConcurrencySafe: false };
  switch (verb?.effect) {
    case "reads":
      return {
        isReadOnly: true,
        isDestructive: false,
        isConcurrencySafe: true,
        reason: `"${verb.word}" only reads`,
      };
    case "adds":
      return {
        ...writes,
        isDestructive: false,
        reason: `"${verb.word}" only adds`,
      };
    case "destroys":
      return {
        ...writes,
        isDestructive: true,
        reason: `"${verb.word}" destroys data`,
      };
    case "changes":
      return {
        ...writes,
        isDestructive: null,
        reason: `"${verb.word}" may change data`,
      };
    case undefined:
      return {
        ...writes,
        isDestructive: null,
        reason: "no known verb says that it only reads",
      };
  }
}

export type SafetyClass = "read-only" | "writing" | "destructive";

/** By its declared flags; where it declares none, by its name. */
export function safetyClassOf(tool: {
  name?: string | undefined;
  isReadOnly?: boolean | undefined;
  isDestructive?: boolean | null | undefined;
}): SafetyClass {
  const inferred = inferSafety(tool.name ?? "");
  if (tool.isDestructive) return "destructive";
  if (tool.isReadOnly ?? inferred.isReadOnly) return "read-only";
  return tool.isDestructive === undefined && inferred.isDestructive
    ? "destructive"
    : "writing";
}

const CAUTION = ["reads", "adds", "changes", "destroys"];
const CONJUNCTIONS = new Set(["and", "or", "then"]);
// Nouns after "get" (`get_update`), but verbs after a noun (`list_update_item`).
const EDITING = new Set(["update", "edit", "set", "write", "drop", "move"]);

/**
 * The verb that decides what a name does: its first, unless a more dangerous
 * one follows. Only the first `within` words may hold that first verb.
 */
export function mainVerb(
  all: readonly string[],
  within = all.length,
): Verb | undefined {
  // "pull request" and "merge request" are nouns.
  const verbs = all.map((word, index) =>
    /^requests?$/.test(all[index + 1] ?? "") && /^(pull|merge)$/.test(word)
      ? undefined
      : asVerb(word),
  );
  let at = verbs.findIndex((verb) => verb !== undefined);
  if (at < 0) return within >= all.length ? reportNoun(all) : undefined;
  // In `build_get_logs` and `workflow_run_get`, what precedes "get" is a noun.
  if (verbs[at]?.isAlsoNoun && all[at + 1] === "get") at += 1;
  const first = verbs[at];
  if (!first || at >= within) return undefined;
  if (first.effect === "reads" && followsUnknownVerb(all, at)) return undefined;

  let main = first;
  for (const [index, word] of all.entries()) {
    if (index <= at) continue;
    const isJoined = CONJUNCTIONS.has(all[index - 1] ?? "");
    // Straight after "get_and" comes a verb, whether we know it or not.
    const verb =
      verbs[index] ??
      (isJoined && index === at + 2 ? unknown(word) : undefined);
    if (!verb) continue;
    const followsNoun =
      first.isAlsoNoun &&
      EDITING.has(word) &&
      (index === at + 1 || index === all.length - 1);
    if (verb.isAlsoNoun && !isJoined && !followsNoun) continue;
    // In `get_delete_status` it may be no verb at all: be careful, claim nothing.
    const later = isJoined || first.isAlsoNoun ? verb : doubtful(verb);
    if (CAUTION.indexOf(later.effect) > CAUTION.indexOf(main.effect))
      main = later;
  }
  return main;
}

const REPORT =
  /^(info|details|stats|statistics|metrics|overview|summary|logs?|history|definitions|docs|help)$/;

/** With no verb at all, `user_info` and `git_status` name a thing to look at. */
function reportNoun(all: readonly string[]): Verb | undefined {
  const at = all.length - 1;
  const word = all[at] ?? "";
  const isReport = REPORT.test(word) || (word === "status" && at === 1);
  return isReport && !followsUnknownVerb(all, at)
    ? { word, effect: "reads", isAlsoNoun: true }
    : undefined;
}

/** As in `stock_and_get`, or `mail_deduplicate_list`, where "list" is a noun. */
function followsUnknownVerb(all: readonly string[], at: number): boolean {
  if (CONJUNCTIONS.has(all[at - 1] ?? "")) return true;
  const mayBeNoun = asVerb(all[at] ?? "")?.isAlsoNoun ?? true;
  const isService = at === 1 && all.length > 2;
  const looksLikeVerb = /^re(?!source$)\w{5,}e$|\w{3}(i[sz]e|ify|ate)$/;
  return (
    mayBeNoun &&
    !isService &&
    all.slice(at > 1 ? 1 : 0, at).some((word) => looksLikeVerb.test(word))
  );
}

function unknown(word: string): Verb {
  return { word, effect: "changes", isAlsoNoun: false };
}

function doubtful(verb: Verb): Verb {
  return verb.effect === "reads" ? verb : { ...verb, effect: "changes" };
}

const LASTING =
  /\b((cannot|can ?not|can['’]t|not) be (undone|reversed|reverted|recovered|restored)|(irreversibl|permanently|irrevocabl|unrecoverabl|is permanent)\w*|no undo|for good)\b/i;

/** The sentence, if any, in which a description warns that a call is final. */
export function warningIn(description: string): string | undefined {
  return description
    .split(/(?<=[.!?])\s+|\n/)
    .find(
      (sentence) =>
        LASTING.test(sentence) &&
        !/\b(not|never|n['’]t) (be )?(permanent|irreversibl)/i.test(sentence),
    );
}
