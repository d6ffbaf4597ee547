import { isDeepStrictEqual as isEqual } from "node:util";
import type { Change, ToolSnapshot } from "../../model/change.js";
import { quote, someOf } from "../../util/text.js";
import { comparePower, ofNewTool } from "./power.js";
import { compareSchemas } from "./schema/compare.js";
import {
  type Difference,
  doubtsIn,
  rewording,
  shown,
  UNSHOWN,
  withHashes,
} from "./schema/difference.js";

const TEXTS = ["description", "title", "prompt"] as const;

/** All that differs between two revisions of one tool. */
export function compareTool(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  return [
    ...ofRegistration(a, b),
    ...comparePower(a, b),
    ...ofSchema("inputSchema", a, b),
    ...ofSchema("outputSchema", a, b),
    ...ofFields(a, b),
  ];
}

function ofFields(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const changes: Change[] = [];
  const say = (
    kind: Change["kind"],
    rule: string,
    field: string,
    message: string,
  ): void => {
    changes.push({ kind, rule, message, at: b.places[field] });
  };
  const isShown = (field: string): boolean =>
    !(field in a.hashes || field in b.hashes);
  if (a.name !== b.name && isShown("name"))
    say("breaking", "tool-renamed", "name", `renamed to ${b.name}`);
  // Where a text has gaps on both sides, its own words are still to be compared.
  const reworded = TEXTS.filter(
    (field) => a[field] !== b[field] && field in a.hashes === field in b.hashes,
  );
  for (const field of reworded)
    say("info", "text-changed", field, rewording(field, a[field], b[field]));
  if (a.maxResultChars !== b.maxResultChars && isShown("maxResultChars"))
    say(
      "info",
      "cap-changed",
      "maxResultChars",
      `maxResultChars ${shown(a.maxResultChars)} → ${shown(b.maxResultChars)}`,
    );

  const doubts = doubtsIn(a.hashes, b.hashes).filter(
    (path) =>
      !/^(in|out)putSchema/.test(path) &&
      !reworded.some((field) => field === path),
  );
  const [first] = doubts;
  if (first)
    say("unknown", "unknown-changed", first, `${doubts.join(", ")} ${UNSHOWN}`);
  const guards = [...a.guards, ...b.guards].map(({ name }) => name);
  const own = doubtsIn(a.ownFields, b.ownFields)
    .filter((key) => !guards.includes(key))
    .map((key) => {
      const [had, has] = [a, b].map((each) =>
        Object.hasOwn(each.ownFields, key),
      );
      return `${quote(key)} ${had ? (has ? "changed" : "removed") : "added"}`;
    });
  if (own.length > 0)
    say(
      "unknown",
      "unknown-changed",
      "name",
      `field ${own.join(", ")}; only running would show what that does`,
    );
  return changes;
}

function ofRegistration(a: ToolSnapshot, b: ToolSnapshot): Change[] {
  const said = (kind: Change["kind"], message: string): Change[] => [
    { kind, rule: "registration-changed", message },
  ];
  if (a.registered === b.registered) {
    if (a.registered !== false && b.offers < a.offers)
      return said(
        "unknown",
        "handed on in fewer places, so an agent or server may have lost it",
      );
    return a.conditions === b.conditions
      ? []
      : said("unknown", "the code that decides whether it is offered changed");
  }
  if (b.registered === false) return said("breaking", "no longer registered");
  if (a.registered === false) return [ofNewTool(b, "now registered")];
  if (b.registered === null)
    return said("unknown", "only running would now show whether it is offered");
  if (!a.conditions)
    return said("unknown", "always offered; before, only running would show");
  return said(
    b.isReadOnly ? "info" : "escalation",
    "no longer offered only under a condition",
  );
}

function ofSchema(
  field: "inputSchema" | "outputSchema",
  a: ToolSnapshot,
  b: ToolSnapshot,
): Change[] {
  if (isEqual([a[field], a.hashes], [b[field], b.hashes])) return [];
  const isInput = field === "inputSchema";
  const rule = isInput ? "input-changed" : "output-changed";
  if (!isInput && !a[field] !== !b[field])
    return [
      {
        kind: a[field] ? "breaking" : "info",
        rule,
        message: `output schema ${a[field] ? "removed" : "added"}`,
        at: b.places[field],
      },
    ];
  const [was = {}, is = {}] = [a, b].map(({ [field]: schema, hashes }) =>
    withHashes(
      // Arguments are always an object, whether or not the schema says so.
      { ...(isInput && !schema?.anyOf && { type: "object" }), ...schema },
      field,
      hashes,
    ),
  );
  // A caller is hurt by an input that takes less, and by an output that may give more.
  const harmless = ["wording", "adds", isInput ? "widens" : "narrows"];
  return gathered(compareSchemas(was, is)).map((difference) => {
    const { effect, path } = difference;
    const [key = ""] = path.split(/[.[]/);
    const kind = harmless.includes(effect) ? "info" : "breaking";
    return {
      kind: effect === "unknown" ? effect : kind,
      rule,
      message: worded(difference, isInput),
      at: b.places[`${field}.properties.${key}`] ?? b.places[field],
    };
  });
}

const MAX_UNSHOWN = 3;

/** One edit to a helper that builds schemas marks every part that it builds. */
function gathered(all: Difference[]): Difference[] {
  const unshown = all.filter(({ text }) => text.startsWith(UNSHOWN));
  if (unshown.length <= MAX_UNSHOWN) return all;
  const paths = someOf(
    unshown.map(({ path }) => quote(path)),
    MAX_UNSHOWN,
  );
  return [
    ...all.filter((each) => !unshown.includes(each)),
    { effect: "unknown", path: "", text: `${UNSHOWN}, at ${paths}` },
  ];
}

function worded({ effect, path, text }: Difference, isInput: boolean): string {
  if (path === "") return `${isInput ? "input" : "output"} ${text}`;
  if (!isInput) return `output field ${quote(path)} ${text}`;
  const subject = `parameter ${quote(path)}`;
  if (text !== "added") return `${subject} ${text}`;
  return effect === "unknown"
    ? `${subject} added, and only running would show whether it is required`
    : `${effect === "adds" ? "optional" : "required"} ${subject} added`;
}
