import { reportsAbsence } from "../../forms/guarded/function-call.js";
import { buildSpec, type BuiltSpec } from "../../importers/flags/build.js";
import { contradiction } from "../../importers/flags/check-options.js";
import { identify } from "../../importers/flags/identity.js";
import { parseFields } from "../../importers/flags/nest.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { type Param, paramsOf } from "../../importers/flags/param.js";
import type { Pagination } from "../../model/choices.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { CASES, words } from "../../model/name.js";
import type { InferredSafety } from "../../model/safety.js";
import { splitAddress } from "../../project/config.js";
import { isCode, stemOf } from "../../project/files.js";
import { fileFromFlag } from "../../project/flag-paths.js";
import type { Project } from "../../project/project.js";
import { NotJson } from "../../typescript/checker/json-type.js";
import {
  readSignature,
  type Signature,
} from "../../typescript/checker/signature.js";
import { remembered } from "../../util/collections.js";
import { invalid, type UserError } from "../../util/errors.js";
import { oneOf, quote } from "../../util/text.js";
import { safetyOfFunction } from "./function-safety.js";

export interface FunctionSpec extends BuiltSpec {
  /** What the name and the function's code say, before any flag. */
  inferred: InferredSafety;
}

const OWN_PAGING = /^(limit|offset|cursor|page|take|skip|after|per_page)/;
// The wizard builds the spec anew for each answer, and the type checker is slow.
const signatures = new WeakMap<Project, Map<string, Signature>>();

/** The spec of a tool that calls the function which `--from` names. */
export function functionSpec(
  project: Project,
  options: AddOptions & { from: string },
): FunctionSpec {
  if (options.spec !== undefined) throw contradiction("--from", "--spec");
  const refined = parseFields(options.params ?? [], "parameter");
  const { from, params, context, env, returns } = options;
  const signature = remembered(
    remembered(signatures, project, () => new Map<string, Signature>()),
    JSON.stringify([from, params, context, env, returns]),
    () => signatureOf(project, options, refined),
  );
  const { call } = signature;
  const named = { ...options, ...nameFor(options, signature) };
  const identity = identify(named);
  const { inferred, notes } = safetyOfFunction(
    project,
    signature,
    identity,
    options,
  );
  const isFlattened = ({ name }: Param): boolean =>
    call.args.some(
      (each) => each.name === name && "flattened" in each && each.flattened,
    ) && !Object.hasOwn(signature.inputSchema.properties ?? {}, name);
  const inputSchema = refine(
    signature.inputSchema,
    // A lone object's fields may be named through it.
    refined.flatMap((each) =>
      isFlattened(each) ? paramsOf(each.schema) : each,
    ),
  );
  const result = signature.outputSchema;
  const canPage =
    result?.type === "array" &&
    !call.mayBeAbsent &&
    !Object.keys(inputSchema.properties ?? {}).some((key) =>
      OWN_PAGING.test(CASES.snake(key)),
    );
  const { spec, warnings } = buildSpec(
    {
      ...named,
      description: options.description ?? (signature.description || undefined),
      pagination: paginationFor(options, canPage, call.callee.name),
    },
    { inputSchema, inferred },
  );
  const isPaged = spec.pagination !== "none";
  const mayBeNull = call.mayBeAbsent && !reportsAbsence(spec, call);
  const own = isPaged ? result?.items : (spec.outputSchema ?? result);
  return {
    spec: {
      ...spec,
      call,
      outputSchema:
        (isPaged && spec.outputSchema) ||
        (own && mayBeNull ? { anyOf: [own, { type: "null" }] } : own),
    },
    warnings: [
      ...notes,
      ...signature.notes,
      ...untypedNotes(inputSchema),
      ...call.args.flatMap((each) =>
        each.source === "env"
          ? `${each.name} is given ${each.variable}, and the model is not asked for it.`
          : [],
      ),
      ...warnings,
    ],
    inferred,
  };
}

function signatureOf(
  project: Project,
  options: AddOptions & { from: string },
  refined: readonly Param[],
): Signature {
  const [given, name] = splitAddress(options.from.replace(/#$/, ""));
  const file = fileFromFlag(project, given);
  if (!isCode(file) || !project.draft.exists(file))
    throw invalid(
      "unknown_function",
      `${quote(given)} is ${project.draft.exists(file) ? "not TypeScript or JavaScript" : "not a file"}.`,
      "Name a file and a function that it exports: --from src/tickets.ts#searchTickets",
    );
  try {
    return readSignature(project, {
      file,
      name,
      context: options.context ?? [],
      env: options.env ?? [],
      refined: new Map(refined.map(({ name, schema }) => [name, schema])),
      readsResult: !options.returns?.length,
    });
  } catch (error) {
    throw error instanceof NotJson ? typeError(error) : error;
  }
}

function typeError({ message, path, kind }: NotJson): UserError {
  const [root] = path.split(/[.[]/);
  if (kind === "unresolved")
    return invalid(
      "unresolved_type",
      `${message}.`,
      "--from runs the type checker, so install the project's packages and generate its types first.",
    );
  const hints = {
    untyped: `Annotate it, or say who gives it: the model (--param ${root}:string, or :object), or your app (--context ${root}).`,
    input: `Change that type, or export a function that takes JSON and calls this one. If your app gives ${root}, pass --context ${root}.`,
    output:
      "Export a function that calls this one and returns plain data, or name the fields to send with --returns.",
  };
  return invalid(
    "unsupported_type",
    `${message}.`,
    hints[kind === "large" ? "output" : kind],
  );
}

function nameFor(
  { name, service, action, resource }: AddOptions,
  { call: { callee } }: Signature,
): Pick<AddOptions, "name"> {
  if ((name ?? action ?? resource) !== undefined) return {};
  const own = CASES.snake(callee.name);
  if (service !== undefined)
    return { name: `${service}_${own}`, service: undefined } as AddOptions;
  if (words(own).length > 1) return { name: own };
  throw invalid(
    "missing_name",
    `${callee.name} is one word, and a tool's name needs two or more.`,
    `Put a name first, such as: add ${CASES.snake(stemOf(callee.from.file))}_${own} --from …`,
  );
}

function paginationFor(
  { pagination }: AddOptions,
  canPage: boolean,
  callee: string,
): Pagination | undefined {
  if (pagination === "none" || (canPage && pagination !== "cursor"))
    return pagination;
  if (pagination === undefined) return "none";
  throw invalid(
    "unsupported_flag",
    `--pagination ${pagination} does not fit ${callee}: only a whole list is cut into pages, by offset.`,
    "Leave it out. A function's own paging parameters stay as they are.",
  );
}

/** Lays each `--param` over the function's parameter of that name. */
function refine(schema: JsonSchema, given: readonly Param[]): JsonSchema {
  const properties = { ...schema.properties };
  const required = new Set(schema.required);
  for (const { name, schema: field, isRequired } of given) {
    const own = properties[name];
    if (!own)
      throw invalid(
        "invalid_param",
        `The function has no parameter ${quote(name)} for the model to give.`,
        oneOf(name, Object.keys(properties)),
      );
    properties[name] = overlaid(own, field);
    if (isRequired) required.add(name);
    else if (!own.type && !own.anyOf) required.delete(name);
  }
  return { ...schema, properties, required: [...required] };
}

function overlaid(own: JsonSchema, given: JsonSchema): JsonSchema {
  if (own.items && given.items)
    return { ...own, ...given, items: overlaid(own.items, given.items) };
  if (!own.properties || !given.properties)
    return { description: own.description, ...given };
  return refine(
    { ...own, description: given.description ?? own.description },
    paramsOf(given),
  );
}

function untypedNotes({ properties = {} }: JsonSchema): string[] {
  return Object.entries(properties)
    .filter(([, { type, anyOf }]) => !type && !anyOf)
    .map(
      ([key]) =>
        `${key} takes any value, so the model is told nothing of it. Give its type: --param ${key}:string`,
    );
}
