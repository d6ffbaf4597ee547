import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { invalid, orNothing } from "./errors.js";

/** Reads JSON as people write it: with comments, trailing commas or a BOM. */
export function parseJsonObject(
  text: string,
  path: string,
): Record<string, unknown> {
  // Most files are plain JSON, which this reads far faster.
  const plain = tryJson(text);
  if (isRecord(plain)) return plain;
  const errors: ParseError[] = [];
  const body = text.replace(/^\uFEFF/, "");
  const value: unknown = parse(body, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error && isRecord(value)) return value;
  const line = body.slice(0, error?.offset ?? 0).split("\n").length;
  const problem = error
    ? printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "expected a JSON object";
  throw invalid(
    "invalid_config",
    `Cannot parse ${path}:${line}: ${problem}.`,
    "Fix the JSON and run the command again.",
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Sets one value (`undefined` removes it), keeping comments and layout. */
export function setJson(text: string, path: JSONPath, value: unknown): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const body = text.slice(bom.length);
  const unit = /^[ \t]+(?=")/m.exec(body)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !unit.startsWith("\t"),
    tabSize: unit.length,
    eol: body.includes("\r\n") ? "\r\n" : "\n",
  };
  return (
    bom + applyEdits(body, modify(body, path, value, { formattingOptions }))
  );
}

/** Gives a key another name in its place, if it is there. */
export function renameJsonKey(
  text: string,
  path: JSONPath,
  name: string,
): string {
  const tree = parseTree(text.replace(/^\uFEFF/, " "));
  const [key] =
    (tree && findNodeAtLocation(tree, path))?.parent?.children ?? [];
  return key
    ? applyEdits(text, [
        {
          offset: key.offset,
          length: key.length,
          content: JSON.stringify(name),
        },
      ])
    : text;
}

export function tryJson(text: string): unknown {
  return orNothing<unknown>(() => JSON.parse(text), SyntaxError);
}

/** Every string in a JSON value, at any depth. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.values(value).flatMap(stringsIn)
    : [];
}
