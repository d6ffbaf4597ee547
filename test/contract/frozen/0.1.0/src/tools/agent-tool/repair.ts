// create-agent-tool runtime: repair.ts revision 1 8bb01f6e454bb919
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import type { JsonSchema } from "./schema.js";
import type { JsonObject } from "./types.js";

export interface Repaired {
  value: unknown;
  /** Keys that parsing would drop, each with the keys known beside it. */
  unknownKeys: { path: string; known: string[] }[];
}

/** Mends a model's slips, but only those that have one lossless reading. */
export function repair(input: unknown, root: JsonSchema): Repaired {
  const unknownKeys: Repaired["unknownKeys"] = [];

  function mend(raw: unknown, schemas: JsonSchema[], path: string[]): unknown {
    const options = alternatives(schemas, root);
    const value = decode(raw, options);
    const matching = options.filter((option) => allows(option, value));
    if (matching.length === 0 || matching.some(isAnything)) {
      return value;
    }
    if (isObject(value)) {
      const tagged = matching.filter((option) => hasTags(option, value));
      return mendObject(value, tagged.length > 0 ? tagged : matching, path);
    }
    if (!Array.isArray(value)) {
      return value;
    }
    return value.map((item, index) =>
      mend(
        item,
        matching.map((list) => list.prefixItems?.[index] ?? list.items ?? {}),
        [...path, String(index)],
      ),
    );
  }

  function mendObject(
    value: JsonObject,
    options: JsonSchema[],
    path: string[],
  ): JsonObject {
    const entries: [string, unknown][] = [];
    for (const [key, raw] of Object.entries(value)) {
      const schemas = options.flatMap((option) => schemasFor(key, option));
      const isOptional = options.every((o) => !o.required?.includes(key));
      const meansAbsent =
        raw === null
          ? !alternatives(schemas, root).some((o) => allows(o, null))
          : raw === "" && key === "cursor";
      if (schemas.length === 0) {
        const known = options.flatMap((o) => Object.keys(o.properties ?? {}));
        unknownKeys.push({ path: [...path, key].join("."), known });
      } else if (isOptional && meansAbsent) {
        continue;
      }
      entries.push([key, mend(raw, schemas, [...path, key])]);
    }
    return Object.fromEntries(entries);
  }

  return { value: mend(input, [root], []), unknownKeys };
}

export function isObject(value: unknown): value is JsonObject {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Reads `"5"`, `"false"` or `"[1]"` as JSON where no string is allowed. */
function decode(value: unknown, options: JsonSchema[]): unknown {
  if (typeof value !== "string" || options.some((o) => allows(o, value))) {
    return value;
  }
  try {
    const decoded: unknown = JSON.parse(value, refuseRounding);
    const isAllowed = options.some((option) => allows(option, decoded));
    // "null" could be a word as well as an order to clear the field.
    return isAllowed && decoded !== null ? decoded : value;
  } catch {
    return value;
  }
}

function refuseRounding(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new RangeError("The number would lose digits.");
  }
  return value;
}

/** Flattens references and unions into the plain schemas that may apply. */
function alternatives(schemas: JsonSchema[], root: JsonSchema): JsonSchema[] {
  const all = new Set(schemas);
  const plain: JsonSchema[] = [];
  for (const schema of all) {
    const name = schema.$ref?.replace("#/$defs/", "");
    const target = name && (name === "#" ? root : (root.$defs?.[name] ?? {}));
    // On a string, `allOf` only lists patterns.
    const parts = schema.type === "string" ? undefined : schema.allOf;
    const branches = target
      ? [target]
      : (schema.anyOf ?? schema.oneOf ?? parts);
    for (const branch of branches ?? []) {
      all.add(branch);
    }
    if (!branches || schema.properties) {
      plain.push(schema);
    }
  }
  return plain;
}

function isAnything(schema: JsonSchema): boolean {
  return schema.type === undefined && schema.enum === undefined;
}

function allows(schema: JsonSchema, value: unknown): boolean {
  if (schema.type === undefined) {
    return schema.enum?.includes(value) ?? true;
  }
  const types = [schema.type].flat();
  if (value === null) {
    return types.includes("null");
  }
  if (Array.isArray(value)) {
    return types.includes("array");
  }
  if (Number.isInteger(value) && types.includes("integer")) {
    return true;
  }
  return types.includes(typeof value);
}

/** Whether a union's branch agrees with the value on every constant field. */
function hasTags(schema: JsonSchema, value: JsonObject): boolean {
  return Object.entries(schema.properties ?? {}).every(
    ([key, field]) =>
      field.const === undefined ||
      value[key] === undefined ||
      field.const === value[key],
  );
}

function schemasFor(key: string, schema: JsonSchema): JsonSchema[] {
  const own = Object.getOwnPropertyDescriptor(schema.properties ?? {}, key);
  if (own) {
    return [own.value as JsonSchema];
  }
  const rest = schema.additionalProperties;
  if (rest === true || schema.patternProperties) {
    return [{}];
  }
  return rest ? [rest] : [];
}
