import { commit } from "../plan/commit.js";
import { commandLine, install } from "../project/package-manager.js";
import { openProject } from "../project/project.js";
import { type Location, locate } from "../project/root.js";
import { buildSpec } from "../spec/build.js";
import { checkOptions } from "../spec/check-options.js";
import type { AddOptions, PlacementOptions } from "../spec/options.js";
import type { Skipped } from "../spec/summary.js";
import type { SpecFile } from "../spec-file/read.js";
import { type Added, addTools } from "../steps/add-tools.js";
import { readSetting, type Setting } from "../steps/setting.js";
import type { Outcome } from "./result.js";

export interface AddOutcome extends Outcome, Added {
  /** Set when a list of tools was asked for. */
  skipped?: Skipped[];
}

export async function add(given: AddOptions): Promise<AddOutcome> {
  const options = checkOptions(given);
  const location = locate(options.cwd);
  const { specs, warnings, skipped, placement } = await specsOf(
    options,
    location,
  );
  return commitTools(location, placement ?? options, async (setting) => {
    setting.warnings.unshift(...warnings);
    return { ...(await addTools(setting, specs)), ...(skipped && { skipped }) };
  });
}

async function specsOf(
  options: AddOptions,
  { cwd }: Location,
): Promise<SpecFile> {
  if (options.spec === undefined) {
    const { spec, warnings } = buildSpec(options);
    return { specs: [spec], warnings };
  }
  const { readSpecFile } = await import("../spec-file/read.js");
  return readSpecFile(options.spec, options, cwd);
}

/** Applies a plan that adds tools, then installs or names what they need. */
export async function commitTools<Planned extends Added>(
  location: Location,
  options: PlacementOptions,
  plan: (setting: Setting) => Promise<Planned>,
): Promise<Planned & Outcome> {
  const outcome = await commit(location.root, options, async (draft) => {
    const setting = await readSetting(openProject(location, draft), options);
    return { ...(await plan(setting)), warnings: setting.warnings };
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
