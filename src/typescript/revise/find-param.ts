import { isUnknown } from "../../model/contract.js";
import type { JsonSchema } from "../../model/json-schema.js";
import {
  type FoundParam,
  paramAt,
  type PathStep,
  takesNull,
  typeKeyOf,
} from "../../model/param-path.js";
import { entriesOf, type Schema } from "../../model/schema-nodes.js";
import { parameterNames } from "../footprint/slots.js";
import type { Subject } from "./subject.js";
import type { Ending } from "./zod-ending.js";

/** A parameter as it is to be. */
export interface ParamChange {
  path: PathStep[];
  schema: JsonSchema;
  isRequired: boolean;
}

type Reader = Pick<Subject, "tool" | "cloning">;

/** The schema that the tool's own code has. Some registrations put it under one key. */
export function ownSchemaOf({ tool, cloning }: Reader): {
  schema: Schema | undefined;
  pointer: string;
  wrapper?: string;
} {
  const [[wrapper, inner] = [], another] = entriesOf(
    tool.inputSchema?.properties,
  );
  return wrapper !== undefined &&
    !another &&
    cloning &&
    !parameterNames(cloning.sibling).includes(wrapper)
    ? { schema: inner, pointer: `inputSchema.properties.${wrapper}`, wrapper }
    : { schema: tool.inputSchema, pointer: "inputSchema" };
}

export function findParam(
  subject: Reader,
  path: readonly PathStep[],
): FoundParam | undefined {
  const { schema, pointer } = ownSchemaOf(subject);
  return paramAt(schema, path, pointer);
}

/** How a parameter differs from what is asked: in its `type`, only in its ending, or not at all. A description that is not given stays. */
export function differenceOf(
  { tool }: Reader,
  found: FoundParam,
  { schema, isRequired }: ParamChange,
): "type" | Ending | undefined {
  if (typeKeyOf(found.schema) !== typeKeyOf({ ...schema })) return "type";
  const list = found.pointer.replace(/properties\.[^.]*$/, "required");
  // A strict provider requires every field, so an optional one takes null.
  const isAsAsked =
    found.isRequired === isRequired ||
    (!isRequired && takesNull(found.schema)) ||
    (!found.isRequired && isUnknown(tool, list));
  const hasNeed =
    isAsAsked &&
    JSON.stringify(found.schema.default) === JSON.stringify(schema.default);
  const hasText =
    schema.description === undefined ||
    schema.description === found.schema.description;
  if (hasNeed && hasText) return undefined;
  return {
    description: hasText ? undefined : schema.description,
    need: hasNeed ? undefined : { isRequired, default: schema.default },
  };
}
