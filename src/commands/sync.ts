import { updateCatalog } from "../check/catalog.js";
import { asDrafted } from "../check/drafted.js";
import { type Review, review } from "../check/review.js";
import { refreshImports } from "../openapi/refresh.js";
import { IMPORT_RULES } from "../openapi/rules.js";
import { commit } from "../plan/commit.js";
import type { Change } from "../plan/draft.js";
import { openProject, type Project } from "../project/project.js";
import { locate } from "../project/root.js";
import { type FindingsResult, toFindingsResult } from "../rules/finding.js";
import type { PlacementOptions } from "../spec/options.js";
import { pruneRegistry, registerMissing } from "../steps/repair-registry.js";
import { repairRuntime } from "../steps/repair-runtime.js";
import { writeMissingTests } from "../steps/repair-tests.js";
import { setConfig } from "../steps/set-config.js";
import { readSetting } from "../steps/setting.js";
import type { Outcome } from "./result.js";

export type SyncOptions = Pick<PlacementOptions, "cwd" | "dryRun" | "force">;

export interface SyncOutcome extends Outcome {
  /** What `check` would still report. */
  left: FindingsResult;
  /** The overwrites that need `--force`. */
  withheld: Change[];
  toolCount: number;
}

export function sync(options: SyncOptions): Promise<SyncOutcome> {
  const location = locate(options.cwd);
  const { force = false } = options;
  return commit(location.root, options, async (draft) => {
    const { project, found } = await prepare(
      openProject(location, draft),
      force,
    );
    const { runtime, catalog, unregistered, untested } = found.repairs;
    const warnings = pruneRegistry(project, found.repairs);
    const withheld: Change[] = [];
    if (runtime.length + untested.length > 0) {
      const setting = await readSetting(project, { register: false, force });
      withheld.push(...(await repairRuntime(setting, runtime)));
      if (untested.length > 0) await writeMissingTests(setting, untested);
      warnings.push(...setting.warnings);
    }
    if (unregistered.length > 0)
      warnings.push(...(await registerMissing(project, unregistered)));
    if (catalog.length > 0) updateCatalog(project);

    const last = draft.changes().length > 0 ? await review(project) : found;
    const left = toFindingsResult(last.findings);
    return { warnings, withheld, left, toolCount: last.tools.length };
  });
}

/** Makes the repairs that the others build on, and reviews what results. */
async function prepare(
  given: Project,
  force: boolean,
): Promise<{ project: Project; found: Review }> {
  const found = await review(given, { force });
  const { runtimeDir, findings, repairs } = found;
  if (runtimeDir !== given.config.runtimeDir)
    setConfig(given.draft, ["runtimeDir"], runtimeDir);
  const moved = { ...given, config: { ...given.config, runtimeDir } };

  const has = ({ id }: { id: string }): boolean =>
    findings.some(({ rule }) => rule === id);
  const overwrites = force && has(IMPORT_RULES.importEdited);
  const needsRefresh =
    overwrites || has(IMPORT_RULES.importStale) || repairs.untested.length > 0;
  if (!given.config.imports || !needsRefresh) return { project: moved, found };
  // First, or an imported tool whose file is missing would lose its registration.
  await refreshImports(moved, { force: overwrites });
  const project = asDrafted(moved);
  return { project, found: await review(project, { force }) };
}
