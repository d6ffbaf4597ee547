import { type JsonSchema, misfit } from "../../model/json-schema.js";
import { words } from "../../model/name.js";
import type { SchemaNode } from "./node.js";

/**
 * A number that also takes its digits as text, if it may be too long for
 * JavaScript or names something, as `1405894322.002760` may. Results hold those as text.
 */
export function orDigits(
  integer: JsonSchema,
  node: SchemaNode,
  path: string,
): JsonSchema {
  const { format, isLong, examples = [], description = "" } = node;
  const isId =
    !format &&
    (/^(ids?|ts|after|before|cursor)$/.test(words(path).at(-1) ?? "") ||
      /^(\w+ )?(id|timestamp) of\b/i.test(description));
  const isShownLong = examples.some(
    (each) => Math.abs(Number(each)) > Number.MAX_SAFE_INTEGER,
  );
  const mayBeLong =
    isId ||
    (integer.type === "integer" && (isLong || isShownLong)) ||
    /^(u?int(64|128)?|s?fixed64|long|snowflake)$/.test(format ?? "");
  if (!mayBeLong || integer.maximum !== undefined) return integer;
  const { minimum = format?.startsWith("u") ? 0 : -1 } = integer;
  const whole = minimum < 0 ? "-?\\d+" : minimum > 0 ? "[1-9]\\d*" : "\\d+";
  const pattern = `^${whole}${integer.type === "number" && !format ? "(\\.\\d+)?" : ""}$`;
  return { anyOf: [integer, { type: "string", pattern, isDigits: true }] };
}

/** Where digits stand for an integer, as `exact` in the runtime takes it. */
export function integerPaths(
  root: JsonSchema | undefined,
): string[] | undefined {
  const leaves = textsIn(root ?? {}, []);
  const isMeantAsText = (path: string[]): boolean =>
    leaves.some(
      ([other, schema]) =>
        !schema.isDigits &&
        other.length === path.length &&
        path.every((step, at) => step === other[at] || step === "*") &&
        !misfit("9007199254740993", schema),
    );
  const paths = leaves
    .filter(([path, { isDigits }]) => isDigits && !isMeantAsText(path))
    .map(([path]) => path.join("/"));
  return paths.length > 0 ? [...new Set(paths)] : undefined;
}

function textsIn(schema: JsonSchema, path: string[]): [string[], JsonSchema][] {
  if (schema.type === "string") return [[path, schema]];
  const {
    anyOf = [],
    items,
    properties = {},
    additionalProperties: rest,
  } = schema;
  return [
    ...[...anyOf, ...(items ? [items] : [])].flatMap((each) =>
      textsIn(each, path),
    ),
    ...Object.entries(properties).flatMap(([key, each]) =>
      textsIn(each, [...path, key]),
    ),
    ...(typeof rest === "object" ? textsIn(rest, [...path, "*"]) : []),
  ];
}
