import RandExp from "randexp";
import type { WireField } from "../../model/http-call.js";
import { flagsFor, type JsonSchema, misfit } from "../../model/json-schema.js";
import { isRecord } from "../../util/json.js";

const FORMATS: Record<string, string> = {
  base64: "dGVzdA==",
  date: "2024-01-31",
  "date-time": "2024-01-31T12:00:00Z",
  duration: "P1D",
  email: "ada@example.com",
  guid: "123e4567-e89b-42d3-a456-426614174000",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",

  uri: "https://example.com/",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};
const ATTEMPTS = 12;
const MOST = 2000;

/** An input for the test: each field that a value can be found for, and all required ones. */
export function sampleInput(
  { properties = {}, required = [] }: JsonSchema,
  fields: readonly WireField[],
): Record<string, unknown> | undefined {
  const places = new Map(fields.map(({ key, place }) => [key, place]));
  const entries = Object.entries(properties).flatMap(([key, schema]) => {
    const suits = (value: unknown): boolean => {
      const text = (
        isRecord(value) ? Object.values(value) : [value].flat()
      ).join();
      if (places.get(key) === "path")
        return /\w/.test(text) && !/(^|[/\\])\.\.?($|[/\\])/.test(text);
      return (
        places.get(key) !== "header" ||
        /^[ -~]*$/.test(JSON.stringify(value).replace(/\\[nru]/, "\n"))
      );
    };
    // An empty object would leave its place in the path empty.
    const keys = Object.keys(schema.properties ?? { key: {} });
    const filled =
      places.get(key) === "path" ? { ...schema, required: keys } : schema;
    for (let variant = 0; variant < ATTEMPTS; variant++) {
      const value = sampleOf(filled, key, variant);
      if (value !== undefined && suits(value) && !misfit(value, schema))
        return [[key, value] as const];
    }
    return [];
  });
  const sample = Object.fromEntries(entries);
  return required.every((key) => key in sample) ? sample : undefined;
}

/** An input with no more fields than it needs, if one can be found. */
export function requiredSample(schema: JsonSchema): object | undefined {
  const all = sampleInput(schema, []);
  const needed =
    all &&
    Object.fromEntries(
      Object.entries(all).filter(([key]) => schema.required?.includes(key)),
    );
  return [needed, all].find((input) => input && !misfit(input, schema));
}

/** Each `variant` gives another value, where there are several. */
function sampleOf(schema: JsonSchema, key: string, variant: number): unknown {
  const turn = <T>(choices: T[]): T | undefined =>
    choices[variant % choices.length];
  if (schema.anyOf) {
    const branch = turn(
      schema.anyOf.filter(({ type, isDigits }) => type !== "null" && !isDigits),
    ) ?? {
      type: "null",
    };
    return sampleOf({ examples: schema.examples, ...branch }, key, variant);
  }
  if (schema.enum) return turn(schema.enum);
  switch (schema.type) {
    case "string":
      return textFor(schema, key, variant);
    case "integer":
    case "number":
      return numberFor(schema, variant);
    case "boolean":
      return variant % 2 === 0;
    case "null":
      return null;
    case "array": {
      const length = Math.min(
        schema.minItems ?? 1,
        schema.maxItems ?? MOST,
        MOST,
      );
      const items = Array.from({ length }, (_item, index) =>
        sampleOf(schema.items ?? {}, key, variant + index),
      );
      return items.includes(undefined) ? [] : items;
    }
    case "object":
      return objectFor(schema, variant);
    default:
      return key;
  }
}

function textFor(
  schema: JsonSchema,
  key: string,
  variant: number,
): string | undefined {
  const {
    format = "",
    pattern,
    minLength = 0,
    maxLength,
    examples = [],
  } = schema;
  const plain = `${key.replaceAll("_", "-")}${variant || ""}`
    .padEnd(Math.min(minLength, MOST), "x")
    .slice(0, maxLength);
  const usual = Object.hasOwn(FORMATS, format) ? FORMATS[format] : plain;
  if (pattern === undefined) return usual;
  const regex = new RegExp(pattern, flagsFor(pattern));
  const fits = (text: unknown): text is string =>
    typeof text === "string" &&
    text.length >= minLength &&
    text.length <= (maxLength ?? MOST) &&
    regex.test(text);
  if (Object.hasOwn(FORMATS, format)) return [usual, ...examples].find(fits);
  // Made from the pattern first: text that fails one can take very long to do so.
  return [...matching(pattern, minLength, variant), ...examples, usual].find(
    fits,
  );
}

function matching(
  pattern: string,
  minLength: number,
  variant: number,
): string[] {
  if (/\{\d{4,}/.test(pattern.replace(/,\d+\}/g, "}"))) return [];
  try {
    const generator = new RandExp(
      pattern.replace(/\{(\d+),\d{3,}\}/g, "{$1,}"),
    );
    let seed = variant + 1;
    generator.randInt = (low, high) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return low + (seed % (high - low + 1));
    };
    generator.max = Math.min(minLength, 100) * 2 + 4;
    return Array.from({ length: ATTEMPTS }, () => generator.gen());
  } catch (error) {
    // It reads only part of what JavaScript does.
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function numberFor(schema: JsonSchema, variant: number): number {
  const {
    multipleOf: step,
    minimum,
    maximum,
    exclusiveMinimum: above,
    exclusiveMaximum: below,
  } = schema;
  const low = minimum ?? above ?? -Infinity;
  const high = maximum ?? below ?? Infinity;
  const wanted = Math.min(
    Math.max(1, above === undefined ? low : above + 1) + variant,
    below === undefined ? high : below - 1,
  );
  const value =
    wanted < low || wanted === above || wanted > high
      ? (low + high) / 2
      : wanted;
  if (step === undefined) return value;
  const up = Math.ceil(value / step) * step;
  return Number((up > high ? up - step : up).toPrecision(12));
}

function objectFor(schema: JsonSchema, variant: number): object {
  const { properties = {}, additionalProperties: rest, checks = [] } = schema;
  const keys = new Set(schema.required);
  const spare = [...Object.keys(properties), ...(rest ? ["key"] : [])];
  for (const check of checks) {
    if ("groups" in check) check.groups[0]?.forEach((key) => keys.add(key));
    for (const key of check.kind === "minProperties" ? spare : []) {
      if (check.kind === "minProperties" && keys.size < check.count)
        keys.add(key);
    }
  }
  for (const check of checks) {
    if (check.kind === "dependentRequired" && keys.has(check.key))
      check.needs.forEach((key) => keys.add(key));
  }
  const fieldOf = (key: string): JsonSchema =>
    properties[key] ?? (typeof rest === "object" ? rest : {});
  return Object.fromEntries(
    [...keys].map((key) => [key, sampleOf(fieldOf(key), key, variant)]),
  );
}
