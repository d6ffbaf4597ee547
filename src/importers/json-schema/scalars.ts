import { flagsFor, type JsonSchema } from "../../model/json-schema.js";
import { quote } from "../../util/text.js";
import { asType, hasType, type SchemaNode } from "./node.js";

export type Report = (loss: string) => void;

// The standard formats that zod has no equal of. Any other is only a label.
const UNCHECKED =
  /^(time|(idn-)?hostname|idn-email|iri|[iu]ri-reference|uri-template|(relative-)?json-pointer|regex)$/;
// They say how a value is stored or shown, not which values fit.
const HINTS = /^(u?int\d*|float|double|password|binary|string)$/;
// JSON Schema's "uuid" is any 8-4-4-4-12 digits, which zod calls a GUID.
const RENAMED = new Map([
  ["uuid", "guid"],
  ["url", "uri"],
  ["byte", "base64"],
]);

export function zodFormat(format: string | undefined): string | undefined {
  return RENAMED.get(format ?? "") ?? format;
}

export function tidyString(node: SchemaNode, report: Report): JsonSchema {
  const { minLength, maxLength } = node;
  let { format, pattern } = node;
  if (format !== undefined && HINTS.test(format)) format = undefined;
  if (format !== undefined && UNCHECKED.test(format))
    report(
      `the format ${quote(format)} is shown to the model, but not checked`,
    );
  if (pattern !== undefined && flagsFor(pattern) === undefined) {
    report(
      `the pattern ${quote(pattern)} is not valid in JavaScript, and is not checked`,
    );
    pattern = undefined;
  }
  return {
    type: "string",
    format: zodFormat(format),
    pattern,
    minLength: minLength || undefined,
    maxLength,
  };
}

export function tidyNumber(node: SchemaNode, type: string): JsonSchema {
  const {
    minimum,
    maximum,
    exclusiveMinimum: above,
    exclusiveMaximum: below,
  } = node;
  const multipleOf = (node.multipleOf ?? 0) > 0 ? node.multipleOf : undefined;
  if (type === "number")
    return {
      type,
      minimum,
      maximum,
      exclusiveMinimum: above,
      exclusiveMaximum: below,
      multipleOf,
    };
  // Gemini refuses exclusive bounds, and whole numbers need none.
  return {
    type,
    minimum:
      above === undefined
        ? minimum
        : Math.max(Math.floor(above) + 1, minimum ?? -Infinity),
    maximum:
      below === undefined
        ? maximum
        : Math.min(Math.ceil(below) - 1, maximum ?? Infinity),
    multipleOf,
  };
}

/** Nothing, if the choices are not all plain values. */
export function tidyEnum(
  { type, enum: all = [] }: SchemaNode,
  report: Report,
): JsonSchema | undefined {
  if (all.some((value) => typeof value === "object" && value !== null)) {
    report("a choice among objects or lists is not checked");
    return undefined;
  }
  if (
    all.some((value) => Number.isInteger(value) && !Number.isSafeInteger(value))
  ) {
    report("a choice among integers too long for JavaScript is not checked");
    return undefined;
  }
  // Unquoted in YAML, `[1, 2]` are numbers, though the author said string.
  const read = [...new Set(all.map((value) => asType(value, type)))];
  const strays = read.filter(
    (value) => type && value !== null && !hasType(value, type),
  );
  if (strays.length > 0)
    report(
      `the choice ${quote(String(strays[0]))} is not of the type ${quote(type ?? "")}, and is accepted all the same`,
    );
  const values = read.filter((value) => !type || value !== null);
  return strays.length > 0 || values.length === 0
    ? { enum: read }
    : { type, enum: values };
}
