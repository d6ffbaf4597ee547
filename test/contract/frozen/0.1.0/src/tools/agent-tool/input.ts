// create-agent-tool runtime: input.ts revision 1 ec080f09839f5fae
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import type { z } from "zod";
import { preview } from "./cap.js";
import { Refusal } from "./errors.js";
import { isObject, repair } from "./repair.js";
import type { AnyTool, JsonObject } from "./types.js";

/** The one place where a model's arguments are parsed. */
export async function parseInput(
  tool: AnyTool,
  rawArguments: unknown,
): Promise<JsonObject> {
  const { value, unknownKeys } = repair(
    rawArguments === "" ? {} : (rawArguments ?? {}),
    tool.inputJsonSchema,
  );
  const parsed = await tool.inputSchema.safeParseAsync(value);
  // Dropped in silence, a misspelt `dry_run` would turn a rehearsal into a write.
  const problems = (tool.isReadOnly ? [] : unknownKeys).map(
    ({ path, known }) =>
      `- ${path}: unknown key. Known keys: ${known.join(", ") || "none"}.`,
  );
  if (parsed.success && problems.length === 0) {
    return parsed.data as JsonObject;
  }

  for (const issue of parsed.error?.issues ?? []) {
    problems.push(describeIssue(issue, value));
  }
  throw new Refusal(
    "input",
    "invalid_input",
    [
      "Invalid arguments, so nothing was done. Correct them and call again.",
      ...problems,
    ].join("\n"),
  );
}

function describeIssue(issue: z.core.$ZodIssue, input: unknown): string {
  const got = issue.path.reduce<unknown>(
    (value, key) =>
      isObject(value) || Array.isArray(value)
        ? Object.getOwnPropertyDescriptor(value, key)?.value
        : undefined,
    input,
  );
  const path = issue.path.map(String).join(".") || "arguments";
  const found = got === undefined ? "missing" : `got ${preview(got)}`;
  return `- ${path}: ${found}. ${issue.message}`;
}
