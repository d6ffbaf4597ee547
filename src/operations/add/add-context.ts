import { posix } from "node:path";
import { olderCopies } from "../../forms/guarded/revisions.js";
import { outputName } from "../../forms/guarded/runtime.js";
import type { PlacementOptions } from "../../importers/flags/options.js";
import { fromFlag } from "../../project/flag-paths.js";
import type { Project } from "../../project/project.js";
import { isInPackage } from "../../project/runtime-package.js";
import { assertUsable, mayBeTooOld } from "../../project/upgrades.js";
import type { EntryChoices } from "../../typescript/edit/entry.js";
import type { Wiring } from "../../typescript/edit/register.js";
import { wiringFor } from "../../typescript/edit/wiring.js";
import type { Site } from "../../typescript/sites/site.js";
import { type Layout, readLayout } from "../../typescript/style/layout.js";
import { readStyle } from "../../typescript/style/read-style.js";
import type { Style } from "../../typescript/style/style.js";
import { findTarget, type FrameworkTarget } from "./target.js";
import {
  type AppParameter,
  readContext,
  type ToolContext,
} from "./tool-context.js";

/** All that is decided about a project before anything is rendered for it. */
export interface AddContext {
  project: Project;
  options: PlacementOptions;
  target: FrameworkTarget;
  layout: Layout;
  style: Style;
  /** The app's objects that the new tools are given. */
  context?: ToolContext;
  /** Whether it had no code, before anything was drafted. */
  isEmpty: boolean;
  /** What the user should know of the above. */
  notes: readonly string[];
}

export async function readAddContext(
  project: Project,
  options: PlacementOptions,
  parameters: readonly AppParameter[] = [],
): Promise<AddContext> {
  const dir =
    options.dir === undefined ? undefined : fromFlag(project, options.dir);
  const target = findTarget(project, options);
  await assertUsable(project, target.package);
  const [site] = target.sites;
  const layout = readLayout(project, site, dir, options.runtime);
  const style = await readStyle(project, layout, site?.at.file);
  const context = readContext(project, target, options, parameters);
  return {
    project,
    options,
    target,
    layout,
    style,
    context,
    isEmpty: project.files.production.length === 0,
    notes: [...(await mayBeTooOld(project, target.package)), ...context.notes],
  };
}

/** The file in `references/` that hands tools to the framework. */
export function adapterModule({ target }: AddContext): string {
  return target.sites[0]?.adapter ?? target.package?.adapter ?? "registry.ts";
}

export function runtimePath(
  { layout }: AddContext,
  runtimeModule: string,
): string {
  const { runtimeDir } = layout;
  // The package has every variant of a module.
  return posix.join(
    runtimeDir,
    isInPackage(runtimeDir) ? runtimeModule : outputName(runtimeModule),
  );
}

export function wiringAt(addContext: AddContext, site: Site): Wiring {
  return wiringFor(
    addContext.project,
    site,
    runtimePath(addContext, adapterModule(addContext)),
    entryChoicesOf(addContext),
  );
}

export function entryChoicesOf({
  project,
  options,
  layout,
}: AddContext): EntryChoices {
  return {
    ...options,
    isRuntimeOlder: olderCopies(project, layout.runtimeDir).length > 0,
  };
}
