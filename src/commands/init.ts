import { join } from "node:path";
import { commit } from "../files/commit.js";
import { repoTop } from "../files/folders.js";
import { withLock } from "../files/lock.js";
import { toProjectPath } from "../files/paths.js";
import type { PlacementOptions } from "../importers/flags/options.js";
import { inventoryOf } from "../inventory/inventory.js";
import type { Form } from "../model/contract.js";
import { readAddContext } from "../operations/add/add-context.js";
import {
  copyTemplates,
  type InitContext,
  keepCatalog,
  offer,
  setUp,
  setUpRepoForm,
  writeSkill,
} from "../operations/init/set-up.js";
import { pinNotes, renderWorkflow } from "../operations/init/workflow.js";
import { setConfig } from "../project/config.js";
import { openProject, type Project } from "../project/project.js";
import { locate, type Location } from "../project/root.js";
import { readLayout } from "../typescript/style/layout.js";
import { invalid, UserError } from "../util/errors.js";
import type { Outcome } from "./result.js";

export interface InitOptions extends Pick<
  PlacementOptions,
  "framework" | "dir" | "runtime" | "cwd" | "dryRun" | "force"
> {
  form?: Form;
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
      const {
        form,
        addContext,
        notes: first,
      } = await setUpInEither(location, options);
      const { project } = addContext;
      if (options.form) setConfig(project.draft, ["form"], options.form);
      const notes = [
        ...first,
        ...(options.templates ? await copyTemplates(addContext, form) : []),
        ...(options.skill ? await writeSkill(addContext, form) : []),
      ];
      if (options.catalog !== undefined)
        keepCatalog(addContext, options.catalog);
      for (const { path, after } of project.draft.changes())
        outer.write(toProjectPath(top, join(root, path)), after);
      if (options.ci) {
        const { path, text } = await renderWorkflow(project);
        notes.push(...offer(addContext, outer, path, text));
      }
      const isPinned = outer
        .changes()
        .some(({ path }) => /\/SKILL\.md$|^\.github\/workflows\//.test(path));
      return { warnings: [...notes, ...(isPinned ? pinNotes(project) : [])] };
    });
  const { changes, backups, warnings } = await (top === root || options.dryRun
    ? run()
    : withLock(root, run));
  const fromRoot = <Each extends { path: string }>(each: Each): Each => ({
    ...each,
    path: toProjectPath(root, join(top, each.path)),
  });
  return {
    changes: changes.map(fromRoot),
    backups: backups.map(fromRoot),
    warnings,
  };
}

/** A repo with tools of its own needs no runtime for its CI gate, so one that cannot take the runtime still gets that. */
async function setUpInEither(
  location: Location,
  options: InitOptions,
): Promise<{ form: Form; addContext: InitContext; notes: string[] }> {
  const project = openProject(location);
  const chosen = options.form ?? project.config.form;
  const form = chosen ?? "guarded";
  const mayDoWithout =
    options.ci &&
    (chosen ??
      options.framework ??
      options.dir ??
      options.runtime ??
      project.config.runtime ??
      project.config.runtimeDir) === undefined &&
    inventoryOf(project).repo.length > 0;
  try {
    const { addContext, notes } = await setUpIn(form, project, options);
    const offered =
      "check and diff need no runtime. To write only the workflow and the config, pass --form repo.";
    return {
      form,
      addContext,
      notes: mayDoWithout ? [...notes, offered] : notes,
    };
  } catch (error) {
    if (!mayDoWithout || !(error instanceof UserError)) throw error;
    const { addContext } = await setUpIn(
      "repo",
      openProject(location),
      options,
    );
    return {
      form: "repo",
      addContext,
      notes: [
        `No runtime was written; check and diff need none. ${error.message}`,
      ],
    };
  }
}

async function setUpIn(
  form: Form,
  project: Project,
  options: InitOptions,
): Promise<{ addContext: InitContext; notes: string[] }> {
  if (form === "guarded") {
    const addContext = await readAddContext(project, options);
    return {
      addContext,
      notes: [...addContext.notes, ...(await setUp(addContext))],
    };
  }
  if ((options.framework ?? options.dir ?? options.runtime) !== undefined)
    throw invalid(
      "unsupported_flag",
      "--framework, --dir and --runtime are for guarded tools. In the repo's form, its own tools are followed.",
      "Leave them out, or pass --form guarded.",
    );
  setUpRepoForm(project);
  return {
    addContext: {
      project,
      options,
      layout: readLayout(project, undefined, undefined),
    },
    notes: [],
  };
}
