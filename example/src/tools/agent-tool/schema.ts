// create-agent-tool runtime: schema.ts revision 3 960e164224ded362
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { z } from "zod";
import { tryParse } from "./repair.js";
import type { AnyTool, JsonObject } from "./types.js";

/** The keywords that the runtime reads. */
export interface JsonSchema {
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

/** What is read of zod's own definition of a schema or a check. */
interface Def {
  type?: string;
  pattern?: RegExp;
  checks?: { _zod: { def: Def } }[];
  element?: z.ZodType;
  innerType?: { _zod: { def: Def } };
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

export function outputJsonSchema(schema?: z.ZodType): JsonObject | undefined {
  // An absent result is sent as "Done.", which no object schema allows.
  if (!schema || schema._zod.optout) {
    return undefined;
  }
  const json = toJsonSchema(schema, "output");
  // The root stays open, for the warning about ignored arguments.
  drop(json, { additionalProperties: true });
  return json.type === "object" ? { ...json } : undefined;
}

function toJsonSchema(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const trim = io === "input" ? trimInput : trimOutput;
  const json = z.toJSONSchema(schema, {
    io,
    // One field with no JSON form must not take every tool off the list.
    unrepresentable: "any",
    override: ({ jsonSchema, zodSchema }) =>
      trim(jsonSchema as JsonSchema, zodSchema._zod.def as Def),
  });
  return drop({ ...json } as JsonSchema, { $schema: true });
}

const KNOWN_FORMATS = /^(date|time|date-time|duration|email|uuid|ipv[46])$/;
const VALUE_RULES = /^(format|pattern|propertyNames|multiple|min|max|excl)/;

/** Drops what wastes tokens or what clients refuse. Parsing still checks it. */
function trimInput(node: JsonSchema, def: Def): void {
  // Only zod's own definitions still have the flags.
  const defs = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  const patterns = [node, ...defs].map(({ pattern }) => pattern);
  const isMisread = !patterns.every(isPortable);
  drop(node, {
    minimum: node.minimum === Number.MIN_SAFE_INTEGER,
    maximum: node.maximum === Number.MAX_SAFE_INTEGER,
    pattern: isMisread || KNOWN_FORMATS.test(node.format ?? ""),
    // A string with several patterns lists them here.
    allOf: isMisread,
    id: true,
  });
}

/** Ajv reads a pattern with the `u` flag alone. Providers refuse lookaround. */
function isPortable(pattern: RegExp | string = ""): boolean {
  const strict = tryParse(() => new RegExp(pattern, "u"));
  const hasFlags = pattern instanceof RegExp && /[ims]/.test(pattern.flags);
  return !!strict && !hasFlags && !/\(\?<?[=!]/.test(strict.source);
}

/**
 * Keeps only the shape. Zod has checked the values, and a client that reads a
 * rule more strictly would reject the result of a finished write.
 */
function trimOutput(node: JsonSchema, def: Def): void {
  const { oneOf, properties } = node;
  // JSON has no `undefined`: an object leaves it out, and a list sends null.
  const required = node.required?.filter((key) => isTyped(properties?.[key]));
  Object.assign(node, required && { required }, oneOf && { anyOf: oneOf });
  const rules = Object.keys(node).filter((key) => VALUE_RULES.test(key));
  drop(node, {
    ...Object.fromEntries([...rules, "id", "oneOf"].map((key) => [key, true])),
    items: node.prefixItems ?? def.element?._zod.optout,
    additionalProperties: !node.additionalProperties,
    allOf: node.type,
  });
  if (isDate(def)) {
    // What JSON makes of a `Date`.
    Object.assign(node, { type: "string", format: "date-time" });
  }
}

/** A wrapper shares its inner schema's keywords, unless it adds `null`. */
function isDate({ type, innerType }: Def): boolean {
  return innerType && type !== "nullable"
    ? isDate(innerType._zod.def)
    : type === "date";
}

function isTyped(node: JsonSchema = {}): boolean {
  return node.anyOf?.every(isTyped) ?? Boolean(node.type ?? node.$ref);
}

/** Removes each keyword whose condition holds. */
function drop(node: JsonSchema, conditions: JsonObject): JsonSchema {
  for (const keyword of Object.keys(node).filter((key) => conditions[key])) {
    Reflect.deleteProperty(node, keyword);
  }
  return node;
}
