// create-agent-tool runtime: schema.ts revision 1 6d8b0b67fa77c0ff
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { z } from "zod";
import type { AnyTool, JsonObject } from "./types.js";

/** The keywords that the runtime reads. */
export interface JsonSchema {
  $schema?: string;
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  required?: string[];
  prefixItems?: JsonSchema[];
  items?: JsonSchema;
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
}

export function inputJsonSchema(
  schema: z.ZodType,
  isReadOnly: boolean,
): AnyTool["inputJsonSchema"] {
  const json = toJsonSchema(schema, "input");
  // A tool that writes refuses unknown keys, so the model is told up front.
  if (!isReadOnly && json.properties) {
    json.additionalProperties ??= false;
  }
  return { ...json, type: "object" };
}

export function outputJsonSchema(
  schema: z.ZodType | undefined,
): JsonObject | undefined {
  // An absent result is sent as "Done.", which no object schema allows.
  if (!schema || schema._zod.optout) {
    return undefined;
  }
  const json = toJsonSchema(schema, "output");
  return json.type === "object" ? { ...json } : undefined;
}

function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const json = z.toJSONSchema(schema, {
    io,
    // One field with no JSON form must not take every tool off the list.
    unrepresentable: "any",
    override: ({ jsonSchema }) => trim(jsonSchema as JsonSchema),
  }) as JsonSchema;
  const copy = { ...json };
  Reflect.deleteProperty(copy, "$schema");
  return copy;
}

const KNOWN_FORMATS = /^(date|time|date-time|duration|email|uuid|ipv[46])$/;
const LOOKAROUND = /\(\?<?[=!]/;

/** Drops what wastes tokens or what providers refuse. Parsing still checks it. */
function trim(node: JsonSchema): void {
  if (node.minimum === Number.MIN_SAFE_INTEGER) {
    Reflect.deleteProperty(node, "minimum");
  }
  if (node.maximum === Number.MAX_SAFE_INTEGER) {
    Reflect.deleteProperty(node, "maximum");
  }
  if (
    KNOWN_FORMATS.test(node.format ?? "") ||
    LOOKAROUND.test(node.pattern ?? "")
  ) {
    Reflect.deleteProperty(node, "pattern");
  }
  // A string with several patterns lists them here.
  if (node.type === "string" && node.allOf) {
    node.allOf = node.allOf.filter((n) => !LOOKAROUND.test(n.pattern ?? ""));
    if (node.allOf.length === 0) {
      Reflect.deleteProperty(node, "allOf");
    }
  }
}
