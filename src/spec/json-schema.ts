import { z } from "zod";

/** The keywords that a spec's schemas are written in. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  format?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
}

/** Why a value does not fit a schema, if it does not. */
export function misfit(
  value: unknown,
  schema: JsonSchema,
): z.ZodError | undefined {
  const json = schema as z.core.JSONSchema.JSONSchema;
  return z.fromJSONSchema(json).safeParse(value).error;
}
