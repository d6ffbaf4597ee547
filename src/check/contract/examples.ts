import * as z from "zod";
import { type FoundTool, isUnknown } from "../../model/contract.js";
import {
  joinPath,
  type Schema,
  subschemasOf,
} from "../../model/schema-nodes.js";
import { describeError } from "../../util/validate.js";
import type { Rule } from "../rule.js";
import type { Hit } from "../tool-rule.js";

export const EXAMPLES_VALID: Rule = {
  id: "examples-valid",
  severity: "error",
  reason: "A wrong example teaches wrong calls, and Anthropic refuses it.",
  isAboutTool: true,
};

/** `problems` has one entry for each example, which is `null` if it fits. */
export function misfitHits(problems: readonly (string | null)[]): Hit[] {
  return problems.flatMap((problem, index) =>
    problem === null
      ? []
      : {
          at: "examples",
          message: `Example ${index + 1} does not fit the schema: ${problem}`,
          fix: "Correct the example's input.",
        },
  );
}

/** What is wrong with each input, as far as source shows the schema. An input that it does not show is `undefined`. */
export function problemsWith(
  tool: FoundTool,
  inputs: readonly unknown[],
): (string | null)[] {
  if (inputs.length === 0) return [];
  const schema = z.fromJSONSchema(certainPartOf(tool));
  return inputs.map((input) => {
    const error =
      input === undefined ? undefined : schema.safeParse(input).error;
    return error ? describeError(error) : null;
  });
}

// These take more than their type says.
const LENIENT = /^(coerce\.|preprocess$|catch$)/;
// Source loses a pattern's flags, and the options of most formats.
const KEPT =
  /^(type|enum|const|properties|required|additionalProperties|items|anyOf|(min|max)(imum|Length|Items)|exclusiveM\w+)$/;

/** The input schema, less all that might refuse an input which the tool takes. */
function certainPartOf(tool: FoundTool): Schema {
  const root = structuredClone(tool.inputSchema ?? {});
  for (const { schema, pointer } of subschemasOf(root)) {
    const path = joinPath("inputSchema", pointer);
    const builder = tool.source.builders[path] ?? "";
    const isVague =
      LENIENT.test(builder) ||
      "prefixItems" in schema ||
      isUnknown(tool, path, `${path}.anyOf`);
    for (const keyword of Object.keys(schema))
      if (isVague || !KEPT.test(keyword)) delete schema[keyword];
    // A key that the schema has lost is ignored by zod, and still teaches a wrong call.
    if (isUnknown(tool, `${path}.properties`))
      delete schema.additionalProperties;
    else if (schema.properties && builder === "object")
      schema.additionalProperties ??= false;
  }
  return root;
}
