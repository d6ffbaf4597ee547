import * as z from "zod";
import { orNothing } from "../util/errors.js";

/** A rule about a whole value that zod states with `refine`. */
export type Check =
  | { kind: "uniqueItems" }
  | { kind: "minProperties" | "maxProperties"; count: number }
  | { kind: "dependentRequired"; key: string; needs: string[] }
  | { kind: "anyOf" | "oneOf"; groups: string[][] };

/** The keywords that a spec's schemas are written in. There is no `$ref`. */
export interface JsonSchema {
  /** In a function's result, also `date`: a Date, which is sent as its text. */
  type?: string | string[];
  description?: string;
  default?: unknown;
  examples?: unknown[];
  format?: string;
  /** Empty when no value fits. */
  enum?: unknown[];
  anyOf?: JsonSchema[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  items?: JsonSchema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  propertyNames?: JsonSchema;

  checks?: Check[];
  /** The key whose value tells the branches of `anyOf` apart. */
  tag?: string;
  /** Set on the text that stands for an integer too long for JavaScript. */
  isDigits?: boolean;
  /** A function's result that is typed as a `readonly` list. */
  isReadonly?: boolean;
  /** What it was called where it was defined, if it came by `$ref`. */
  name?: string;
  /** Lines to write above a property, each starting with `//`. */
  comments?: string[];
}

/** Why a value does not fit a schema, if it does not. Unlisted keys do not fit. */
export function misfit(
  value: unknown,
  schema: JsonSchema,
): z.ZodError | undefined {
  const json = closed(schema) as z.core.JSONSchema.JSONSchema;
  return z.fromJSONSchema(json).safeParse(value).error;
}

// In typed code, as an example or a default, an unlisted key would not compile.
function closed(schema: JsonSchema): object {
  const { properties, items, anyOf, additionalProperties: rest } = schema;
  if (schema.enum?.length === 0) return { not: {} };
  return {
    ...schema,
    // zod reads "uuid" strictly, and reads no pattern as Unicode.
    ...(schema.format === "guid" && { format: undefined, pattern: GUID }),
    ...(schema.pattern?.includes("\\p{") && { pattern: undefined }),
    items: items && closed(items),
    anyOf: anyOf?.map(closed),
    properties:
      properties &&
      Object.fromEntries(
        Object.entries(properties).map(([key, each]) => [key, closed(each)]),
      ),
    additionalProperties:
      typeof rest === "object" ? closed(rest) : (rest ?? !properties),
  };
}

const GUID = z.regexes.guid.source;

/** The flags that a pattern needs; nothing if JavaScript would misread it. */
export function flagsFor(pattern: string): string | undefined {
  const escapes: string[] = pattern.match(/\\[^]\{?/g) ?? [];
  // Without the flag, JavaScript takes another dialect's \A or \z for a letter.
  if (escapes.some((each) => /^\\([AZzhQERGKX]|[pP]$)/.test(each)))
    return undefined;
  const isUnicode =
    escapes.some((each) => /^\\[pPu]\{/.test(each)) ||
    /[\u{10000}-\u{10ffff}]/u.test(pattern);
  return orNothing(
    () => new RegExp(pattern, isUnicode ? "u" : "").flags,
    SyntaxError,
  );
}
