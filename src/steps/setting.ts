import { posix } from "node:path";
import { fromFlag } from "../project/basics.js";
import { type Layout, readLayout, readStyle } from "../project/layout.js";
import type { Project } from "../project/project.js";
import { assertUsable, mayBeTooOld } from "../project/upgrades.js";
import type { ContextField } from "../render/context.js";
import { landedName } from "../render/runtime.js";
import type { Style } from "../render/style.js";
import type { PlacementOptions } from "../spec/options.js";
import { pathOf } from "../syntax/parse.js";
import { readContext } from "./context.js";
import { findTarget, type Target } from "./target.js";

/** All that is decided about a project before anything is rendered for it. */
export interface Setting {
  project: Project;
  options: PlacementOptions;
  target: Target;
  layout: Layout;
  style: Style;
  /** The context that the tool at this path is given, with its types. */
  contextFor?: (toolFile: string) => ContextField[];
  /** What the user should know. Steps add to it. */
  warnings: string[];
}

export async function readSetting(
  project: Project,
  options: PlacementOptions,
): Promise<Setting> {
  const dir =
    options.dir === undefined ? undefined : fromFlag(project, options.dir);
  const target = findTarget(project, options);
  await assertUsable(project, target.package);
  const [site] = target.sites;
  const layout = readLayout(project, site, dir);
  const style = await readStyle(project, layout, site && pathOf(site.node));
  const warnings = await mayBeTooOld(project, target.package);
  const contextFor = readContext(project, target, options, style, warnings);
  return { project, options, target, layout, style, contextFor, warnings };
}

/** The file in `references/` that hands tools to the framework. */
export function adapterPart({ target }: Setting): string {
  return target.sites[0]?.adapter ?? target.package?.adapter ?? "registry.ts";
}

export function runtimePath({ layout }: Setting, part: string): string {
  return posix.join(layout.runtimeDir, landedName(part));
}
