import { posix } from "node:path";
import { olderCopies } from "../../forms/guarded/revisions.js";
import type { Api } from "../../importers/openapi/api.js";
import { convert } from "../../importers/openapi/convert.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { RUN_SYNC } from "../../model/finding.js";
import type { ImportedApi } from "../../model/imported.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { CONFIG_FILE } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { RUNTIME_PACKAGE, runtimeOf } from "../../project/runtime-package.js";
import { UserError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { type AddContext, readAddContext } from "../add/add-context.js";
import { documentEnv } from "../add/remember.js";
import { readTesting, writeTest } from "../add/write-test.js";
import { type Drift, driftOf, findOwned, regenerate } from "./drift.js";
import type { ImportProblem, Refreshed, RefreshOptions } from "./problem.js";
import { readOffline, writeSnapshot } from "./snapshot.js";

export const TAKE_OVER = `delete its "create-agent-tool imported" comment`;

export function keptDespite(name: string, reason: string): string {
  return `${name} is kept, but would not be imported now. ${reason}`;
}

/** The remembered tools whose stamp the user has deleted. */
export function takenOver(
  project: Project,
  names: readonly string[],
): Set<string> {
  const owned = findOwned(project);
  return new Set(
    names.filter(
      (name) => !owned.get(name)?.tool && inventoryOf(project).named(name),
    ),
  );
}

/** `given` spares reading again what an import has in hand. */
export async function refreshService(
  project: Project,
  service: string,
  imported: ImportedApi,
  { force, reportOnly }: RefreshOptions,
  given: { api?: Api; addContext?: AddContext } = {},
): Promise<Refreshed> {
  const theirs = takenOver(project, Object.keys(imported.tools));
  const ours = Object.entries(imported.tools).filter(
    ([name]) => !theirs.has(name),
  );
  if (ours.length === 0) return { problems: [], notes: [] };
  const api =
    given.api ?? (await readOffline(project, imported).catch(asProblem));
  if (api instanceof UserError) {
    const fix = `${api.hint} Or correct imports.${service} in ${CONFIG_FILE}.`;
    return {
      problems: [
        { kind: "broken", file: CONFIG_FILE, message: api.message, fix },
      ],
      notes: [],
    };
  }

  const operations = new Map(
    api.operations.flatMap((each) => [
      [each.address, each],
      [each.id, each],
    ]),
  );
  const owned = findOwned(project);
  const runtimeDir =
    runtimeOf(project) === "package"
      ? RUNTIME_PACKAGE
      : (project.config.runtimeDir ?? "agent-tool");
  // Until the runtime is upgraded, a difference may be only that of two releases.
  const isOlder = olderCopies(project, runtimeDir).some(
    ({ isOwned }) => !isOwned,
  );
  const problems: ImportProblem[] = [];
  const notes = new Set<string>();
  let { addContext } = given;
  for (const [name, { operation: id, ...choices }] of ours) {
    const { tool: file, test } = owned.get(name) ?? {};
    const operation = operations.get(id);
    const doubts: string[] = [];
    const onDoubt = (reason: string) =>
      void doubts.push(keptDespite(name, reason));
    let spec: ToolSpec | string =
      `${api.label} no longer has the operation ${quote(id)}.`;
    try {
      const built =
        operation &&
        convert(
          api,
          { ...operation, onDoubt },
          { service, name, choices, runtimeDir },
        );
      spec = typeof built === "object" ? built.spec : (built ?? spec);
    } catch (error) {
      spec = asProblem(error).message;
    }
    if (typeof spec === "string") {
      const fix = `Correct its entry in ${CONFIG_FILE}, run \`create-agent-tool remove ${name}\`, or keep it as your own: ${TAKE_OVER}.`;
      problems.push({
        kind: "broken",
        tool: name,
        file: file ?? CONFIG_FILE,
        message: spec,
        fix,
      });
      continue;
    }

    const drifts =
      file === undefined
        ? undefined
        : driftOf(project, spec, { tool: file, test });
    // A tool and its test must agree, so an edit to either holds back both.
    const heldBy = force ? undefined : drifts?.find(({ edited }) => edited);
    problems.push(
      ...(drifts?.map((drift) =>
        problemOf(drift, name, api, heldBy, isOlder),
      ) ?? [missing(name)]),
    );
    if (reportOnly || heldBy || (drifts?.length === 0 && test)) continue;
    // `sync` has tried the runtime by now, and new code may not fit an old one.
    if (isOlder && !given.addContext && drifts?.length) {
      notes.add("Imported tools are regenerated once the runtime is upgraded.");
      continue;
    }
    addContext ??= await readAddContext(project, { register: false });
    const said = [
      ...doubts,
      ...(file ? newVariables(spec, project.draft.text(file)) : []),
      ...(await repair(addContext, spec, file, drifts, test !== undefined)),
    ];
    for (const note of said) notes.add(note);
  }
  if (addContext && imported.snapshot)
    await writeSnapshot(addContext, imported.snapshot, api, imported.tools);
  return { problems, notes: [...notes] };
}

/** A tool that worked fails until these are set. */
function newVariables({ env }: ToolSpec, before: string): string[] {
  return env
    .filter((name) => !name.endsWith("?") && !before.includes(name))
    .map((name) => `Imported tools now read ${name} from the environment.`);
}

async function repair(
  addContext: AddContext,
  spec: ToolSpec,
  present: string | undefined,
  drifts: Drift[] | undefined,
  hasTest: boolean,
): Promise<string[]> {
  const { project, layout } = addContext;
  const file =
    present ?? posix.join(layout.toolsDir, `${layout.stemOf(spec.name)}.ts`);
  // Something else has taken the missing file's place.
  if (!drifts && project.draft.exists(file)) return [];
  await regenerate(
    addContext,
    spec,
    drifts ?? [{ kind: "tool", path: file, toolFile: file }],
  );
  if (drifts?.length !== 0) documentEnv(addContext, spec.env);
  if (hasTest || project.config.tools?.[spec.name]?.test === false) return [];
  const { testing, notes } = await readTesting(addContext);
  return testing
    ? [
        ...notes,
        ...(await writeTest(addContext, testing, spec, {
          file,
          isRepeat: true,
        })),
      ]
    : notes;
}

function problemOf(
  { path, edited, isHarmless }: Drift,
  tool: string,
  { label }: Api,
  heldBy: Drift | undefined,
  isOlder: boolean,
): ImportProblem {
  const place = {
    tool,
    file: path,
    line: 1,
    ...(isOlder && edited !== "code" && { severity: "warning" as const }),
  };
  const differs = `It no longer matches ${isOlder ? "what this release makes of " : ""}${label}`;
  if (isHarmless)
    return {
      kind: "stale",
      ...place,
      severity: "info",
      message: "It is older than the test that would be written now.",
      fix: `${RUN_SYNC}.`,
    };
  return edited
    ? {
        kind: "edited",
        ...place,
        message:
          edited === "code"
            ? "This imported file was edited."
            : `${differs}, and regenerating it would lose a comment that was edited by hand.`,
        fix: `Run \`create-agent-tool sync --force\` to restore it, or keep the edit: ${TAKE_OVER}.`,
      }
    : {
        kind: "stale",
        ...place,
        message: `${differs}.`,
        fix: heldBy
          ? `Settle the edit to ${heldBy.path} first: the two are regenerated together.`
          : `${RUN_SYNC}.`,
      };
}

function missing(tool: string): ImportProblem {
  return {
    kind: "stale",
    tool,
    file: CONFIG_FILE,
    message: "It is listed as imported, but its file is missing.",
    fix: `${RUN_SYNC}, or take it out of "imports".`,
  };
}

function asProblem(error: unknown): UserError {
  if (error instanceof UserError) return error;
  throw error;
}
