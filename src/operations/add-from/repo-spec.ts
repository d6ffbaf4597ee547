import type { AddOptions } from "../../importers/flags/options.js";
import type { JsonSchema } from "../../model/json-schema.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { CloneReport } from "../../typescript/clone/request.js";
import type { Project } from "../../project/project.js";
import { NOT_IMPLEMENTED } from "../../typescript/clone/stub-body.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import { importNames } from "../../typescript/function-call/import-names.js";
import type { Style } from "../../typescript/style/style.js";
import { invalid, refused } from "../../util/errors.js";
import { importedNote, missingContext } from "../add/tool-context.js";

/** A function's tool as the repo's form can have it: with no pages, and an output schema only where `hasOutput`. */
export function inRepoForm(
  spec: ToolSpec,
  { pagination, returns }: Pick<AddOptions, "pagination" | "returns">,
  hasOutput: boolean,
): ToolSpec {
  const { call, inputSchema } = spec;
  if (!call) return spec;
  const isPaged = spec.pagination !== "none";
  if (isPaged && pagination !== undefined)
    throw invalid(
      "unsupported_flag",
      "--pagination with --from needs our runtime, and a tool in the repo's form has none.",
      "Leave it out, or pass --form guarded.",
    );
  const properties = Object.entries(inputSchema.properties ?? {}).filter(
    ([key]) => !isPaged || !/^(offset|limit)$/.test(key),
  );
  const own = withoutDates(spec.outputSchema ?? {});
  const result = isPaged ? { type: "array", items: own } : own;
  const keepsOutput = hasOutput || Boolean(returns?.length);
  // An output schema is an object's.
  const wrapsResult = keepsOutput && (call.mayBeAbsent || !result.properties);
  const mayBeNull = call.mayBeAbsent && result.type !== undefined;
  return {
    ...spec,
    call: { ...call, wrapsResult },
    pagination: "none",
    inputSchema: { ...inputSchema, properties: Object.fromEntries(properties) },
    outputSchema: wrapsResult
      ? {
          type: "object",
          properties: {
            result:
              call.returns === "data"
                ? orNull(result, mayBeNull)
                : orNull({ type: "string" }, call.mayBeAbsent),
          },
          required: ["result"],
        }
      : keepsOutput
        ? result
        : undefined,
  };
}

function orNull(schema: JsonSchema, mayBeNull: boolean): JsonSchema {
  return mayBeNull ? { anyOf: [schema, { type: "null" }] } : schema;
}

/** A framework checks a result before it is JSON, and cannot advertise a Date. */
function withoutDates(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (_, value: JsonSchema | null) => {
    if (value?.type === "date") return { description: value.description };
    const { properties, required } = value ?? {};
    const isTyped = (key: string): unknown =>
      properties?.[key]?.type ?? properties?.[key]?.anyOf;
    return Array.isArray(required)
      ? { ...value, required: required.filter(isTyped) }
      : value;
  }) as JsonSchema;
}

/** Drafts the imports of a handler that calls a function, and returns notes. Throws unless it can give the function all that it needs. */
export async function finishWork(
  project: Project,
  { call, name: tool }: ToolSpec,
  {
    report: { work },
    style,
    sibling,
  }: { report: CloneReport; style: Style; sibling: Footprint | undefined },
): Promise<string[]> {
  if (!call) return [];
  const { name } = call.callee;
  const hasStub = project.draft
    .changes()
    .some(({ after }) => after?.includes(`${tool} ${NOT_IMPLEMENTED}`));
  if (!work || hasStub)
    throw refused(
      "cannot_follow",
      `Source does not show how a handler like ${sibling?.name ?? "this"} takes its input and gives its result, so none can call ${name}.`,
      "Name another tool with --like, pass --form guarded, or leave out --from and write the call yourself.",
    );
  const signal = call.args.find(
    (each) =>
      each.source === "signal" || ("signalKey" in each && each.signalKey),
  );
  if (signal?.source === "signal" && !signal.isOptional && !work.hasSignal)
    throw invalid(
      "unsupported_flag",
      `${name} needs an AbortSignal, and source shows none that this handler gets.`,
      "Pass --form guarded, or make the parameter optional.",
    );
  const missing = work.context.find(({ exported }) => !exported);
  if (missing) throw missingContext(missing, `in ${work.file}`);
  const values = [
    { ...call.callee, name: work.callee },
    ...work.context.flatMap(({ exported }) => exported ?? []),
  ];
  await importNames(project, work.file, { values, types: work.types }, style);
  return [
    ...work.skippedChecks.map(
      (check) =>
        `${sibling?.name} calls ${check}, and this tool does not. See whether ${name} is safe without it.`,
    ),
    ...work.context.flatMap(importedNote),
    ...(signal && !work.hasSignal
      ? [`${name} gets no signal: source shows none that this handler gets.`]
      : []),
    ...(work.mayGoUnawaited
      ? [
          `${name} is async, and the sibling's handler is not. See that its caller awaits the result.`,
        ]
      : []),
    ...(work.isLoose
      ? [`Nothing here checks the model's arguments before ${name} gets them.`]
      : []),
  ];
}
