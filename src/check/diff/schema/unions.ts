import { entriesOf, type Schema } from "../../../model/schema-nodes.js";
import { isRecord } from "../../../util/json.js";
import {
  type Compare,
  type Difference,
  hashesOf,
  hasReference,
  isConstraint,
  listed,
  listOf,
  recordOf,
  shown,
} from "./difference.js";
import { typesOf, valuesOf } from "./keywords.js";

/** Of the options that an earlier one may have become, the least harmful is taken. */
const HARM: Record<Difference["effect"], number> = {
  wording: 1,
  adds: 2,
  widens: 2,
  unknown: 1e3,
  narrows: 1e5,
  removes: 1e5,
  differs: 1e5,
};

/** The differences under `anyOf`, `oneOf` or `allOf`. */
export function compareCombined(
  keyword: string,
  before: unknown,
  after: unknown,
  path: string,
  compare: Compare,
): Difference[] {
  if (!after)
    return before
      ? [{ effect: "widens", path, text: `${keyword} removed` }]
      : [];
  if (!before) return [{ effect: "narrows", path, text: `${keyword} added` }];
  const [was, is] = [listOf(before), listOf(after)];
  if (keyword === "anyOf") return compareUnions(was, is, path, compare);
  const found = Array.from(
    { length: Math.max(was.length, is.length) },
    (_, at) => compare(was[at], is[at], path),
  ).flat();
  const isPlain =
    keyword === "allOf" ||
    (was.length === is.length &&
      found.every(({ effect }) => effect === "wording"));
  // A value must fit exactly one, so even a wider option may refuse it.
  return isPlain
    ? found
    : [
        ...compareUnions(was, is, path, compare),
        {
          effect: "unknown",
          path,
          text: "oneOf changed, and a value may now fit two options",
        },
      ];
}

/** Each earlier option must be covered by one of the later. */
export function compareUnions(
  before: unknown[],
  after: unknown[],
  path: string,
  compare: Compare,
): Difference[] {
  const [was, is] = [before.flatMap(optionsOf), after.flatMap(optionsOf)];
  // Spares a long enum from a comparison of every pair.
  const byText = new Map(is.map((each) => [JSON.stringify(each), each]));
  const harm = (found: Difference[]): number =>
    found.reduce((sum, { effect }) => sum + HARM[effect], 0);
  const taken = new Set<unknown>();
  const lost: unknown[] = [];
  const kept = was.flatMap((option): Difference[] => {
    const same = !hasReference(option) && byText.get(JSON.stringify(option));
    const [best] = (same ? [same] : is)
      .map((other) => ({ other, found: compare(option, other, path) }))
      .filter(({ found }) => !found.some(({ effect }) => effect === "differs"))
      .sort((x, y) => harm(x.found) - harm(y.found));
    taken.add(best?.other);
    if (!best) lost.push(option);
    return best?.found ?? [];
  });
  const said = (
    effect: Difference["effect"],
    verb: string,
    options: unknown[],
  ): Difference[] =>
    options.length > 0
      ? [{ effect, path, text: `${verb} ${listed(options.map(labelOf))}` }]
      : [];
  return [
    ...kept,
    ...said("narrows", "can no longer be", lost),
    ...said(
      "widens",
      "can now be",
      is.filter((option) => !taken.has(option)),
    ),
  ];
}

export function isBareUnion(schema: Schema): boolean {
  return (
    Array.isArray(schema.anyOf) &&
    Object.keys(schema).filter(isConstraint).length === 1
  );
}

/** A schema as options that each have one type or one value. */
function optionsOf(given: unknown): unknown[] {
  if (!isRecord(given)) return [given];
  const { enum: values, ...rest } = given;
  if (isBareUnion(given) && Object.keys(hashesOf(given)).length === 0)
    return listOf(given.anyOf).flatMap(optionsOf);
  if (Array.isArray(values) && !("const" in given))
    return values.map((value: unknown) => ({ ...rest, const: value }));
  return Array.isArray(given.type)
    ? given.type.map((type: unknown) => ({ ...given, type }))
    : [given];
}

/** An option by its values, or else by its type and the property that tells it from the others. */
function labelOf(option: unknown): string {
  const schema = recordOf(option);
  const [tag = ""] = entriesOf(schema.properties).flatMap(([key, each]) => {
    const values = valuesOf(each);
    return values?.length === 1 ? ` with ${key} ${shown(values[0])}` : [];
  });
  return (
    valuesOf(schema)?.map(shown).join(" or ") ??
    `${typesOf(schema)?.join(" or ") ?? "any value"}${tag}`
  );
}
