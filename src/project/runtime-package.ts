import type { RuntimeKind } from "../model/choices.js";
import type { Requirement } from "../model/requirement.js";
import { ownVersion } from "../util/assets.js";
import { isRecord } from "../util/json.js";
import type { Project } from "./project.js";
import { isTooOld } from "./requirements.js";

const NAME = "create-agent-tool";
const IMPORT =
  /\b(from|import|require)\s*\(?\s*["']create-agent-tool\/runtime["'/]/;

/** It stands in for the runtime's folder, so a module's path is made as a copy's is. */
export const RUNTIME_PACKAGE = `${NAME}/runtime`;

export function isInPackage(pathOrSpecifier: string): boolean {
  return `${pathOrSpecifier}/`.startsWith(`${RUNTIME_PACKAGE}/`);
}

/** `create-agent-tool/runtime/mcp-v1` for `create-agent-tool/runtime/mcp.v1.ts`. */
export function packageSpecifier(path: string): string {
  return path.replace(/(\/index)?\.ts$/, "").replace(".", "-");
}

/** A file that imports the package, if any does. */
export function packageImporter({ files, draft }: Project): string | undefined {
  return files.withRole("source").find((path) => IMPORT.test(draft.text(path)));
}

/** The config's word; where it has none on any runtime, the code's. */
export function runtimeOf(project: Project): RuntimeKind {
  const { runtime, runtimeDir } = project.config;
  if (runtime) return runtime;
  return runtimeDir === undefined && packageImporter(project)
    ? "package"
    : "copy";
}

/** Code that this release writes needs this release's runtime. */
export function packageRequirement(): Requirement {
  return { name: NAME, least: ownVersion(), range: `^${ownVersion()}` };
}

/** What keeps the project from loading this release's runtime, if anything. */
export function packageFault({
  packages,
}: Project): "missing" | "older" | undefined {
  if (!packages.mayImport(NAME)) return "missing";
  return isTooOld(packages, packageRequirement()) ? "older" : undefined;
}

export function devOnlyNotes({ packages }: Project): string[] {
  const { dependencies, devDependencies } = packages.manifest;
  const isIn = (section: unknown): boolean =>
    isRecord(section) && NAME in section;
  return isIn(devDependencies) && !isIn(dependencies)
    ? [
        `${NAME} is a dev dependency, and your tools import it. Move it to "dependencies", unless you bundle them.`,
      ]
    : [];
}
