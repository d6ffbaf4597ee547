import { loadAll, YAMLException } from "js-yaml";
import { parse, type ParseError } from "jsonc-parser";
import { invalid, orNothing, type UserError } from "../../util/errors.js";
import { tryJson } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { settle, YAML } from "./yaml-scalars.js";

export const LIMITS = { megabytes: 64, depth: 200, values: 5_000_000 };

/** Reads JSON or YAML into a tree that is safe to walk. */
export function parseDocument(text: string, label: string): unknown {
  const json = tryJson(text) ?? tryJsonc(text);
  const value = json ?? parseYaml(text, label);
  measure(value, 0, new Map(), label);
  return json ?? settle(value);
}

/** JSON with comments, which YAML would take for part of a key. */
function tryJsonc(text: string): unknown {
  if (!/^\s*[{[/]/.test(text)) return undefined;
  const errors: ParseError[] = [];
  // Where it is too deep for the stack, the YAML parser says so properly.
  const value = orNothing<unknown>(
    () => parse(text, errors, { allowTrailingComma: true }),
    RangeError,
  );
  return errors.length === 0 ? value : undefined;
}

function parseYaml(text: string, label: string): unknown {
  let documents: unknown[];
  try {
    documents = loadAll(text, { schema: YAML, maxDepth: LIMITS.depth });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (/maxDepth/.test(error.reason)) throw tooDeep(label);
    const line = error.mark ? `:${error.mark.line + 1}` : "";
    throw invalid(
      "invalid_spec",
      `Cannot parse ${label}${line} as JSON or YAML: ${quote(error.reason)}.`,
      "Fix the syntax and run the command again.",
    );
  }
  const filled = documents.filter((each) => each !== null && each !== "");
  if (filled.length === 1) return filled[0];
  throw invalid(
    "invalid_spec",
    filled.length === 0
      ? `${label} is empty.`
      : `${label} holds ${filled.length} YAML documents.`,
    "Give one JSON or YAML document.",
  );
}

/** Counts values as if each YAML alias were spelt out, without doing so. */
function measure(
  value: unknown,
  depth: number,
  sizes: Map<object, number>,
  label: string,
): number {
  if (typeof value !== "object" || value === null) return 1;
  // An alias inside its own anchor ends here too.
  if (depth > LIMITS.depth) throw tooDeep(label);
  let size = sizes.get(value);
  if (size !== undefined) return size;
  size = 1;
  for (const child of Object.values(value))
    size += measure(child, depth + 1, sizes, label);
  if (size > LIMITS.values) {
    throw invalid(
      "spec_too_large",
      `${label} holds more than ${LIMITS.values.toLocaleString("en")} values once its YAML aliases are expanded.`,
      "Share repeated parts with $ref, in place of aliases of aliases.",
    );
  }
  sizes.set(value, size);
  return size;
}

function tooDeep(label: string): UserError {
  return invalid(
    "spec_too_large",
    `${label} is nested more than ${LIMITS.depth} levels deep.`,
    "Move deep or recursive parts into schemas of their own, and use $ref.",
  );
}
