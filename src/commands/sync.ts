import { updateCatalog } from "../check/catalog.js";
import { review } from "../check/review.js";
import { commit } from "../plan/commit.js";
import type { Change } from "../plan/draft.js";
import { openProject } from "../project/project.js";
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
    let project = openProject(location, draft);
    const first = review(project, { force });
    const { runtime, catalog } = first.repairs;
    if (first.runtimeDir !== project.config.runtimeDir) {
      setConfig(draft, ["runtimeDir"], first.runtimeDir);
      project = {
        ...project,
        config: { ...project.config, runtimeDir: first.runtimeDir },
      };
    }
    pruneRegistry(project, first.repairs);

    const warnings: string[] = [];
    const withheld: Change[] = [];
    const { unregistered, untested } = first.repairs;
    if (runtime.length + untested.length > 0) {
      const setting = await readSetting(project, { register: false, force });
      withheld.push(...(await repairRuntime(setting, runtime)));
      if (untested.length > 0) await writeMissingTests(setting, untested);
      warnings.push(...setting.warnings);
    }
    if (unregistered.length > 0)
      warnings.push(...(await registerMissing(project, unregistered)));
    if (catalog.length > 0) updateCatalog(project);

    const last = draft.changes().length > 0 ? review(project) : first;
    const left = toFindingsResult(last.findings);
    return { warnings, withheld, left, toolCount: last.tools.length };
  });
}
