import type { JsonSchema } from "../spec/json-schema.js";
import { literal, propertyKey } from "./literal.js";

const FORMATS: Record<string, string> = {
  date: "z.iso.date()",
  "date-time": "z.iso.datetime({ offset: true })",
  email: "z.email()",
  uri: "z.url()",
  uuid: "z.uuid()",
};

/** The zod that a person would write for a schema. */
export function toZod(schema: JsonSchema, isRequired = true): string {
  const { minimum, maximum, description } = schema;
  const hasDefault = schema.default !== undefined;
  return [
    baseOf(schema),
    minimum !== undefined && `.min(${literal(minimum)})`,
    maximum !== undefined && `.max(${literal(maximum)})`,
    hasDefault && `.default(${literal(schema.default)})`,
    !hasDefault && !isRequired && ".optional()",
    description !== undefined && `.describe(${literal(description)})`,
  ]
    .filter(Boolean)
    .join("");
}

function baseOf(schema: JsonSchema): string {
  if (schema.enum) return `z.enum(${literal(schema.enum)})`;
  switch (schema.type) {
    case "string":
      return FORMATS[schema.format ?? ""] ?? "z.string()";
    case "integer":
      return "z.number().int()";
    case "number":
    case "boolean":
      return `z.${schema.type}()`;
    case "array":
      return `z.array(${toZod(schema.items ?? {})})`;
    case "object":
      return objectOf(schema);
    default:
      return "z.unknown()";
  }
}

function objectOf({ properties = {}, required = [] }: JsonSchema): string {
  const fields = Object.entries(properties).map(
    ([key, field]) =>
      `\n${propertyKey(key)}: ${toZod(field, required.includes(key))},`,
  );
  return `z.object({${fields.join("")}})`;
}
