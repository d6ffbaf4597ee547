import { isDeepStrictEqual as isEqual } from "node:util";
import type { Schema } from "../../../model/schema-nodes.js";
import { type Difference, listed, shown } from "./difference.js";

type Verdict = Omit<Difference, "path">;

/** Each limit: its keywords, 1 if a higher one is stricter or else -1, and its value when absent. */
const LIMITS: [keywords: [string, string?], sign: number, absent: number][] = [
  [["minimum", "exclusiveMinimum"], 1, -Infinity],
  [["maximum", "exclusiveMaximum"], -1, Infinity],
  ...["Length", "Items", "Properties"].flatMap((what): typeof LIMITS => [
    [[`min${what}`], 1, 0],
    [[`max${what}`], -1, Infinity],
  ]),
];
const TESTS = ["pattern", "format", "multipleOf", "uniqueItems"];

/** The keywords that `compareKeywords` judges. None holds a schema. */
export const KEYWORDS = new Set([
  ...["type", "enum", "const", ...TESTS],
  ...LIMITS.flatMap(([keywords]) => keywords),
]);

export function valuesOf(schema: Schema): unknown[] | undefined {
  const values = Array.isArray(schema.enum) ? schema.enum : undefined;
  if (!("const" in schema)) return values;
  return (values ?? [schema.const]).filter((each) =>
    isEqual(each, schema.const),
  );
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

function covers(types: readonly string[] | undefined, type: string): boolean {
  return (
    !types ||
    types.includes(type) ||
    (type === "integer" && types.includes("number"))
  );
}

/** Nothing for any type. */
export function typesOf({ type }: Schema): string[] | undefined {
  return type === undefined ? undefined : [type].flat().map(String);
}

export function compareKeywords(a: Schema, b: Schema): Verdict[] {
  return [
    ...ofTypes(a, b),
    ...ofValues(a, b),
    ...ofLimits(a, b),
    ...ofTests(a, b),
  ];
}

function ofTypes(a: Schema, b: Schema): Verdict[] {
  const taken = (schema: Schema): string[] | undefined =>
    valuesOf(schema)
      ?.map(typeOf)
      .filter((each) => covers(typesOf(schema), each)) ?? typesOf(schema);
  const exceeds = (one: Schema, other: Schema): boolean =>
    taken(one)?.some((each) => !covers(typesOf(other), each)) ??
    typesOf(other) !== undefined;
  const [narrows, widens] = [exceeds(a, b), exceeds(b, a)];
  if (!narrows && !widens) return [];
  const [was, is] = [a, b].map((each) => typesOf(each)?.join(" or ") ?? "any");
  return [{ effect: effectOf(narrows, widens), text: `type ${was} → ${is}` }];
}

function effectOf(narrows: boolean, widens: boolean): Verdict["effect"] {
  return narrows && widens ? "differs" : narrows ? "narrows" : "widens";
}

function ofValues(a: Schema, b: Schema): Verdict[] {
  const [was, is] = [valuesOf(a), valuesOf(b)];
  const list = (values: unknown[]): string => listed(values.map(shown));
  if (!was)
    return is
      ? [{ effect: "narrows", text: `is now limited to ${list(is)}` }]
      : [];
  if (!is)
    return [{ effect: "widens", text: `is no longer limited to ${list(was)}` }];
  const less = (all: unknown[], others: unknown[]): unknown[] =>
    all.filter(
      (each) =>
        !others.includes(each) && !others.some((other) => isEqual(each, other)),
    );
  const [lost, gained] = [less(was, is), less(is, was)];
  if (lost.length > 0 && lost.length === was.length)
    return [{ effect: "differs", text: `value ${list(was)} → ${list(is)}` }];
  return [
    ...(lost.length > 0
      ? [{ effect: "narrows", text: `can no longer be ${list(lost)}` } as const]
      : []),
    ...(gained.length > 0
      ? [{ effect: "widens", text: `can now be ${list(gained)}` } as const]
      : []),
  ];
}

function ofLimits(a: Schema, b: Schema): Verdict[] {
  const isWhole = [a, b].every(
    (each) => typesOf(each)?.includes("number") === false,
  );
  return LIMITS.flatMap(
    ([[closed, open = closed], sign, absent]): Verdict[] => {
      if (isEqual([a[closed], a[open]], [b[closed], b[open]])) return [];
      /** The strictest bound, signed so that higher is stricter, and 1 if it is itself left out. */
      const limitOf = (schema: Schema): [number, number] => {
        const within = sign * Number(schema[closed] ?? absent);
        const beyond =
          open === closed ? -Infinity : sign * Number(schema[open] ?? absent);
        if (isWhole)
          return [Math.max(Math.ceil(within), Math.floor(beyond) + 1), 0];
        return [Math.max(within, beyond), Number(beyond >= within)];
      };
      const [[was, wasOpen], [is, isOpen]] = [limitOf(a), limitOf(b)];
      const step = was === is ? isOpen - wasOpen : is - was;
      const said = (schema: Schema): string =>
        open !== closed && open in schema
          ? `${shown(schema[open])} (exclusive)`
          : shown(schema[closed]);
      const text = `${closed} ${said(a)} → ${said(b)}`;
      const isOdd = [a[closed], a[open], b[closed], b[open]].some(
        (each) => each !== undefined && typeof each !== "number",
      );
      if (isOdd) return [{ effect: "unknown", text }];
      return step === 0
        ? []
        : [{ effect: step > 0 ? "narrows" : "widens", text }];
    },
  );
}

function ofTests(a: Schema, b: Schema): Verdict[] {
  return TESTS.flatMap((keyword): Verdict[] => {
    const [was, is] = [a[keyword] || undefined, b[keyword] || undefined];
    if (isEqual(was, is)) return [];
    const text = `${keyword} ${shown(was)} → ${shown(is)}`;
    if (!was || !is) return [{ effect: is ? "narrows" : "widens", text }];
    if (keyword === "pattern") return [{ effect: "unknown", text }];
    const divides = (step: unknown, whole: unknown): boolean =>
      Number.isInteger(step) && Number(whole) % Number(step) === 0;
    return [{ effect: effectOf(!divides(is, was), !divides(was, is)), text }];
  });
}
