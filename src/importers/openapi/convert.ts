import type { HttpCall } from "../../model/http-call.js";
import type { ImportedTool } from "../../model/imported.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { UserError } from "../../util/errors.js";
import { buildSpec, type BuiltSpec } from "../flags/build.js";
import { flagOf } from "../json-schema/node.js";
import { sampleInput } from "../json-schema/sample.js";
import { condense, sentence } from "../json-schema/wording.js";
import { accessOf, serverOf, variableName, variablesOf } from "./access.js";
import { type Api, type Operation, textOf, Unservable } from "./api.js";
import { bodyOf } from "./body.js";
import { declaredType } from "./declared-header.js";
import { effectOf } from "./effect.js";
import { inputsOf } from "./inputs.js";
import { successOf } from "./media.js";
import { type Paged, pagingOf } from "./paging.js";
import { parametersOf } from "./parameters.js";
import { resultHeadersOf } from "./result-headers.js";
import { routeOf } from "./route.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_DESCRIPTION = 1000;
const LOSSES_SHOWN = 3;

export interface Wanted {
  service: string;
  name: string;
  runtimeDir: string;
  /** What the user said of it. */
  choices: Omit<ImportedTool, "operation">;
}

/** The tool for an operation, or the reason why there can be none. */
export function convert(
  api: Api,
  operation: Operation,
  wanted: Wanted,
): BuiltSpec | string {
  try {
    return build(api, operation, wanted);
  } catch (error) {
    const isTooLarge =
      error instanceof UserError && error.code === "spec_too_large";
    if (error instanceof Unservable || isTooLarge) return error.message;
    throw error;
  }
}

function build(
  api: Api,
  operation: Operation,
  { service, name, choices, runtimeDir }: Wanted,
): BuiltSpec {
  const { method } = operation;
  if (method === "TRACE") throw new Unservable("fetch cannot send TRACE.");
  const { path, placeholders, search } = routeOf(operation);
  const all = parametersOf(api, operation, placeholders);
  const offered = bodyOf(api, operation, all);
  const success = successOf(api, operation);
  const { auth, parameters, body } = accessOf(
    api,
    operation,
    service,
    all,
    offered,
  );
  const paged =
    method === "GET" ? pagingOf(api, parameters, success) : undefined;
  const pagination =
    paged && (paged.paging.by === "byOffset" ? "offset" : "cursor");
  const own = parameters.filter((each) => !paged?.replaced.includes(each));
  const { schema, losses, fields, wireBody } = inputsOf(
    api,
    own,
    body,
    pagination ? [pagination, "limit"] : [],
  );

  const isParameter = ([key]: [string, string]): boolean =>
    own.some((each) => each.name === key);
  const sentAs = declaredType(api, all, "content-type");
  const http: HttpCall = {
    method,
    path,
    baseUrlEnv: variableName(service, "base_url"),
    baseUrl: serverOf(api, operation),
    fields,
    fixedQuery: Object.fromEntries(
      [...new URLSearchParams(search)].filter((pair) => !isParameter(pair)),
    ),
    body: body &&
      wireBody && {
        ...wireBody,
        contentType:
          body.encoding === "json" &&
          sentAs?.includes("json") &&
          body.contentType === "application/json"
            ? sentAs
            : body.contentType,
      },
    accept: declaredType(api, all, "accept") ?? success.accept,
    resultHeaders: paged ? undefined : resultHeadersOf(api, operation),
    auth,
    paging: paged?.paging,
    runtimeDir,
    sample: sampleInput(schema, fields),
  };
  const { spec } = buildSpec(
    {
      timeout: DEFAULT_TIMEOUT_MS,
      ...choices,
      description: descriptionOf(operation),
      pagination: pagination ?? "none",
    },
    { identity: { name, verb: effectOf(operation) }, inputSchema: schema },
  );
  if (paged) fitLimit(spec.inputSchema, paged.sizes);
  const env = [
    `${http.baseUrlEnv}${http.baseUrl ? "?" : ""}`,
    ...variablesOf(auth),
  ];

  const more = losses.length - LOSSES_SHOWN;
  const warnings = [
    ...losses.slice(0, LOSSES_SHOWN).map((loss) => `${name}: at ${loss}.`),
    ...(more > 0
      ? [`${name}: ${more} more such places have a comment in its file.`]
      : []),
    ...(http.sample
      ? []
      : [
          `${name}: no input that fits its schema was found, so the test of its request is a todo.`,
        ]),
  ];
  return { spec: { ...spec, env, http }, warnings };
}

function descriptionOf({ summary, address, raw, shared }: Operation): string {
  const detail = textOf(raw.description);
  const isRepeated = detail
    .toLowerCase()
    .startsWith(summary.replace(/\.$/, "").toLowerCase());
  const own = [!isRepeated && summary && sentence(summary), detail]
    .filter(Boolean)
    .join(" ");
  const text = own || textOf(shared.summary ?? shared.description);
  const said =
    condense(text, MAX_DESCRIPTION) ||
    condense(`Calls ${address}.`, MAX_DESCRIPTION);
  return flagOf(raw.deprecated) ? `Deprecated. ${said}` : said;
}

/** Narrows our `limit` to the page sizes that the API takes. */
function fitLimit(
  { properties = {} }: JsonSchema,
  sizes: Paged["sizes"],
): void {
  const { minimum = 1, maximum = 1, ...limit } = properties.limit ?? {};
  const most = Math.max(minimum, Math.min(maximum, sizes.maximum ?? maximum));
  const least = Math.min(most, Math.max(minimum, sizes.minimum ?? minimum));
  const usual = Math.min(most, Math.max(least, Number(limit.default)));
  properties.limit = {
    ...limit,
    minimum: least,
    maximum: most,
    default: usual,
  };
}
