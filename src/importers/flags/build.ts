import {
  DEFAULT_MAX_RESULT_CHARS,
  type Pagination,
} from "../../model/choices.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { capitalize, words } from "../../model/name.js";
import {
  type InferredSafety,
  safetyOf,
  warningIn,
} from "../../model/safety.js";
import { type Example, type ToolSpec } from "../../model/tool-spec.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { checkAmount, checkEnvName, checkText } from "./check-options.js";
import { decideSafety } from "./decide-safety.js";
import { exampleFromParams, parseExample } from "./examples.js";
import { withGeneratedParams } from "./generated-params.js";
import { identify, type Identity } from "./identity.js";
import { parseFields } from "./nest.js";
import type { ToolOptions } from "./options.js";
import { objectOf, paramsOf } from "./param.js";

export const TWO_WORDS =
  "has two words. With a service in front (service_action_resource) it stays distinct beside other servers' tools.";

export interface BuiltSpec {
  spec: ToolSpec;
  warnings: string[];
}

/** What a spec file or an API description says, and flags cannot. */
export interface Declared {
  identity?: Identity;
  /** In place of what the name's verb implies. */
  inferred?: InferredSafety;
  inputSchema?: JsonSchema;
  outputSchema?: JsonSchema;
  /** Makes an example's input fit `inputSchema`, where that was reshaped. */
  adaptExample?: (input: Example["input"]) => Example["input"];
  annotations?: ToolSpec["annotations"];
}

/** Turns flags or a wizard's answers into a whole, checked spec. */
export function buildSpec(
  options: ToolOptions,
  declared: Declared = {},
): BuiltSpec {
  const identity = declared.identity ?? identify(options);
  const inferred = declared.inferred ?? safetyOf(identity.verb);
  const safety = decideSafety(inferred, options);
  const pagination = options.pagination ?? defaultPagination(identity);
  const responseFormat = options.responseFormat ?? "json";

  const params = declared.inputSchema
    ? paramsOf(declared.inputSchema)
    : parseFields(options.params ?? [], "parameter");
  const inputSchema = {
    ...declared.inputSchema,
    ...objectOf(withGeneratedParams(params, pagination, responseFormat)),
  };
  const outputSchema = options.returns?.length
    ? objectOf(parseFields(options.returns, "returned field"))
    : declared.outputSchema;
  const resultSchema =
    pagination === "none" ? outputSchema : pageOf(pagination, outputSchema);
  const examples = options.examples?.length
    ? options.examples.map((given) =>
        parseExample(given, inputSchema, resultSchema, declared.adaptExample),
      )
    : exampleFromParams(declared.inputSchema ? [] : params);

  const { title, prompt, timeout } = options;
  const spec: ToolSpec = {
    name: identity.name,
    description: descriptionOf(identity.name, options),
    inputSchema,
    outputSchema,
    pagination,
    responseFormat,
    title: title === undefined ? title : checkText("--title", title),
    prompt: prompt === undefined ? prompt : checkText("--prompt", prompt),
    examples,
    env: [...new Set(options.env?.map(checkEnvName))],
    ...safety,
    maxResultChars: checkAmount(
      "--max-result-chars",
      options.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS,
    ),
    annotations: declared.annotations,
    timeoutMs:
      timeout === undefined ? timeout : checkAmount("--timeout", timeout),
    validate: options.validate ?? false,
    permissions: options.permissions ?? false,
  };

  const warning =
    spec.isReadOnly || spec.isDestructive || options.destructive !== undefined
      ? undefined
      : warningIn(spec.description);
  const warnings = [
    !declared.identity &&
      words(spec.name).length === 2 &&
      `${spec.name} ${TWO_WORDS}`,
    options.description === undefined &&
      "The description was made from the name. Improve it: the model chooses tools by it.",
    warning !== undefined &&
      `${spec.name} runs with no approval, yet its description says ${quote(warning)} Pass --destructive, or set isDestructive in the file.`,
    warning === undefined &&
      spec.isDestructive === null &&
      `${spec.name} is treated as writing, and isDestructive is undeclared. Decide with --destructive or --no-destructive (or --read-only), or set it in the file.`,
  ].filter((each) => each !== false);
  return { spec, warnings };
}

function defaultPagination({ verb }: Identity): Pagination {
  return verb?.word === "list" || verb?.word === "search" ? "offset" : "none";
}

function descriptionOf(
  name: string,
  { description, yes }: ToolOptions,
): string {
  if (description !== undefined) return checkText("--description", description);
  if (!yes) {
    throw invalid(
      "missing_description",
      `${name} needs a description, and there is no terminal to ask in.`,
      `Pass --description "…", or --yes to accept one made from the name.`,
    );
  }
  const [first = "", ...rest] = words(name);
  return `${capitalize(first)}${rest.length > 1 ? ":" : ""} ${rest.join(" ")}.`;
}

/** What an example's output must look like when the tool returns pages. */
function pageOf(
  pagination: Pagination,
  item: JsonSchema | undefined,
): JsonSchema {
  const integer = { type: "integer" };
  const integerOrNull = { type: ["integer", "null"] };
  const properties: Record<string, JsonSchema> = {
    items: {
      type: "array",
      items: item ?? {},
    },
    count: integer,
    has_more: { type: "boolean" },
    ...(pagination === "cursor"
      ? { next_cursor: { type: ["string", "null"] } }
      : { total: integerOrNull, offset: integer, next_offset: integerOrNull }),
  };
  return { type: "object", properties, required: Object.keys(properties) };
}
