import { type JsonSchema, misfit } from "../../model/json-schema.js";
import { type Example, exampleSchema } from "../../model/tool-spec.js";
import { invalid } from "../../util/errors.js";
import { isRecord, tryJson } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { describeError } from "../../util/validate.js";
import { objectOf, type Param, readValue } from "./param.js";

const AFTER_EG =
  /\be\.g\.[,:]?\s*(?:(\[.*?\]|"(?:[^"\\]|\\.)*")|['‘“`](.*?)['’”`](?!\w)|(.+?)(?=\s+or\s|[,;)]|\.?\s*$|\.\s))/isu;

/** The value that follows "e.g." in a description, if it fits the schema. */
export function exampleIn(schema: JsonSchema): unknown {
  const [, json, quoted, bare] = AFTER_EG.exec(schema.description ?? "") ?? [];
  // A longer run of words is a sentence about the value, not a value.
  const short = bare && bare.split(/\s+/).length <= 3 ? bare : undefined;
  const text = json ?? quoted ?? short;
  if (text === undefined) return undefined;
  const whole = readValue(text, schema);
  if (whole !== undefined || !schema.items) return whole;
  const item = readValue(text, schema.items);
  return item === undefined ? undefined : [item];
}

/** One example made of the "e.g." values, when every required field has one. */
export function exampleFromParams(params: readonly Param[]): Example[] {
  const input = exampleOfFields(objectOf(params));
  return input ? [{ description: "A typical call", input }] : [];
}

function exampleOfFields({
  properties = {},
  required = [],
}: JsonSchema): Example["input"] | undefined {
  const given = Object.entries(properties).flatMap(([key, field]) => {
    const inner = exampleOfFields(field.items ?? field);
    const value = exampleIn(field) ?? (inner && field.items ? [inner] : inner);
    return value === undefined ? [] : [[key, value] as const];
  });
  const input = Object.fromEntries(given);
  return given.length > 0 && required.every((key) => key in input)
    ? input
    : undefined;
}

/** Reads an example input, or a whole `{ description, input, output }`. */
export function parseExample(
  given: string | Record<string, unknown>,
  inputSchema: JsonSchema,
  outputSchema: JsonSchema | undefined,
  adapt = (input: Example["input"]): Example["input"] => input,
): Example {
  const text = typeof given === "string" ? given : JSON.stringify(given);
  const value = tryJson(text);
  const refuse = (problem: string): Error =>
    invalid(
      "invalid_example",
      `The example ${quote(text)} ${problem}`,
      `Give a JSON object that fits the parameters, such as '{"symbol":"AAPL"}'.`,
    );
  if (value === undefined) throw refuse("is not JSON.");

  const whole = exampleSchema.safeParse(value).data;
  if (!isRecord(value)) throw refuse("is not an object.");
  const example = { ...whole, input: adapt(whole?.input ?? value) };
  const parts = [
    ["parameters", example.input, inputSchema],
    ["returned fields", example.output, outputSchema],
  ] as const;
  for (const [what, part, schema] of parts) {
    if (part === undefined || !schema) continue;
    const error = misfit(part, schema);
    const keys = Object.keys(schema.properties ?? {});
    if (error)
      throw refuse(`does not fit the ${what}. ${describeError(error, keys)}`);
  }
  return example;
}
