import {
  joinPath,
  type Schema,
  subschemasOf,
} from "../../../model/schema-nodes.js";
import { isRecord } from "../../../util/json.js";
import { escapeInvisible, someOf } from "../../../util/text.js";

/** One difference between two schemas. */
export interface Difference {
  /**
   * `narrows` may refuse a value that was valid, `widens` may take one that was
   * not, and `differs` may do both. `adds` is a new optional property, and
   * `removes` a property that is gone.
   */
  effect:
    | "narrows"
    | "widens"
    | "differs"
    | "adds"
    | "removes"
    | "wording"
    | "unknown";
  /** As `filter.tags[]`; empty at the root. */
  path: string;
  /** A phrase about the value at the path, such as `is now required`. */
  text: string;
}

/** Compares two schemas within the ones at hand. */
export type Compare = (
  before: unknown,
  after: unknown,
  path: string,
) => Difference[];

export const UNSHOWN = "changed in code that only running would show";

/** On each part of a schema, the hashes of its unknown keywords. `""` is the whole part. */
const HASHES = "\0hashes";
const WORDING =
  /^(description|title|default|examples?|deprecated|readOnly|writeOnly|\$comment|x-.*)$/;
const IGNORED = /^(\0hashes|\$schema|\$id|\$defs|definitions)$/;

export function isWording(keyword: string): boolean {
  return WORDING.test(keyword);
}

export function isConstraint(keyword: string): boolean {
  return !WORDING.test(keyword) && !IGNORED.test(keyword);
}

/** A copy of a schema whose parts carry their hashes, wherever a union or a reference leads. */
export function withHashes(
  schema: Schema,
  field: string,
  hashes: Record<string, string>,
): Schema {
  const copy = structuredClone(schema);
  const parts = new Map(
    subschemasOf(copy).map((each) => [
      joinPath(field, each.pointer),
      each.schema,
    ]),
  );
  for (const [path, hash] of Object.entries(hashes)) {
    const keyword = parts.has(path) ? "" : (path.split(".").at(-1) ?? "");
    const part = parts.get(keyword ? path.slice(0, -keyword.length - 1) : path);
    if (part) part[HASHES] = { ...hashesOf(part), [keyword]: hash };
  }
  return copy;
}

export function hashesOf(schema: unknown): Record<string, unknown> {
  return recordOf(recordOf(schema)[HASHES]);
}

/** The keywords that source does not show, and whose code differs. */
export function doubtsOf(before: unknown, after: unknown): string[] {
  return doubtsIn(hashesOf(before), hashesOf(after));
}

/** The keys whose hashes differ. */
export function doubtsIn(
  a: Record<string, unknown>,
  b: Record<string, unknown>,
): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => a[key] !== b[key]);
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Whether a part's meaning also depends on another, which may have changed. */
export function hasReference(part: unknown): boolean {
  return /"\$(dynamic)?ref"/i.test(JSON.stringify([part]));
}

export function shown(value: unknown): string {
  const text = value === undefined ? "none" : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

const CONTEXT_WORDS = 8;

/** Says what a text has become. Only words that stayed are left out, so no new instruction to the model goes unseen. */
export function rewording(field: string, was: unknown, is: unknown): string {
  if (is === undefined) return `${field} removed`;
  if (typeof is !== "string") return `${field} changed`;
  const [old = [], next = []] = [was, is].map((text) =>
    typeof text === "string" ? text.split(/(?<=\s)(?=\S)/) : [],
  );
  const spare = (a: string[], b: string[]): number => {
    const differing = b.findIndex((word, at) => word !== a[at]);
    return Math.max(0, (differing < 0 ? b.length : differing) - CONTEXT_WORDS);
  };
  const head = spare(old, next);
  const tail = spare(old.slice(head).reverse(), next.slice(head).reverse());
  const kept = next.slice(head, next.length - tail).join("");
  return `${field} changed to ${escapeInvisible(JSON.stringify(`${head ? "… " : ""}${kept}${tail ? "…" : ""}`))}`;
}

const MAX_LISTED = 8;

export function listed(texts: readonly string[]): string {
  return someOf(texts, MAX_LISTED);
}
