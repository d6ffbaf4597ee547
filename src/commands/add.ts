import { commit } from "../files/commit.js";
import { buildSpec, TWO_WORDS } from "../importers/flags/build.js";
import { checkOptions } from "../importers/flags/check-options.js";
import type { AddOptions, FormOptions } from "../importers/flags/options.js";
import type { SpecFile } from "../importers/spec-file/read.js";
import type { RepoToolEntry, Skipped, ToolEntry } from "../model/summary.js";
import type { ToolSpec } from "../model/tool-spec.js";
import type { Added } from "../operations/add/add-tools.js";
import {
  askedForm,
  isObstacle,
  isUpgradeOrAdapter,
} from "../operations/add/choose-form.js";
import {
  commandLine,
  install,
  type OnInstall,
} from "../project/package-manager.js";
import { openProject, type Project } from "../project/project.js";
import { locate, type Location } from "../project/root.js";
import { refused, UserError } from "../util/errors.js";
import type { Outcome } from "./result.js";

interface Planned extends Omit<Added, "tools"> {
  tools: (ToolEntry | RepoToolEntry)[];
}

export interface AddOutcome extends Outcome, Planned {
  /** Set when a list of tools was asked for. */
  skipped?: Skipped[];
}

/** `onInstall` is given each command that `--install` is about to run. */
export async function add(
  given: AddOptions,
  onInstall?: OnInstall,
): Promise<AddOutcome> {
  const options = checkOptions(given);
  const location = locate(options.cwd);
  const { specs, warnings, skipped, placement } = await specsOf(
    options,
    location,
  );
  const outcome = await commitTools(
    location,
    options,
    async (project) => {
      const planned = await addInEitherForm(project, specs, {
        ...options,
        ...placement,
      });
      const call = specs[0]?.call;
      if (!call) return planned;
      const { verifyCompiles } =
        await import("../operations/add-from/verify.js");
      const notes = verifyCompiles(project, call, planned.tools[0]);
      return { ...planned, notes: [...planned.notes, ...notes] };
    },
    { earlierNotes: warnings, onInstall },
  );
  // A name is held to its siblings' pattern, not ours.
  const follows = outcome.tools.some(
    (tool) => "like" in tool && tool.like !== null,
  );
  const notes = outcome.warnings.filter(
    (note) => !(follows && note.endsWith(TWO_WORDS)),
  );
  return { ...outcome, warnings: notes, ...(skipped && { skipped }) };
}

/** With no form asked for, it is guarded where that fits beside the repo's tools, and else the repo's. */
export async function addInEitherForm(
  project: Project,
  specs: readonly ToolSpec[],
  options: AddOptions,
): Promise<Planned> {
  const form = askedForm(options, project.config);
  const inRepoForm = async (mustFollow = false): Promise<Planned> => {
    const { addRepoTools } =
      await import("../operations/add-repo/add-repo-tools.js");
    return addRepoTools(project, specs, options, mustFollow);
  };
  if (form === "repo") return inRepoForm();
  const { addGuarded } = await import("../operations/add/add-guarded.js");
  try {
    return await addGuarded(project, specs, options, form !== undefined);
  } catch (obstacle) {
    if (form || !isObstacle(obstacle)) throw obstacle;
    project.draft.discard();
    // The framework's bare call would skip what stopped a guarded entry, too.
    return inRepoForm(!isUpgradeOrAdapter(obstacle)).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      // With nothing to follow, the first refusal has the way on.
      if (error.code === "no_registry") throw obstacle;
      if (error.code === "cannot_follow")
        throw refused(
          obstacle.code,
          `${obstacle.message}\n${error.message}`,
          obstacle.hint,
        );
      if (error.code !== "unsupported_flag") throw error;
      throw refused(
        obstacle.code,
        `${obstacle.message}\n${error.message}`,
        `Leave that out, to have it written as the repo's own tools are.\n${obstacle.hint}`,
      );
    });
  }
}

async function specsOf(
  options: AddOptions,
  location: Location,
): Promise<SpecFile> {
  const { from } = options;
  if (from !== undefined) {
    const { functionSpec } =
      await import("../operations/add-from/function-spec.js");
    const { spec, warnings } = functionSpec(openProject(location), {
      ...options,
      from,
    });
    return { specs: [spec], warnings };
  }
  if (options.spec === undefined) {
    const { spec, warnings } = buildSpec(options);
    return { specs: [spec], warnings };
  }
  const { readSpecFile } = await import("../importers/spec-file/read.js");
  return readSpecFile(options.spec, options, location.cwd);
}

/** Applies a plan that adds tools, then installs or names what they need. */
export async function commitTools<Result extends Planned>(
  location: Location,
  options: FormOptions,
  plan: (project: Project) => Promise<Result>,
  {
    earlierNotes = [],
    onInstall,
  }: { earlierNotes?: readonly string[]; onInstall: OnInstall | undefined },
): Promise<Result & Outcome> {
  const outcome = await commit(location.root, options, async (draft) => {
    const planned = await plan(openProject(location, draft));
    return { ...planned, warnings: [...earlierNotes, ...planned.notes] };
  });

  if (options.install && !options.dryRun)
    await install(outcome.installs, location, onInstall);
  else if (outcome.installs.length > 0) {
    outcome.warnings.push(
      `Install what is missing: ${commandLine(outcome.installs, location)}`,
    );
  }
  return outcome;
}
