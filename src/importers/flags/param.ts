import { type JsonSchema, misfit } from "../../model/json-schema.js";
import { pathOfText } from "../../model/param-path.js";
import { invalid } from "../../util/errors.js";
import { tryJson } from "../../util/json.js";
import { oneOf, quote } from "../../util/text.js";

export interface Param {
  /** Until it is nested, a field's name is its path, as `attachments[].url`. */
  name: string;
  isRequired: boolean;
  schema: JsonSchema;
}

export const PARAM_TYPES: Record<string, JsonSchema> = {
  string: { type: "string" },
  integer: { type: "integer" },
  number: { type: "number" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date" },
  datetime: { type: "string", format: "date-time" },
  email: { type: "string", format: "email" },
  url: { type: "string", format: "uri" },
  uuid: { type: "string", format: "uuid" },
  object: { type: "object" },
};

const SYNTAX = `Write name[?]:type[=default][:description], such as "symbol:string:Ticker symbol".`;
const SHAPE = /^([^:?]*)(\?)?:\s*(enum\([^)]*\)|[^:=[]*)(\[\])?\s*(.*)$/su;
// No provider takes a deeper schema.
const MAX_DEPTH = 10;

/** Reads `name[?]:type[=default][:description]`. */
export function parseParam(text: string): Param {
  const [, rawName, optional, type = "", list, rest = ""] =
    SHAPE.exec(text) ?? [];
  if (rawName === undefined || !/^([=:]|$)/.test(rest)) {
    throw invalid(
      "invalid_param",
      `Cannot read the parameter ${quote(text)}.`,
      /^[^:]*\?(\[\])?\./.test(text)
        ? `A parent is made optional on its own: --param "user?:object" --param "user.email:email".`
        : SYNTAX,
    );
  }
  const name = rawName.trim();
  checkPath(name);
  const item = parseType(type.trim(), name);
  const schema: JsonSchema = list ? { type: "array", items: item } : item;

  let description = rest.slice(1);
  if (rest.startsWith("=")) {
    const written = defaultPart(description);
    description = description.slice(written.length + 1);
    schema.default = parseDefault(written, schema, name);
  }
  if (description.trim()) schema.description = description;
  return { name, isRequired: !optional && !("default" in schema), schema };
}

/** Checks a name such as `attachments[].url`. */
function checkPath(name: string): void {
  const steps = pathOfText(name);
  if (steps.length > MAX_DEPTH) {
    throw invalid(
      "invalid_param",
      `${quote(name)} is more than ${MAX_DEPTH} levels deep.`,
      "Flatten it: providers refuse so deep a schema.",
    );
  }
  if (/\w\[\]$/.test(name)) {
    throw invalid(
      "invalid_param",
      `${quote(name)} ends in [], with no field after it.`,
      `For a list of values, put [] after the type: "${name.slice(0, -2)}:string[]".`,
    );
  }
  for (const step of steps) checkKey(step.name, name);
}

function checkKey(name: string, path: string): void {
  if (!/^[A-Za-z_]\w{0,63}$/.test(name)) {
    throw invalid(
      "invalid_param",
      `${quote(name)}${name === path ? "" : `, in ${quote(path)},`} is not a parameter name that every provider takes.`,
      `Use up to 64 ASCII letters, digits and "_", with no digit first. Nest with a.b, or a[].b for a list.`,
    );
  }
  if (name in Object.prototype) {
    throw invalid(
      "invalid_param",
      `The parameter name "${name}" is reserved: every JavaScript object has it.`,
      "Choose another name.",
    );
  }
}

function parseType(type: string, name: string): JsonSchema {
  const choices = /^enum\((.*)\)$/su.exec(type)?.[1];
  if (choices !== undefined) {
    const values = choices.split("|").map((value) => value.trim());
    if (values.includes("") || new Set(values).size < values.length) {
      throw invalid(
        "invalid_param",
        `${quote(type)} of "${name}" has an empty or repeated choice.`,
        "List each choice once, such as enum(buy|sell).",
      );
    }
    return { type: "string", enum: values };
  }
  if (Object.hasOwn(PARAM_TYPES, type)) return { ...PARAM_TYPES[type] };
  throw invalid(
    "invalid_param",
    `The parameter "${name}" has the unknown type ${quote(type)}.`,
    `${oneOf(type, [...Object.keys(PARAM_TYPES), "enum(a|b)"])} Add [] for a list.`,
  );
}

/** The default ends at the first ":" that is not inside JSON. */
function defaultPart(text: string): string {
  const ends = [...text.matchAll(/:|$/g)].map(({ index }) =>
    text.slice(0, index),
  );
  const json = /^["[{]/.test(text)
    ? ends.find((part) => tryJson(part) !== undefined)
    : undefined;
  return json ?? ends[0] ?? text;
}

function parseDefault(text: string, schema: JsonSchema, name: string): unknown {
  const value = readValue(text, schema);
  if (value !== undefined) return value;
  throw invalid(
    "invalid_param",
    `The default ${quote(text)} does not fit the type of "${name}".`,
    `Give a value of that type. A list, or a default that holds ":", is written as JSON: url="https://example.com".`,
  );
}

/** Reads typed text as a value of the schema's type, if it is one. */
export function readValue(text: string, schema: JsonSchema): unknown {
  const isBareString = schema.type === "string" && !text.startsWith('"');
  const value = isBareString ? text : tryJson(text);
  return value === undefined || misfit(value, schema) ? undefined : value;
}

/** Joins parameters into an object schema. */
export function objectOf(params: readonly Param[]): JsonSchema {
  return {
    type: "object",
    properties: Object.fromEntries(params.map((p) => [p.name, p.schema])),
    required: params.filter((p) => p.isRequired).map((p) => p.name),
  };
}

/** The inverse of `objectOf`. */
export function paramsOf({
  properties = {},
  required = [],
}: JsonSchema): Param[] {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    isRequired: required.includes(name),
  }));
}
