import { isRecord } from "../../util/json.js";
import type { Lookup } from "./refs.js";

/**
 * For each schema that is part of a cycle, the fewest `$ref`s that lead to it.
 * Schemas that all refer to each other are spelt out only there.
 */
export function nearestUses(
  root: unknown,
  lookup: Lookup,
): Map<unknown, number> {
  const distances = new Map([[root, 0]]);
  for (const [schema, distance] of distances) {
    for (const target of targetsOf(schema, lookup))
      if (!distances.has(target)) distances.set(target, distance + 1);
  }
  return new Map([...distances].filter(([schema]) => isCyclic(schema, lookup)));
}

const targets = new WeakMap<object, unknown[]>();
const cyclic = new WeakMap<object, boolean>();
const HOLDS_ONE = [
  "items",
  "prefixItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "oneOf",
];

function targetsOf(schema: unknown, lookup: Lookup): unknown[] {
  if (!isRecord(schema)) return [];
  let found = targets.get(schema);
  if (!found) {
    const { $ref, properties } = schema;
    found = [
      ...HOLDS_ONE.flatMap((key) => schema[key] ?? []),
      ...Object.values(isRecord(properties) ? properties : {}),
    ].flatMap((child) => targetsOf(child, lookup));
    if (typeof $ref === "string") found.push(lookup($ref));
    targets.set(schema, found);
  }
  return found;
}

function isCyclic(schema: unknown, lookup: Lookup): boolean {
  if (!isRecord(schema)) return false;
  if (!cyclic.has(schema)) {
    const reached = new Set(targetsOf(schema, lookup));
    for (const each of reached) {
      if (reached.has(schema)) break;
      for (const target of targetsOf(each, lookup)) reached.add(target);
    }
    cyclic.set(schema, reached.has(schema));
  }
  return cyclic.get(schema) === true;
}
