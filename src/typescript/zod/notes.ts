import type { Node } from "ts-morph";
import type { Schema } from "../../model/schema-nodes.js";
import { constantOf, textIn, type Value } from "../values/value.js";

/** JSON Schema, with what is known of how it was written. */
export type ReadSchema = Schema & { [NOTES]?: Notes };

export interface Notes {
  node?: Node | undefined;
  /** The keywords that only running would show. `""` is the whole schema. */
  unknown?: string[];
  /** The zod call that it starts from, such as `coerce.boolean`. */
  builder?: string;
  isOptional?: boolean;
  /** The calls behind each unknown keyword. Under `CHECKS`, those that may refuse a value and have no keyword. */
  calls?: Record<string, Node[]>;
}

// A symbol, so that it survives a spread and is no keyword.
const NOTES = Symbol("notes");

export function notesOf(schema: ReadSchema): Notes {
  return schema[NOTES] ?? {};
}

export function noted(schema: ReadSchema, notes: Notes): ReadSchema {
  return { ...schema, [NOTES]: { ...notesOf(schema), ...notes } };
}

export function withUnknown(schema: ReadSchema, keyword: string): ReadSchema {
  return noted(schema, {
    unknown: [...new Set([...(notesOf(schema).unknown ?? []), keyword])],
  });
}

export function withCall(
  schema: ReadSchema,
  keyword: string,
  call: Node,
): ReadSchema {
  const { calls } = notesOf(schema);
  return noted(schema, {
    calls: { ...calls, [keyword]: [...(calls?.[keyword] ?? []), call] },
  });
}

export const UNKNOWN_SCHEMA = withUnknown({}, "");

/** Sets a keyword to a value from source, or notes that source does not show it. */
export function withKeyword(
  schema: ReadSchema,
  keyword: string,
  value: Value | undefined,
): ReadSchema {
  const json = value && jsonOf(value);
  if (json !== undefined) return { ...schema, [keyword]: json };
  const text = keyword === "description" ? textIn(value)?.value : undefined;
  const rest = Object.fromEntries(
    Object.entries(schema).filter(([key]) => key !== keyword),
  );
  return withUnknown(
    noted(
      { ...rest, ...(text !== undefined && { description: text }) },
      notesOf(schema),
    ),
    keyword,
  );
}

const MAX_DEPTH = 20;

/** A value as JSON, if all of it is known. */
export function jsonOf(value: Value, depth = 0): unknown {
  if (value.kind === "literal")
    return value.value instanceof RegExp ? undefined : constantOf(value);
  if (
    (value.kind !== "array" && value.kind !== "object") ||
    value.isPartial ||
    depth > MAX_DEPTH
  )
    return undefined;
  const entries =
    value.kind === "array"
      ? value.items.map(
          (item, index) => [index, jsonOf(item, depth + 1)] as const,
        )
      : [...value.members].map(
          ([key, { get }]) => [key, jsonOf(get(), depth + 1)] as const,
        );
  if (entries.some(([, json]) => json === undefined)) return undefined;
  return value.kind === "array"
    ? entries.map(([, json]) => json)
    : Object.fromEntries(entries);
}
