import { Draft } from "../../files/draft.js";
import { candidatesFor } from "../../forms/repo/choose-sibling.js";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { siblingsOf } from "../../inventory/siblings.js";
import {
  addressOfLine,
  fileOf,
  isUnknown,
  labelOf,
  type RepoTool,
} from "../../model/contract.js";
import { caseOf, folded, nameAmong, titleOf } from "../../model/renaming.js";
import { entriesOf } from "../../model/schema-nodes.js";
import { type RepoToolEntry, summaryOf } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { fromFlag } from "../../project/flag-paths.js";
import { openProject, type Project } from "../../project/project.js";
import { missingOf, requirementsOf } from "../../project/requirements.js";
import { commandsFor } from "../../project/upgrades.js";
import { pickVersions } from "../../project/versions.js";
import type { CloneReport } from "../../typescript/clone/request.js";
import { mergedOf } from "../../typescript/definitions/repo-tools.js";
import { importCalledAsValues } from "../../typescript/edit/value-imports.js";
import { Footprint } from "../../typescript/footprint/footprint.js";
import { keepFormatted } from "../../typescript/style/keep-formatted.js";
import { cannotParse } from "../../typescript/syntax/parse.js";
import { invalid, refused, UserError } from "../../util/errors.js";
import { finishWork, inRepoForm } from "../add-from/repo-spec.js";
import { updateCatalog } from "../catalog.js";
import { writeFirst } from "./first-tool.js";
import { type Drafted, follow } from "./follow.js";
import { assertRepoCanHonour, siblingChoicesOf } from "./options.js";
import { readBack } from "./read-back.js";
import { removeRepoTool } from "./remove.js";
import { writeRepoTest } from "./write-test.js";

export interface AddedToRepo {
  tools: RepoToolEntry[];
  installs: string[][];
  notes: string[];
}

/** Drafts tools in the repo's own form. It writes no runtime and no config. */
export async function addRepoTools(
  project: Project,
  specs: readonly ToolSpec[],
  given: AddOptions,
  mustFollow: boolean,
): Promise<AddedToRepo> {
  const [first] = specs;
  const hasSibling =
    first &&
    candidatesFor(siblingsOf(project), first, siblingChoicesOf(project, given))
      .length > 0;
  if (
    !hasSibling &&
    (mustFollow ||
      (inventoryOf(project).guarded.length > 0 &&
        given.form !== "repo" &&
        project.config.form !== "repo" &&
        given.like === undefined))
  )
    throw refused(
      "no_registry",
      "The repo has no tool of its own to follow.",
      "Pass --form repo for the framework's own call.",
    );
  assertRepoCanHonour(specs, given);
  const options = {
    ...given,
    ...(given.dir !== undefined && { dir: fromFlag(project, given.dir) }),
  };
  // A file that cannot be read may hold the registry, or a tool of the same name.
  const [unparsed] = inventoryOf(project).unparsed;
  if (unparsed) throw cannotParse(unparsed);

  const added = [];
  for (const spec of specs) added.push(await addOne(project, spec, options));
  updateCatalog(project);

  const zod = requirementsOf(project.packages).filter(
    ({ name }) => name === "zod",
  );
  const missing = added.some(({ needsZod }) => needsZod)
    ? missingOf(project.packages, zod)
    : [];
  return {
    tools: added.map(({ entry }) => entry),
    installs:
      missing.length > 0
        ? await commandsFor(
            project,
            pickVersions(project.packages, missing, zod).picked,
          )
        : [],
    notes: [...new Set(added.flatMap(({ notes }) => notes))],
  };
}

/** What the first run said, such as where to register the tool: that run again, on a draft that is dropped. */
async function notesAgain(
  project: Project,
  spec: ToolSpec,
  options: AddOptions,
): Promise<string[]> {
  const scratch = openProject(project, new Draft(project.root, project.draft));
  return addOne(scratch, spec, { ...options, force: true }).then(
    ({ notes }) => notes,
    (error: unknown) => {
      if (error instanceof UserError) return [];
      throw error;
    },
  );
}

async function addOne(
  project: Project,
  asked: ToolSpec,
  options: AddOptions,
): Promise<{ entry: RepoToolEntry; notes: string[]; needsZod?: boolean }> {
  const choices = siblingChoicesOf(project, options);
  const named = { ...asked, name: nameFor(project, asked, options) };
  const spec = inRepoForm(named, options, false);
  const taken = inventoryOf(project).outlines.find(({ name = "" }) =>
    [spec.name, asked.name].map(folded).includes(folded(name)),
  );
  if (taken) {
    const same = inventoryOf(project).repo.find(
      (tool) => tool.name === taken.name,
    );
    const isWhereAsked = candidatesFor(siblingsOf(project), spec, choices).some(
      ({ tool }) => tool === same,
    );
    const isPlaced =
      isWhereAsked || (options.registerIn ?? options.framework) === undefined;
    const isLeftOut = options.register === false && !same?.registered;
    const isDone = isPlaced && (isLeftOut || same?.registered !== false);
    if (same && !options.force && isDone && isSame(same, spec)) {
      const notes = isLeftOut ? await notesAgain(project, asked, options) : [];
      return { entry: entryOf(same, spec), notes };
    }
    if (!same || !options.force) {
      const { toolExists } = await import("../edit/suggest.js");
      throw toolExists(project, taken, spec, options);
    }
    await removeRepoTool(project, same, { mayLoseWork: true });
  }

  const siblings = siblingsOf(project);
  const before = inventoryOf(project).outlines;
  const canFollow =
    choices.like !== undefined ||
    candidatesFor(siblings, spec, choices).length > 0;
  if (!canFollow && choices.set.size > 0)
    throw invalid(
      "invalid_option",
      "--set gives a field of the repo's own tools, and none was found to follow.",
      "Leave it out.",
    );
  if (!canFollow && choices.registry === undefined)
    assertNoneToFollow(project, choices.framework);
  const drafted = canFollow
    ? await follow(
        siblings,
        { spec: named, title: titleOf(asked.name) },
        choices,
        options,
      )
    : await writeFirst(project, spec, choices.registry, options);
  const { sibling, report, style } = drafted;
  const working = await finishWork(project, spec, drafted);
  importCalledAsValues(project);
  await keepFormatted(project.draft, style);
  const { tool, outlines, notes } = readBack(project, spec, {
    sibling: sibling?.tool,
    before,
    isRegistered: options.register !== false,
  });
  const footprint = new Footprint(project, tool, outlines);
  const siblingFiles = siblings.all.map((each) => fileOf(each.tool));
  const testing =
    options.test !== false
      ? await writeRepoTest(
          footprint,
          siblingFiles,
          options.test === true,
          style,
        )
      : [];
  return {
    entry: entryOf(tool, spec, drafted),
    needsZod: report.needsZod,
    notes: [
      ...report.notes.slice(0, 2),
      ...([asked.name, options.name].includes(spec.name)
        ? []
        : [`It is named ${spec.name}, as its siblings' names are written.`]),
      ...authorityNotes(report),
      ...report.notes.slice(2),
      ...working,
      ...notes,
      ...testing,
      ...safetyNotes(tool, spec, report),
    ],
  };
}

/** The framework's bare call would skip whatever the repo's own tools go through. */
function assertNoneToFollow(
  project: Project,
  framework: string | undefined,
): void {
  const unread = inventoryOf(project).repo.find(
    (tool) =>
      tool.registered !== false &&
      !mergedOf(tool).readings[0].isReadyMade &&
      (isUnknown(tool, "name")
        ? (framework ?? tool.framework) === tool.framework
        : tool.framework === undefined),
  );
  if (unread)
    throw refused(
      "cannot_follow",
      `The tool at ${addressOfLine(unread.source.definition)} cannot be followed, and the framework's own call might skip what it goes through.`,
      "Name a tool with --like, or a server or list with --register-in.",
    );
}

function nameFor(
  project: Project,
  spec: ToolSpec,
  options: AddOptions,
): string {
  const siblings = siblingsOf(project);
  const like = siblings.all.find(({ name }) => name === options.like);
  const [model = like] = like
    ? []
    : candidatesFor(siblings, spec, { ...siblingChoicesOf(project, options) });
  const names = siblings.all
    .filter(({ tool }) => tool.framework === model?.tool.framework)
    .map(({ name }) => name);
  // Where a repo's names differ in case, the sibling's own decides.
  const weighted =
    like && /[-_]|[a-z][A-Z]/.test(like.name)
      ? names.filter((name) => caseOf([name]) === caseOf([like.name]))
      : names;
  return nameAmong(
    spec.name,
    weighted,
    String(project.packages.manifest.name ?? ""),
  );
}

function isSame(
  tool: RepoTool,
  { description, inputSchema, isReadOnly, isDestructive }: ToolSpec,
): boolean {
  const own = entriesOf(tool.inputSchema?.properties);
  const asked = Object.entries(inputSchema.properties ?? {});
  const required = [tool.inputSchema?.required].flat();
  return (
    tool.description === description &&
    (tool.isReadOnly ?? isReadOnly) === isReadOnly &&
    (tool.isDestructive ?? isDestructive) === isDestructive &&
    own.length === asked.length &&
    asked.every(([key, field]) =>
      own.some(
        ([name, schema]) =>
          name === key &&
          schema.type === field.type &&
          schema.description === field.description &&
          required.includes(key) === inputSchema.required?.includes(key),
      ),
    )
  );
}

function entryOf(
  tool: RepoTool,
  { isReadOnly, isDestructive, isConcurrencySafe }: ToolSpec,
  drafted?: Drafted,
): RepoToolEntry {
  const flags = { isReadOnly, isDestructive, isConcurrencySafe };
  return {
    name: labelOf(tool),
    identifier: tool.source.identifier ?? null,
    file: fileOf(tool),
    ...flags,
    maxResultChars: null,
    summary: summaryOf(labelOf(tool), flags, null),
    form: "repo",
    like: drafted?.sibling?.name ?? null,
    copied: Object.fromEntries(drafted?.report.copied ?? []),
  };
}

function authorityNotes({ copied, guards }: CloneReport): string[] {
  return [
    ...(copied.size > 0
      ? [
          `Copied: ${[...copied].map(([key, value]) => `${key}${key.includes(" ") ? " " : "="}${value}`).join("; ")}.`,
        ]
      : []),
    ...(guards.size > 0 ? [`Kept its guards: ${[...guards].join(", ")}.`] : []),
  ];
}

function safetyNotes(
  tool: RepoTool,
  spec: ToolSpec,
  { approvalSwitch }: CloneReport,
): string[] {
  const isDeclared = (tool.isReadOnly ?? tool.isDestructive) !== undefined;
  const { label } =
    KNOWN_FRAMEWORKS.find(({ id }) => id === tool.framework) ?? {};
  const who = approvalSwitch
    ? `${approvalSwitch} makes ${label} wait until your app approves each call.`
    : tool.isDestructive
      ? "nothing here asks before it runs. A client may, going by the hint."
      : "its form has no switch that asks before it runs. See that your app does.";
  return [
    isDeclared
      ? "Its safety flags are declared here, not enforced."
      : "Its safety flags are not enforced, and source shows no field that declares them.",
    ...(spec.isDestructive ? [`${spec.name} is destructive: ${who}`] : []),
  ];
}
