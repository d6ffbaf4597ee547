import { unescape } from "node:querystring";
import { isRecord } from "../util/json.js";

/** JSON Schema from anywhere, so no keyword is sure to have its proper type. */
export type Schema = Record<string, unknown>;

export interface Subschema {
  schema: Schema;
  /** As `filter.tags[]`; empty at the root. */
  path: string;
  /** The keywords that lead to it, as `properties.filter.properties.tags.items`. */
  pointer: string;
  /** Set when the node is a property. */
  key?: string;
}

const SAME_VALUE = ["anyOf", "oneOf", "allOf"];
const ELEMENTS = ["items", "prefixItems", "additionalProperties"];
const UNNAMED = [...SAME_VALUE, ...ELEMENTS];
const DEFINITIONS = ["$defs", "definitions"];

/** A schema and all those within it, outermost first. */
export function subschemasOf(root: Schema | undefined): Subschema[] {
  const nodes: Subschema[] = root
    ? [{ schema: root, path: "", pointer: "" }]
    : [];
  // The list grows as it is walked, so depth cannot overflow the stack.
  for (const { schema: parent, path, pointer } of nodes) {
    for (const [key, schema] of entriesOf(parent.properties))
      nodes.push({
        schema,
        path: joinPath(path, key),
        pointer: joinPath(pointer, "properties", key),
        key,
      });
    for (const word of UNNAMED) {
      const held = parent[word];
      if (held === undefined) continue;
      for (const [index, schema] of [held].flat().entries()) {
        if (!isRecord(schema)) continue;
        nodes.push({
          schema,
          path: SAME_VALUE.includes(word) ? path : `${path}[]`,
          pointer: joinPath(
            pointer,
            word,
            Array.isArray(held) ? String(index) : "",
          ),
        });
      }
    }
    for (const word of DEFINITIONS) {
      for (const [name, schema] of entriesOf(parent[word]))
        nodes.push({
          schema,
          path: joinPath(path, word, name),
          pointer: joinPath(pointer, word, name),
        });
    }
  }
  return nodes;
}

export function joinPath(...steps: string[]): string {
  return steps.filter(Boolean).join(".");
}

/** The named schemas of `properties` or `$defs`. `true` is the empty schema. */
export function entriesOf(named: unknown): [string, Schema][] {
  if (!isRecord(named)) return [];
  return Object.entries(named).map(([key, value]) => [
    key,
    isRecord(value) ? value : {},
  ]);
}

/** The schema that a JSON pointer leads to. */
export function targetOf(root: unknown, ref: unknown): Schema | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  const target = unescape(ref)
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce(
      (node, step) => Object.getOwnPropertyDescriptor(node ?? {}, step)?.value,
      root,
    );
  return isRecord(target)
    ? target
    : typeof target === "boolean"
      ? {}
      : undefined;
}
