// create-agent-tool runtime: markdown.ts revision 1 051819097cefc7b2
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { toJson } from "./cap.js";
import type { JsonObject } from "./types.js";

/** Sends a result as a Markdown list, unless the model asked for JSON. */
export function markdown(
  data: unknown,
  { response_format }: JsonObject,
): string | undefined {
  if (response_format === "json") {
    return undefined;
  }
  return lines(JSON.parse(toJson(data)), "").join("\n");
}

function lines(value: unknown, indent: string): string[] {
  if (!hasEntries(value)) {
    return [inline(value, indent)];
  }
  return Object.entries(value).flatMap(([key, item]) => {
    const marker = Array.isArray(value) ? `${Number(key) + 1}.` : "-";
    const label = Array.isArray(value) ? "" : ` **${escapeText(key)}**:`;
    const inner = indent + " ".repeat(marker.length + 1);
    const head = indent + marker + label;
    return hasEntries(item)
      ? [head, ...lines(item, inner)]
      : [`${head} ${inline(item, inner)}`];
  });
}

function hasEntries(value: unknown): value is object {
  return typeof value === "object" && Object.keys(value ?? {}).length > 0;
}

function inline(value: unknown, indent: string): string {
  if (value === "" || (typeof value === "object" && value !== null)) {
    return "(empty)";
  }
  // Later lines are quoted, so that data cannot pass for another item or field.
  return String(value).replace(/\r\n|\r|\n/g, `\n${indent}> `);
}

function escapeText(key: string): string {
  return key.replace(/[\\*`<[]/g, "\\$&").replace(/[\r\n]+/g, " ");
}
