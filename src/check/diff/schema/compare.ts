import { isDeepStrictEqual as isEqual } from "node:util";
import { CHECKS } from "../../../model/contract.js";
import {
  type Schema,
  subschemasOf,
  targetOf,
} from "../../../model/schema-nodes.js";
import {
  type Compare,
  type Difference,
  doubtsOf,
  hashesOf,
  hasReference,
  isConstraint,
  isWording,
  listOf,
  recordOf,
  rewording,
  shown,
  UNSHOWN,
} from "./difference.js";
import { compareKeywords, KEYWORDS } from "./keywords.js";
import { compareItems, compareProperties } from "./members.js";
import { compareCombined, compareUnions, isBareUnion } from "./unions.js";

const COMBINED = ["anyOf", "oneOf", "allOf"];
const MEMBERS =
  /^(properties|required|additionalProperties|items|prefixItems)$/;
// What these mean depends on the keywords beside them.
const DEPENDENT = /^(unevaluated\w+|patternProperties|additionalItems)$/;
const MAX_HOPS = 10;

/** Every difference, at any depth. What cannot be shown to be a widening is never called one. */
export function compareSchemas(before: Schema, after: Schema): Difference[] {
  if (isEqual(before, after)) return [];
  // The pairs that references have led to on the way here, so that a cycle ends.
  const open: unknown[] = [];
  const compare: Compare = (was, is, path) => {
    if (isEqual(was, is) && !hasReference(was)) return [];
    const [a, b] = [followed(was, before), followed(is, after)];
    if (a === false)
      return [{ effect: "widens", path, text: "is now allowed" }];
    if (b === false)
      return [{ effect: "narrows", path, text: "is no longer allowed" }];
    if (open.some((pair) => isEqual(pair, [was, is]))) return [];
    const isReference = a !== was || b !== is;
    if (isReference) open.push([was, is]);
    const found = compareParts(recordOf(a), recordOf(b), path, compare);
    if (isReference) open.pop();
    return found;
  };
  const found = compare(before, after, "");
  return [
    ...new Map(found.map((each) => [JSON.stringify(each), each])).values(),
  ];
}

/** What a reference within the schema stands for. One with constraints beside it is left as it is. */
function followed(given: unknown, root: Schema, hops = 0): unknown {
  const { $ref, ...rest } = recordOf(given);
  const target = targetOf(root, $ref);
  return target && hops < MAX_HOPS && !Object.keys(rest).some(isConstraint)
    ? followed({ ...target, ...rest }, root, hops + 1)
    : given;
}

function compareParts(
  a: Schema,
  b: Schema,
  path: string,
  compare: Compare,
): Difference[] {
  const doubts = doubtsOf(a, b);
  const unknown = (text: string): Difference => ({
    effect: "unknown",
    path,
    text,
  });
  if (doubts.includes("")) return [unknown(UNSHOWN)];
  const doubted = (keyword: string): Difference =>
    unknown(
      keyword === CHECKS
        ? "has a check that changed, and JSON Schema cannot say how"
        : `${UNSHOWN} (${keyword})`,
    );
  // The values of an enum decide its type.
  const isSure = (key: string): boolean =>
    !doubts.includes(key) &&
    !(doubts.includes("enum") && /^(type|const)$/.test(key));
  const [was = {}, is = {}] = [a, b].map((each) =>
    Object.fromEntries(Object.entries(each).filter(([key]) => isSure(key))),
  );
  const keywords = Object.keys({ ...was, ...is });
  const wording = keywords
    .filter((key) => isWording(key) && !isEqual(a[key], b[key]))
    .map((key): Difference => ({
      effect: "wording",
      path,
      text:
        key === "default"
          ? `default ${shown(a[key])} → ${shown(b[key])}`
          : rewording(key, a[key], b[key]),
    }));

  // One side is a union and nothing more, so the other is a union of one.
  const union = was.anyOf ? a : b;
  if (!was.anyOf !== !is.anyOf && isBareUnion(union)) {
    const [from = [], to = []] = [a, b].map((each) =>
      each === union ? listOf(each.anyOf) : [each],
    );
    return [
      ...compareUnions(from, to, path, compare).filter(
        (each) => each.path !== path || each.effect !== "wording",
      ),
      ...doubts.filter((key) => key in hashesOf(union)).map(doubted),
      ...wording,
    ];
  }

  const own = compareKeywords(was, is).map((each) => ({ ...each, path }));
  const [first] = own;
  // Of a value of another type, nothing else is worth saying.
  if (first?.effect === "differs" && first.text.startsWith("type"))
    return [first, ...wording];
  const others = keywords.filter(
    (key) =>
      isConstraint(key) &&
      !KEYWORDS.has(key) &&
      !MEMBERS.test(key) &&
      !COMBINED.includes(key) &&
      (!isEqual(a[key], b[key]) ||
        hasReference({ [key]: a[key] }) ||
        DEPENDENT.test(key)),
  );
  return [
    ...doubts.map(doubted),
    ...own,
    ...withOverlaps(a, path, [
      ...compareProperties(a, b, path, compare),
      ...compareItems(was, is, path, compare),
      ...COMBINED.flatMap((key) =>
        compareCombined(key, was[key], is[key], path, compare),
      ),
    ]),
    ...others.map((key) => unknown(`${key} may have changed in meaning`)),
    ...wording,
  ];
}

/** Where several parts judge one value, a property that is new to one of them may be one that callers already send. */
function withOverlaps(
  before: Schema,
  path: string,
  found: Difference[],
): Difference[] {
  if (isBareUnion(before) || !COMBINED.some((key) => key in before))
    return found;
  const declared = subschemasOf(before).map((each) => each.path);
  const isDeclared = (at: string): boolean =>
    hasReference(before) ||
    declared.includes(at.slice(path.length).replace(/^\./, ""));
  return found.map((each) =>
    each.effect === "adds" && isDeclared(each.path)
      ? { ...each, effect: "unknown", text: "is now judged by one more schema" }
      : each,
  );
}
