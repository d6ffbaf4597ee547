import type { JsonSchema } from "../../model/json-schema.js";
import { CASES, claimKey } from "../../model/name.js";
import { literal, propertyKey } from "../../util/literal.js";
import { refineCode } from "./refine.js";
import { regexCode } from "./regex.js";

const FORMATS = new Map([
  ["base64", "base64()"],
  ["date", "iso.date()"],
  ["date-time", "iso.datetime({ offset: true })"],
  ["duration", "iso.duration()"],
  ["email", "email()"],
  ["guid", "guid()"],
  ["ipv4", "ipv4()"],
  ["ipv6", "ipv6()"],
  ["uri", "url()"],
  ["uuid", "uuid()"],
]);

// zod 4 still has these, so they also serve where the version is not known.
const ZOD_3_FORMATS = new Map([
  ["base64", ".base64()"],
  ["date", ".date()"],
  ["date-time", ".datetime({ offset: true })"],
  ["duration", ".duration()"],
  ["email", ".email()"],
  ["guid", ".uuid()"],
  ["uri", ".url()"],
  ["uuid", ".uuid()"],
]);

/** How a file's zod is written. */
export interface ZodDialect {
  /** What the library is called there. */
  z: string;
  isZod3: boolean;
  /** An optional field is also nullable, as a strict provider needs. */
  isStrict: boolean;
}

const BOUNDS = [
  ["minimum", "min"],
  ["exclusiveMinimum", "gt"],
  ["maximum", "max"],
  ["exclusiveMaximum", "lt"],
  ["multipleOf", "multipleOf"],
  ["minLength", "min"],
  ["maxLength", "max"],
  ["minItems", "min"],
  ["maxItems", "max"],
] as const;

export interface ZodCode {
  /** The objects that are used more than once, each to be declared first. */
  shared: { name: string; code: string }[];
  schemas: string[];
}

/** The zod that a person would write for the schemas of one file. */
export function toZod(
  schemas: readonly JsonSchema[],
  {
    showsExamples = true,
    shares = true,
    dialect = { z: "z", isZod3: false, isStrict: false } as ZodDialect,
  } = {},
): ZodCode {
  const uses = new Map<string, number>();
  const count = (schema: JsonSchema): void => {
    const key = shareKey(schema);
    if (key) uses.set(key, (uses.get(key) ?? 0) + 1);
    if (!key || uses.get(key) === 1) childrenOf(schema).forEach(count);
  };
  if (shares) schemas.forEach(count);

  const shared = new Map<string, { name: string; code: string }>();
  const taken = new Set([
    "inputSchema",
    "outputSchema",
    "offsetPageSchema",
    "cursorPageSchema",
  ]);
  const write: Write = Object.assign(
    (schema: JsonSchema, need?: Need): string => {
      const key = shareKey(schema) ?? "";
      if ((uses.get(key) ?? 0) > 1 && !shared.has(key)) {
        const stem =
          CASES.camel(schema.name ?? "").replace(/^\d*/, "") || "shared";
        const code = limitsOf(schema, write);
        shared.set(key, { name: claimKey(taken, `${stem}Schema`), code });
      }
      const limits = shared.get(key)?.name ?? limitsOf(schema, write);
      // zod's own message for a missing one is "expected nonoptional".
      const present =
        need === "required" &&
        limits === `${dialect.z}.unknown()` &&
        !dialect.isZod3
          ? `.nonoptional("Required; any value will do")`
          : "";
      return limits + present + endingOf(schema, need, showsExamples, dialect);
    },
    dialect,
  );
  const written = schemas.map((schema) => write(schema));
  return { shared: [...shared.values()], schemas: written };
}

type Need = "required" | "optional";

/** `need` is given for a property. */
type Write = ZodDialect & ((schema: JsonSchema, need?: Need) => string);

function shareKey(schema: JsonSchema): string | undefined {
  const { name, properties, required, additionalProperties, checks } = schema;
  return (
    name &&
    properties &&
    JSON.stringify([name, properties, required, additionalProperties, checks])
  );
}

function childrenOf(schema: JsonSchema): JsonSchema[] {
  const { properties = {}, anyOf = [], items, additionalProperties } = schema;
  return [
    ...Object.values(properties),
    ...anyOf,
    items,
    additionalProperties,
  ].filter((child) => typeof child === "object");
}

function limitsOf(schema: JsonSchema, write: Write): string {
  return [
    baseOf(schema, write),
    ...BOUNDS.map(
      ([key, method]) =>
        schema[key] !== undefined && `.${method}(${literal(schema[key])})`,
    ),
    schema.pattern && `.regex(${regexCode(schema.pattern)})`,
    ...(schema.checks ?? []).map(refineCode),
    schema.isReadonly && ".readonly()",
  ]
    .filter(Boolean)
    .join("");
}

function endingOf(
  schema: JsonSchema,
  need: string | undefined,
  showsExamples: boolean,
  { isZod3, isStrict }: ZodDialect,
): string {
  const { default: given, description, format } = schema;
  const fills = given !== undefined && need === "optional";
  const meta = literal({
    default: fills ? undefined : given,
    format: FORMATS.has(format ?? "") ? undefined : format,
    examples: showsExamples ? schema.examples : undefined,
  });
  // `default` would skip the defaults of the fields inside the value.
  const method =
    JSON.stringify(given)?.includes("{") && hasFields(schema) && !isZod3
      ? "prefault"
      : "default";
  return [
    fills && `.${method}(${literal(given)})`,
    !fills &&
      need === "optional" &&
      (isStrict ? ".nullable().optional()" : ".optional()"),
    meta !== "{}" && !isZod3 && `.meta(${meta})`,
    description !== undefined && `.describe(${literal(description)})`,
  ]
    .filter(Boolean)
    .join("");
}

function hasFields(schema: JsonSchema): boolean {
  return schema.properties !== undefined || childrenOf(schema).some(hasFields);
}

function baseOf(schema: JsonSchema, write: Write): string {
  const { z, isZod3 } = write;
  const { format = "" } = schema;
  if (schema.anyOf) return unionOf(schema.anyOf, schema.tag, write);
  if (schema.enum) return enumOf(schema.enum, write);
  switch (schema.type) {
    case "string":
      return isZod3
        ? `${z}.string()${ZOD_3_FORMATS.get(format) ?? ""}`
        : `${z}.${FORMATS.get(format) ?? "string()"}`;
    case "integer":
      return `${z}.number().int()`;
    case "number":
    case "boolean":
    case "null":
    case "date":
      return `${z}.${schema.type}()`;
    case "array":
      return `${z}.array(${write(schema.items ?? {})})`;
    case "object":
      return objectOf(schema, write);
    default:
      return `${z}.unknown()`;
  }
}

function enumOf(all: unknown[], write: Write): string {
  const { z, isZod3 } = write;
  const values = all.filter((value) => value !== null);
  if (values.length === 0)
    return `${z}.${all.length === 0 ? "never" : "null"}()`;
  if (values.length < all.length) return `${enumOf(values, write)}.nullable()`;
  if (values.length === 1) return `${z}.literal(${literal(values[0])})`;
  const areText = values.every((value) => typeof value === "string");
  if (isZod3 && !areText)
    return unionOf(
      values.map((value) => ({ enum: [value] })),
      undefined,
      write,
    );
  return `${z}.${areText ? "enum" : "literal"}(${literal(values)})`;
}

function unionOf(
  all: JsonSchema[],
  tag: string | undefined,
  write: Write,
): string {
  const { z } = write;
  const branches = all
    .filter(({ type }) => type !== "null")
    .map((each) => write(each));
  const list = `[${branches.join(", ")}]`;
  const several =
    tag === undefined
      ? `${z}.union(${list})`
      : `${z}.discriminatedUnion(${literal(tag)}, ${list})`;
  const code = branches.length > 1 ? several : branches[0];
  if (code === undefined) return `${z}.null()`;
  return branches.length < all.length ? `${code}.nullable()` : code;
}

function objectOf(schema: JsonSchema, write: Write): string {
  const { z, isZod3 } = write;
  const {
    properties,
    propertyNames: names,
    additionalProperties: rest,
  } = schema;
  if (!properties) {
    const values = write(typeof rest === "object" ? rest : {});
    return `${z}.${names?.enum && !isZod3 ? "partialRecord" : "record"}(${write(names ?? { type: "string" })}, ${values})`;
  }
  const required = new Set(schema.required);
  const fields = Object.entries(properties).flatMap(([key, field]) => [
    ...(field.comments ?? []),
    `${propertyKey(key)}: ${write(field, required.has(key) ? "required" : "optional")},`,
  ]);
  const shape = `({${fields.map((line) => `\n${line}`).join("")}})`;
  if (typeof rest === "object")
    return `${z}.object${shape}.catchall(${write(rest)})`;
  if (rest === undefined) return `${z}.object${shape}`;
  return isZod3
    ? `${z}.object${shape}.${rest ? "passthrough" : "strict"}()`
    : `${z}.${rest ? "looseObject" : "strictObject"}${shape}`;
}
