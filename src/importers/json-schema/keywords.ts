import type { Check } from "../../model/json-schema.js";
import { isRecord, tryJson } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { flagOf, type SchemaNode } from "./node.js";

type Raw = Record<string, unknown>;

const NUMBERS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
] as const;
const TEXTS = ["description", "title", "format", "pattern"] as const;
const FLAGS = ["nullable", "readOnly", "uniqueItems"];
const UNCHECKED =
  /^(not|if|contains|dependentSchemas|unevaluatedItems|\$dynamicRef|\$recursiveRef)$/;

/** A schema's keywords that hold no other schema, whatever its dialect. */
export function plainKeywords(raw: Raw): SchemaNode {
  const node: SchemaNode = {};
  const losses = Object.keys(raw)
    .filter((key) => UNCHECKED.test(key))
    .map((key) => `${quote(key)} is not checked`);
  const malformed = (key: string): void => {
    if (raw[key] !== undefined && raw[key] !== null)
      losses.push(
        `${quote(key)} has a value of the wrong type, and is ignored`,
      );
  };
  for (const key of TEXTS) {
    if (typeof raw[key] === "string") node[key] = raw[key];
    else malformed(key);
  }
  for (const key of NUMBERS) {
    // Generators and hands both quote numbers now and then.
    const value = typeof raw[key] === "string" ? tryJson(raw[key]) : raw[key];
    if (typeof value === "number") {
      // The bounds of int64 and double say nothing about a JavaScript number.
      if (Math.abs(value) < Number.MAX_SAFE_INTEGER) node[key] = value;
      else if (/imum$/.test(key) && Math.abs(value) > 2 ** 53)
        node.isLong = true;
    } else if (flagOf(raw[key]) === undefined || !key.startsWith("exclusive"))
      malformed(key);
  }
  // Draft 4, Swagger and OpenAPI 3.0 make a bound exclusive with a flag.
  if (flagOf(raw.exclusiveMinimum))
    [node.exclusiveMinimum, node.minimum] = [node.minimum, undefined];
  if (flagOf(raw.exclusiveMaximum))
    [node.exclusiveMaximum, node.maximum] = [node.maximum, undefined];

  if ("const" in raw) node.enum = [raw.const];
  else if (listOf(raw.enum).length > 0)
    node.enum = [...new Set(listOf(raw.enum))];
  else malformed("enum");
  if (Array.isArray(raw.required)) node.required = strings(raw.required);
  else if (flagOf(raw.required) !== false) malformed("required");
  if (
    raw.type === "string" &&
    /^(?!text\/|.*json)./.test(String(raw.contentMediaType ?? "")) &&
    !raw.contentEncoding
  )
    node.format ??= "binary";
  if (raw.default !== undefined) node.default = raw.default;
  if (Array.isArray(raw.examples)) node.examples = raw.examples;
  else if (raw.example !== undefined) node.examples = [raw.example];
  if (flagOf(raw.readOnly)) node.readOnly = true;
  for (const key of FLAGS) if (flagOf(raw[key]) === undefined) malformed(key);

  const checks = checksOf(raw, losses);
  if (checks.length > 0) node.checks = checks;
  if (losses.length > 0) node.losses = losses;
  return node;
}

function checksOf(raw: Raw, losses: string[]): Check[] {
  const checks: Check[] = flagOf(raw.uniqueItems)
    ? [{ kind: "uniqueItems" }]
    : [];
  for (const kind of ["minProperties", "maxProperties"] as const) {
    const count = raw[kind];
    if (typeof count === "number") checks.push({ kind, count });
  }
  const dependents = raw.dependentRequired ?? raw.dependencies;
  for (const [key, needs] of Object.entries(
    isRecord(dependents) ? dependents : {},
  )) {
    if (!Array.isArray(needs))
      losses.push(`what depends on ${quote(key)} is not checked`);
    else if (needs.length > 0)
      checks.push({ kind: "dependentRequired", key, needs: strings(needs) });
  }
  return checks;
}

/** The keys that each branch asks for, if that is all that the branches do. */
export function requiredGroups(branches: unknown[]): string[][] | undefined {
  const groups = branches.map((branch) =>
    isRecord(branch) &&
    Array.isArray(branch.required) &&
    Object.keys(branch).every((key) =>
      /^(required|title|description)$/.test(key),
    )
      ? strings(branch.required)
      : [],
  );
  return groups.every((group) => group.length > 0) ? groups : undefined;
}

function strings(list: unknown[]): string[] {
  return [...new Set(list.map(String))];
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
