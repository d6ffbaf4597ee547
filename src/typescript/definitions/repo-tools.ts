import type { KnownFramework } from "../../frameworks/framework.js";
import {
  fileOf,
  isInSpan,
  isUnknown,
  type RepoTool,
  type Span,
  type ToolOutline,
} from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { namesRuntime } from "../modules/resolve.js";
import { MAX_CODE_CHARS, sourcesOf } from "../modules/sources.js";
import { isInvocation } from "../syntax/nodes.js";
import {
  depthProblem,
  pathOf,
  syntaxError,
  type SyntaxProblem,
} from "../syntax/parse.js";
import { spanOf } from "../syntax/span.js";
import { evaluatorOf } from "../values/evaluator.js";
import { RUNTIME_MODULE, UNDEFINED } from "../values/value.js";
import { type ContractFields, toContract } from "./contract.js";
import { readDiscovered } from "./discovery.js";
import { combined } from "./fields.js";
import { readFrameworkCalls } from "./framework-calls.js";
import { type Merged, mergeReadings } from "./merge.js";
import { readOffers } from "./offers.js";
import {
  hasExactName,
  importedFrameworks,
  isParticular,
  type Reading,
} from "./reading.js";
import { nameByHolder } from "./record-key.js";
import { readShapes } from "./shapes.js";
import { isUnused } from "./unused.js";

export interface RepoTools {
  tools: RepoTool[];
  /** The registrations and lists of which source does not show every tool. */
  unresolved: Span[];
  /** The first syntax error of each file that may hold tools and was left out. */
  unparsed: SyntaxProblem[];
  /** The files that were left out for their length. */
  oversized: string[];
}

const WORTH_PARSING = {
  test: (text: string): boolean =>
    /tool(?!tip|bar)|functionDeclarations|input_?schema/i.test(text) ||
    (/description/i.test(text) && /schema|param/i.test(text)),
};

const sources = new WeakMap<RepoTool, Merged>();

/** The code that a tool was read from. */
export function mergedOf(tool: RepoTool): Merged {
  const merged = sources.get(tool);
  if (!merged) throw new Error(`${tool.name} was not read from source.`);
  return merged;
}

/** Finds the tools that are written in a framework's own form, or the repo's. */
export function findRepoTools(
  project: Project,
  paths: readonly string[],
  guarded: readonly ToolOutline[],
): RepoTools {
  // A file of guarded tools is searched only if it also imports a framework.
  const homes = new Set(guarded.map(fileOf));
  const isTooLong = (path: string): boolean =>
    project.draft.text(path).length > MAX_CODE_CHARS;
  const files = sourcesOf(project).matching(
    WORTH_PARSING,
    paths.filter(
      (path) =>
        !isTooLong(path) &&
        !namesRuntime(project, path) &&
        (!homes.has(path) || importedFrameworks(project, [path]).length > 0),
    ),
  );
  const problems = new Map(
    files.map((file) => [file, syntaxError(file) ?? depthProblem(file)]),
  );
  const sound = files.filter((file) => !problems.get(file));
  const isGuarded = ({ node, name }: Reading): boolean =>
    [node, ...(name?.origins ?? [])]
      .filter((each) => homes.has(pathOf(each)))
      .some((each) =>
        guarded.some(({ source }) => isInSpan(spanOf(each), source.definition)),
      );
  const known = [
    ...readDiscovered(project),
    ...sound.flatMap((file) => [
      ...readFrameworkCalls(project, file),
      ...readOffers(project, file),
    ]),
  ];
  // What a framework's call is given has been read with that call.
  const read = new Set(
    known
      .filter(hasExactName)
      .flatMap(({ node, fields }) =>
        fields.objects.filter(
          (object) => isInvocation(node) && object.getParent() === node,
        ),
      ),
  );
  const shapes = sound.flatMap((file) => readShapes(project, file, read));
  const generic = known.filter(
    (each) =>
      !isParticular(each) &&
      each.registered !== undefined &&
      !handsOnGuarded(each),
  );
  // A tool of another package, or of a test, is not this project's.
  const own = new Set(paths);
  const tools = mergeReadings(known.filter(isParticular), shapes)
    .filter(
      (each) =>
        !each.readings.some(isGuarded) && own.has(pathOf(each.definition)),
    )
    .map((each) => {
      const tool = toRepoTool(project, each, generic);
      sources.set(tool, each);
      return tool;
    });
  return {
    tools,
    unresolved: [...new Set(generic.map(({ node }) => node))].map(spanOf),
    unparsed: [
      ...[...problems.values()].flatMap((problem) => problem ?? []),
      ...paths
        .filter((path) => project.draft.text(path).startsWith("\uFFFD\uFFFD"))
        .map((file) => ({ file, line: 1, message: "It is not UTF-8." })),
    ],
    oversized: paths.filter(isTooLong),
  };
}

function handsOnGuarded({ fields }: Reading): boolean {
  const name = fields.values.name?.value;
  return name?.kind === "opaque" && name.module === RUNTIME_MODULE;
}

function toRepoTool(
  project: Project,
  { readings, definition }: Merged,
  generic: readonly Reading[],
): RepoTool {
  const [first] = readings;
  const { values } = combined(readings.map(({ fields }) => fields));
  const states = readings.flatMap(({ registered }) =>
    registered === undefined ? [] : [registered],
  );
  const isUnreached = states.length === 0;
  const registered =
    states.includes(true) ||
    (isUnreached
      ? !isUnused(project, definition) && null
      : states.includes(null) && null);

  // A helper that we could not follow it through may add hints.
  const helpers =
    isUnreached && !first.framework
      ? generic.filter(({ node }) => isInvocation(node))
      : [];
  const defaultSchema = readings.find(
    (each) => each.defaultSchema,
  )?.defaultSchema;
  const isHidden = (field: string): boolean => {
    if (field === "name") return true;
    if (
      !/^(description|inputSchema|isReadOnly|isDestructive)$/.test(field) ||
      (field === "inputSchema" && defaultSchema)
    )
      return false;
    return [first, ...helpers].some(
      ({ fields }) =>
        fields.hidden.some((each) => each === field) ||
        (field.startsWith("is") && field in fields.values),
    );
  };
  const name =
    first.isKeyed && isUnreached ? nameByHolder(project, first) : first.name;
  const fields: ContractFields = new Map(
    Object.entries({
      ...values,
      name: { node: values.name?.node, value: name ?? UNDEFINED },
    }),
  );
  fields.delete("handler");
  const contract = toContract(
    evaluatorOf(project),
    definition,
    fields,
    isHidden,
  );

  // What the registration sends is not known, so the definition's schema may be only a part of it.
  const sent = first.fields.values.inputSchema;
  if (
    sent &&
    sent !== values.inputSchema &&
    !isUnknown(contract, "inputSchema", "inputSchema.properties")
  )
    contract.unknown.push("inputSchema.properties");
  return {
    ...contract,
    inputSchema:
      contract.inputSchema ??
      defaultSchema ??
      (isUnknown(contract, "inputSchema")
        ? {}
        : { type: "object", properties: {} }),
    form: "repo",
    framework: (
      readings.find(({ framework }) => framework)?.framework ??
      likelyFramework(project, first, helpers)
    )?.id,
    registered,
  };
}

/** For a tool in the repo's own form: the one framework that fits, if there is only one. */
function likelyFramework(
  project: Project,
  { node, fields }: Reading,
  helpers: readonly Reading[],
): KnownFramework | undefined {
  const imported = importedFrameworks(project);
  const key = fields.values.inputSchema?.key;
  const choices = [
    [...new Set(helpers.map(({ framework }) => framework))],
    importedFrameworks(project, [pathOf(node)]),
    imported,
    imported.filter(({ schemaKey }) => schemaKey === key),
  ];
  return choices.find(({ length }) => length === 1)?.[0];
}
