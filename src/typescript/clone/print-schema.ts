import type { JsonSchema } from "../../model/json-schema.js";
import { literal, propertyKey } from "../../util/literal.js";
import { toZod, type ZodDialect } from "../zod/print.js";

/** How a repo writes its tools' schemas. A `shape` and `properties` are the fields alone, in zod and in JSON Schema. */
export type Notation =
  | { kind: "zod" | "shape"; dialect: ZodDialect }
  | {
      kind: "json" | "properties";
      typeName: (type: string) => string;
      isClosed: boolean;
      isStrict: boolean;
    }
  | { kind: "typebox"; builder: string };

/** `extra` is code that stands among the fields, such as a spread that every tool has. */
export function printSchema(
  schema: JsonSchema,
  notation: Notation,
  extra: readonly string[] = [],
): string {
  const withExtra = (code: string): string =>
    extra.length > 0
      ? code.replace("({", () => `({\n${extra.join(",\n")},`)
      : code;
  if (notation.kind === "typebox")
    return withExtra(typeBoxOf(schema, notation.builder));
  if ("dialect" in notation) {
    const { properties = {}, required = [] } = schema;
    const fields = { type: "object", properties, required };
    const [code = ""] = toZod(
      [notation.kind === "zod" ? { ...schema, properties } : fields],
      { shares: false, dialect: notation.dialect },
    ).schemas;
    const whole = withExtra(code);
    return notation.kind === "zod"
      ? whole
      : whole.slice(whole.indexOf("(") + 1, -1);
  }
  const members = (entries: string[]): string =>
    entries.length > 0 ? `{\n${entries.join(",\n")} }` : "{}";
  const fieldsOf = (
    { properties = {}, required }: JsonSchema,
    first: readonly string[],
  ): string =>
    members([
      ...first,
      ...Object.entries(properties).map(
        ([key, field]) =>
          `${propertyKey(key)}: ${write(notation.isStrict && !required?.includes(key) ? nullable(field) : field)}`,
      ),
    ]);
  const write = (each: JsonSchema, first: readonly string[] = []): string => {
    const {
      type,
      description,
      properties,
      required,
      items,
      anyOf,
      additionalProperties,
      ...rest
    } = each;
    const needed = notation.isStrict ? Object.keys(properties ?? {}) : required;
    const others =
      properties && notation.isClosed
        ? (additionalProperties ?? false)
        : additionalProperties;
    const keywords = {
      type:
        typeof type === "string"
          ? notation.typeName(type)
          : type && literal(type),
      description: description === undefined ? undefined : literal(description),
      properties: properties && fieldsOf(each, first),
      required: needed?.length ? literal(needed) : undefined,
      items: items && write(items),
      anyOf: anyOf && `[${anyOf.map((branch) => write(branch)).join(", ")}]`,
      ...Object.fromEntries(
        Object.entries(standardOf(rest)).map(([key, value]) => [
          key,
          literal(value),
        ]),
      ),
      additionalProperties:
        typeof others === "object" ? write(others) : others?.toString(),
    };
    return members(
      Object.entries(keywords).flatMap(([key, code]) =>
        code ? `${key}: ${code}` : [],
      ),
    );
  };
  return notation.kind === "json"
    ? write({ properties: {}, ...schema }, extra)
    : fieldsOf(schema, extra);
}

/** A strict provider wants every field, so one that may be left out may be null. */
function nullable(schema: JsonSchema): JsonSchema {
  const { type, enum: choices } = schema;
  return typeof type === "string"
    ? {
        ...schema,
        type: [type, "null"],
        default: undefined,
        ...(choices && { enum: [...choices, null] }),
      }
    : schema;
}

/** The keywords with a plain value, as JSON Schema spells them. */
function standardOf(schema: JsonSchema): Record<string, unknown> {
  const OURS = /^(checks|tag|name|comments|isReadonly)$/;
  const checks = (schema.checks ?? []).map((check): [string, unknown] => {
    if (check.kind === "uniqueItems") return [check.kind, true];
    if ("count" in check) return [check.kind, check.count];
    return "key" in check
      ? [check.kind, { [check.key]: check.needs }]
      : [check.kind, check.groups.map((required) => ({ required }))];
  });
  const own = Object.entries({
    ...schema,
    format: schema.format === "guid" ? "uuid" : schema.format,
  });
  return Object.fromEntries([
    ...own.filter(([key, value]) => !OURS.test(key) && value !== undefined),
    ...checks,
  ]);
}

function typeBoxOf(schema: JsonSchema, builder: string): string {
  const {
    type,
    properties,
    required,
    items,
    anyOf,
    enum: choices,
    ...rest
  } = schema;
  const call = (name: string, ...args: string[]): string =>
    `${builder}.${name}(${[...args, literal(standardOf(rest))].filter((each, at) => each !== "{}" || at < args.length).join(", ")})`;
  const branches =
    choices?.map((each) => `${builder}.Literal(${literal(each)})`) ??
    anyOf?.map((each) => typeBoxOf(each, builder));
  if (branches) return call("Union", `[${branches.join(", ")}]`);
  if (type === "array") return call("Array", typeBoxOf(items ?? {}, builder));
  if (type !== "object")
    return call(
      typeof type === "string"
        ? type.replace(/^./, (first) => first.toUpperCase())
        : "Unknown",
    );
  const fields = Object.entries(properties ?? {}).map(([key, field]) => {
    const code = typeBoxOf(field, builder);
    return `\n${propertyKey(key)}: ${required?.includes(key) ? code : `${builder}.Optional(${code})`},`;
  });
  return call("Object", `{${fields.join("")}}`);
}

/** The TypeScript type of a schema's values. */
export function typeOf(schema: JsonSchema): string {
  const { type, properties, required, items, anyOf, enum: choices } = schema;
  if (choices ?? anyOf)
    return (
      (choices?.map(literal) ?? anyOf?.map(typeOf))?.join(" | ") || "never"
    );
  if (type === "array") return `(${typeOf(items ?? {})})[]`;
  if (type !== "object")
    return type === "integer"
      ? "number"
      : typeof type === "string"
        ? type
        : "unknown";
  const fields = Object.entries(properties ?? {}).map(
    ([key, field]) =>
      `${propertyKey(key)}${required?.includes(key) ? "" : "?"}: ${typeOf(field)}`,
  );
  return fields.length > 0
    ? `{ ${fields.join("; ")} }`
    : "Record<string, unknown>";
}
