import { join } from "node:path";
import { commit } from "../plan/commit.js";
import { Draft } from "../plan/draft.js";
import { withLock } from "../plan/lock.js";
import { toProjectPath } from "../plan/paths.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import type { PlacementOptions } from "../spec/options.js";
import {
  copyTemplates,
  keepCatalog,
  offer,
  setUp,
  writeSkill,
} from "../steps/set-up.js";
import { readSetting } from "../steps/setting.js";
import { pinNotes, renderWorkflow, repoTop } from "../steps/workflow.js";
import type { Outcome } from "./result.js";

export interface InitOptions extends Pick<
  PlacementOptions,
  "framework" | "dir" | "cwd" | "dryRun" | "force"
> {
  ci?: boolean;
  skill?: boolean;
  templates?: boolean;
  catalog?: string;
}

export async function init(options: InitOptions): Promise<Outcome> {
  const location = locate(options.cwd);
  const { root } = location;
  // In a workspace the workflow lies above the project, so the plan is made there.
  const top = options.ci ? repoTop(root) : root;
  const run = (): Promise<Outcome> =>
    commit(top, options, async (outer) => {
      const project = openProject(location, new Draft(root));
      const setting = await readSetting(project, options);
      await setUp(setting);
      if (options.templates) copyTemplates(setting);
      if (options.skill) await writeSkill(setting);
      if (options.catalog !== undefined) keepCatalog(setting, options.catalog);
      for (const { path, after } of project.draft.changes())
        outer.write(toProjectPath(top, join(root, path)), after);
      if (options.ci) {
        const { path, text } = await renderWorkflow(project);
        offer(setting, outer, path, text);
      }
      const isPinned = outer
        .changes()
        .some(({ path }) => /\/SKILL\.md$|^\.github\/workflows\//.test(path));
      if (isPinned) setting.warnings.push(...pinNotes(project));
      return { warnings: setting.warnings };
    });
  const { changes, warnings } = await (top === root || options.dryRun
    ? run()
    : withLock(root, run));
  return {
    changes: changes.map((change) => ({
      ...change,
      path: toProjectPath(root, join(top, change.path)),
    })),
    warnings,
  };
}
