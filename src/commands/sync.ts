import { IMPORT_RULES } from "../check/project/import-rules.js";
import { followMoves } from "../check/project/moves.js";
import { PROJECT_RULES } from "../check/project/rules.js";
import { runRepairs, runRules } from "../check/run-rules.js";
import { isCheckable, nothingToCheck, prepare } from "../check/workspace.js";
import { commit } from "../files/commit.js";
import { type Change, Draft } from "../files/draft.js";
import type { PlacementOptions } from "../importers/flags/options.js";
import { inventoryOf } from "../inventory/inventory.js";
import {
  type Finding,
  type FindingsResult,
  RUN_SYNC,
  toFindingsResult,
} from "../model/finding.js";
import { openProject, type Project } from "../project/project.js";
import { locate } from "../project/root.js";
import { packageImporter, runtimeOf } from "../project/runtime-package.js";
import type { Outcome } from "./result.js";

export type SyncOptions = Pick<
  PlacementOptions,
  "cwd" | "dryRun" | "force" | "runtime"
>;

export interface SyncOutcome extends Outcome {
  /** What `check` would still report. */
  left: FindingsResult;
  /** The overwrites that need `--force`. */
  withheld: Change[];
  toolCount: number;
}

// What `--force` may overwrite.
const FORCED: string[] = [
  PROJECT_RULES.runtimeEdited.id,
  PROJECT_RULES.runtimeOutdated.id,
  IMPORT_RULES.importEdited.id,
];

export function sync(options: SyncOptions): Promise<SyncOutcome> {
  const location = locate(options.cwd);
  const { force = false } = options;
  return commit(location.root, options, async (draft) => {
    const inventory = inventoryOf(openProject(location, draft));
    prepare(inventory);
    if (!isCheckable(inventory)) throw nothingToCheck(inventory.project);
    const { project, notes } = await onOneRuntime(
      followMoves(inventory),
      options,
    );
    notes.push(...(await runRepairs(project, { force })));
    const left = toFindingsResult(
      (await runRules(project, { force })).map(asLeft),
    );
    return {
      warnings: notes,
      withheld:
        force || !left.findings.some(({ rule }) => FORCED.includes(rule))
          ? []
          : await changesByForce(project),
      left,
      toolCount: inventoryOf(project).tools.length,
    };
  });
}

/** Comes before the repairs, which write for the runtime that the project then has. */
async function onOneRuntime(
  project: Project,
  { runtime: asked, force = false }: SyncOptions,
): Promise<{ project: Project; notes: string[] }> {
  const { config, draft } = project;
  const to = asked ?? runtimeOf(project);
  const isThere =
    to === runtimeOf(project) &&
    (to === "package" ? config.runtimeDir : packageImporter(project)) ===
      undefined;
  if (isThere) return { project, notes: [] };
  const { moveRuntime } = await import("../check/repairs/move-runtime.js");
  const { notes } = await moveRuntime(project, to, { force });
  return { project: openProject(project, draft), notes };
}

/** All that a forced run would go on to change. It is that run, on a draft of its own, so the two cannot differ. */
async function changesByForce(project: Project): Promise<Change[]> {
  const draft = new Draft(project.root, project.draft);
  await runRepairs(openProject(project, draft), { force: true });
  return draft.changes();
}

/** Only trying shows that a registry has no safe place, so `check` could not say so. */
function asLeft(finding: Finding): Finding {
  return finding.rule === PROJECT_RULES.toolUnregistered.id
    ? { ...finding, fix: finding.fix.replace(RUN_SYNC, "Register it by hand") }
    : finding;
}
