import type { JsonSchema } from "../../model/json-schema.js";
import { tryJson } from "../../util/json.js";

/** A schema with its `$ref`s and `allOf`s worked in, but not yet tidied. */
export interface SchemaNode extends JsonSchema {
  type?: string;
  anyOf?: SchemaNode[];
  items?: SchemaNode;
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  propertyNames?: SchemaNode;
  title?: string;
  readOnly?: boolean;
  /** Whether `anyOf` was written as `oneOf`. */
  isExclusive?: boolean;
  /** Whether it was written as `false`, and so is meant to fit nothing. */
  isForbidden?: boolean;
  /** Whether its bounds are beyond a JavaScript number. */
  isLong?: boolean;
  /** Limits that the description's own examples break, each as `keyword value`. */
  waived?: string[];
  /** What the original says here and this does not. */
  losses?: string[];
}

export const NEVER: SchemaNode = { enum: [] };

export function isNever(node: JsonSchema): boolean {
  return node.enum?.length === 0;
}

const ABOUT = /^(description|title|default|examples|readOnly|losses|waived)$/;

/** Parts a node into what is said about the value, and what limits it. */
export function split(node: SchemaNode): [SchemaNode, SchemaNode] {
  const entries = Object.entries(node).filter(([, v]) => v !== undefined);
  return [
    Object.fromEntries(entries.filter(([key]) => ABOUT.test(key))),
    Object.fromEntries(entries.filter(([key]) => !ABOUT.test(key))),
  ];
}

export function isUnlimited(node: SchemaNode): boolean {
  return Object.keys(split(node)[1]).every((key) => key === "name");
}

export function withLoss(node: SchemaNode, loss: string): SchemaNode {
  return { ...node, losses: [...(node.losses ?? []), loss] };
}

/** The one branch that is left when null is set aside, else the node itself. */
export function withoutNull(node: SchemaNode): SchemaNode {
  const [only, ...more] = node.anyOf?.filter((n) => n.type !== "null") ?? [];
  return only && more.length === 0 ? { ...only, ...split(node)[0] } : node;
}

const IMPLIES: [string, RegExp][] = [
  ["object", /^(properties|required|additionalProperties|propertyNames)$/],
  ["array", /^(items|m..Items)$/],
  ["string", /^(pattern|m..Length)$/],
  ["number", /^(m..imum|exclusiveM..imum|multipleOf)$/],
];

/** The stated type, or the one that the keywords are meant for. */
export function typeOf(node: SchemaNode): string | undefined {
  const keys = Object.keys(split(node)[1]);
  return (
    node.type ??
    IMPLIES.find(([, words]) => keys.some((key) => words.test(key)))?.[0]
  );
}

export function hasType(value: unknown, type: string): boolean {
  if (value === null) return type === "null";
  if (Array.isArray(value)) return type === "array";
  return type === "integer" ? Number.isInteger(value) : typeof value === type;
}

/** A plain value as the type reads it, if it does: `"5"` as an integer, or `5` as text. */
export function asType(value: unknown, type: string | undefined): unknown {
  if (type === "string")
    return typeof value === "number" || typeof value === "boolean"
      ? String(value)
      : value;
  if (typeof value !== "string") return value;
  if (type === "boolean") return flagOf(value) ?? value;
  const read =
    /^(number|integer)$/.test(type ?? "") &&
    tryJson(value.replace(/^0+\B/, ""));
  return typeof read === "number" ? read : value;
}

/** A boolean, also as YAML 1.1 spells it or in quotes. */
export function flagOf(value: unknown): boolean | undefined {
  if (typeof value !== "string")
    return typeof value === "boolean" ? value : undefined;
  if (/^(true|yes|y|on)$/i.test(value)) return true;
  return /^(false|no|n|off)$/i.test(value) ? false : undefined;
}
