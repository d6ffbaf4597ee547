import { commit } from "../plan/commit.js";
import { commandLine, install } from "../project/package-manager.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import { buildSpec } from "../spec/build.js";
import { checkOptions } from "../spec/check-options.js";
import type { AddOptions } from "../spec/options.js";
import { type Added, addTools } from "../steps/add-tools.js";
import { readSetting } from "../steps/setting.js";
import type { Outcome } from "./result.js";

export interface AddOutcome extends Outcome, Added {}

export async function add(given: AddOptions): Promise<AddOutcome> {
  const options = checkOptions(given);
  const { spec, warnings } = buildSpec(options);
  const location = locate(options.cwd);
  const outcome = await commit(location.root, options, async (draft) => {
    const setting = await readSetting(openProject(location, draft), options);
    const added = await addTools(setting, [spec]);
    return { ...added, warnings: [...warnings, ...setting.warnings] };
  });

  if (options.install && !options.dryRun)
    await install(outcome.installs, location);
  else if (outcome.installs.length > 0) {
    outcome.warnings.push(
      `Install what is missing: ${commandLine(outcome.installs, location)}`,
    );
  }
  return outcome;
}
