import type { Change, ToolSnapshot } from "../../model/change.js";
import { chainOf, type Effect, type Guard } from "../../model/effects.js";
import { quote, someOf } from "../../util/text.js";

/** Each lesser flag, and what a client takes it for when it is not declared. */
const HINTS = [
  ["isConcurrencySafe", false],
  ["idempotentHint", false],
  ["openWorldHint", true],
] as const;

/** A tool's safety in a word. */
function safetyOf({ isReadOnly, isDestructive }: ToolSnapshot): string {
  if (isReadOnly)
    return isDestructive ? "read-only and destructive" : "read-only";
  if (isDestructive === undefined) return "undeclared";
  return isDestructive ? "destructive" : "non-destructive";
}

/** A tool that the model was not offered before. */
export function ofNewTool(tool: ToolSnapshot, what = "new tool"): Change {
  const safety = safetyOf(tool);
  const said = (kind: Change["kind"], text: string): Change => ({
    kind,
    rule: "tool-added",
    message: `${what}, ${text}`,
  });
  if (safety === "undeclared")
    return said(
      "escalation",
      "isReadOnly" in tool.hashes || "isDestructive" in tool.hashes
        ? "with flags that only running would show"
        : "not declared read-only or non-destructive",
    );
  if (tool.isDestructive) return said("escalation", safety);
  const denied = tool.effects.find(
    ({ kind }) => kind === "deletes" || (tool.isReadOnly && kind === "writes"),
  );
  return denied
    ? said("escalation", `${safety}, but ${denied.kind}: ${chainOf(denied)}`)
    : said("info", safety);
}

/** What a tool now says that it may do, is seen to do, and is kept from doing. */
export function comparePower(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const hidden: Change = {
    kind: "unknown",
    rule: "unknown-changed",
    message: "its handler changed, and cannot be followed to its end",
  };
  return [
    ...ofFlags(a, b),
    ...ofEffects(a, b),
    ...ofLostWork(a, b),
    ...ofGuards(a, b),
    ...ofOtherChecks(a, b),
    ...(a.handler === b.handler ? [] : [hidden]),
  ];
}

function ofFlags(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const isSure = (flag: string): boolean => a.hashes[flag] === b.hashes[flag];
  const said = (flag: string, message: string): Change => ({
    kind: "escalation",
    rule: "flag-changed",
    message,
    at: b.places[flag],
  });
  // One flag may be plain while the other is in doubt.
  const changed = (["isReadOnly", "isDestructive"] as const).find(
    (flag) => isSure(flag) && a[flag] !== b[flag],
  );
  return [
    ...(changed && safetyOf(a) !== safetyOf(b)
      ? [said(changed, `${safetyOf(a)} → ${safetyOf(b)}`)]
      : []),
    ...HINTS.filter(
      ([hint, usual]) =>
        isSure(hint) && (a[hint] ?? usual) !== (b[hint] ?? usual),
    ).map(([hint]) =>
      said(
        hint,
        `${hint} ${a[hint] ?? "undeclared"} → ${b[hint] ?? "undeclared"}`,
      ),
    ),
  ];
}

/** A refactor moves an effect, renames the way to it, and may copy it. It does not add both a place and a call. */
function ofEffects(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  return [...new Set(b.effects.map(({ kind }) => kind))].flatMap(
    (kind): Change[] => {
      const [was = [], is = []] = [a, b].map(({ effects }) =>
        effects.filter((each) => each.kind === kind),
      );
      const newBy = (keyOf: (effect: Effect) => unknown): Effect | undefined =>
        is.find((each) => !was.map(keyOf).includes(keyOf(each)));
      const newCall = newBy(({ via }) => via.at(-1));
      const hasMore = is.length > was.length;
      const effect = newCall ?? (hasMore && (newBy(chainOf) ?? is.at(-1)));
      if (!effect) return [];
      // It may have been in a handler that was not found. A POST counts only by the names around it, which a refactor changes.
      const mayBeOld =
        a.gap === "handler-not-found" ||
        (!a.isReadOnly && /\bpost\b/i.test(effect.via.at(-1) ?? ""));
      const how = hasMore ? "in one more place" : "in another way";
      return [
        {
          kind: newCall && hasMore && !mayBeOld ? "escalation" : "unknown",
          rule: "effect-added",
          message: `${was.length > 0 ? `${kind} ${how}` : `now ${kind}`}: ${chainOf(effect)}`,
          at: effect,
        },
      ];
    },
  );
}

/** A tool that still says that it writes, and is seen to do nothing, may have lost its handler. */
function ofLostWork(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const [effect] = a.effects;
  if (!effect || b.effects.length > 0 || b.isReadOnly || b.gap) return [];
  return [
    {
      kind: "unknown",
      rule: "effect-removed",
      message: `no longer seen to reach ${chainOf(effect)}; see whether it still has its handler`,
    },
  ];
}

function ofGuards(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  // A function is a guard for each of its conditions, and is named once.
  const lacking = (all: Guard[], others: Guard[]): Guard[] => {
    const known = new Set(others.map(({ fingerprint }) => fingerprint));
    const rest = all.filter(({ fingerprint }) => !known.has(fingerprint));
    return [...new Map(rest.map((each) => [each.name, each])).values()];
  };
  const [lost, gained] = [
    lacking(a.guards, b.guards),
    lacking(b.guards, a.guards),
  ];
  return [
    ...lost.map(({ kind, name }): Change => {
      const changed = [...gained, ...b.guards].find(
        (each) => each.name === name,
      );
      // It may be in a handler that was not found, or have left with one of several registrations.
      const mayBeHidden =
        (kind === "check" && b.gap === "handler-not-found") ||
        (!changed && b.offers < a.offers);
      return {
        kind: mayBeHidden ? "unknown" : "escalation",
        rule: changed ? "guard-changed" : "guard-removed",
        message: `${kind} ${quote(name)} ${changed ? "changed" : mayBeHidden ? "is no longer seen" : "removed"}`,
        at: changed?.span,
      };
    }),
    ...gained
      .filter(({ name }) => !lost.some((each) => each.name === name))
      .map(({ kind, name, span }): Change => ({
        kind: "info",
        rule: "guard-added",
        message: `${kind} ${quote(name)} ${a.guards.some((each) => each.name === name) ? "has one more condition" : "added"}`,
        at: span,
      })),
  ];
}

/** A guard may be in any words. A refactor rewords and moves checks, and leaves as many. */
function ofOtherChecks(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const gained = Math.max(0, b.guards.length - a.guards.length);
  if (b.otherChecks.length + gained >= a.otherChecks.length) return [];
  const lost = a.otherChecks.filter((test) => !b.otherChecks.includes(test));
  const tests = new Set(lost.length > 0 ? lost : a.otherChecks);
  return [
    {
      kind: "unknown",
      rule: "check-removed",
      message: `fails in fewer cases; see whether it needs ${someOf(
        [...tests].map((test) => quote(test)),
        3,
      )}`,
    },
  ];
}
