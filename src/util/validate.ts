import type * as z from "zod";
import { invalid } from "./errors.js";
import { nearest, quote } from "./text.js";

/** The first thing wrong with a value, as one sentence that names its place. */
export function describeError(
  error: z.ZodError,
  knownKeys: readonly string[] = [],
): string {
  const [issue] = error.issues;
  if (!issue) return error.message;
  const place = issue.path.length > 0 ? `${issue.path.join(".")}: ` : "";
  if (issue.code !== "unrecognized_keys") return `${place}${issue.message}.`;
  const [key = ""] = issue.keys;
  const guess = nearest(key, knownKeys);
  return `${place}Unknown key ${quote(key)}.${guess ? ` Did you mean "${guess}"?` : ""}`;
}

/** Refuses a caller's misspelt or mistyped option, which would weaken a gate in silence. */
export function assertOptions(
  schema: z.ZodObject,
  options: unknown,
  more = "",
): void {
  const { error } = schema.safeParse(options);
  const keys = Object.keys(schema.shape);
  if (error)
    throw invalid(
      "invalid_option",
      describeError(error, keys),
      `The options are: ${keys.join(", ")}.${more}`,
    );
}
