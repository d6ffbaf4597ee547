import { posix } from "node:path";
import { type Node, SyntaxKind } from "ts-morph";
import { CASES, type NameCase } from "../../model/name.js";
import { caseOf } from "../../model/renaming.js";
import { stemOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { RUNTIME_PACKAGE, runtimeOf } from "../../project/runtime-package.js";
import { mostCommon } from "../../util/collections.js";
import { sourcesOf } from "../modules/sources.js";
import type { Site } from "../sites/site.js";
import { descendantsOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";

/** Where new files go, and how they are named. */
export interface Layout {
  toolsDir: string;
  /** The copy's folder, or `RUNTIME_PACKAGE`. */
  runtimeDir: string;
  /** The files of the tools that are already there. */
  siblings: string[];
  /** A tool's file name, less its extension. */
  stemOf(name: string): string;
}

// Enough to show a convention, however many tools there are.
const MAX_SIBLINGS = 20;
const IN_TOOLS_FOLDER = /^(.*?\b(agent-|ai-)?tools)\//;

export function readLayout(
  project: Project,
  site: Pick<Site, "node" | "siblings"> | undefined,
  dir: string | undefined,
  runtime = runtimeOf(project),
): Layout {
  const registry = site && pathOf(site.node);
  const registered = (site?.siblings ?? [])
    .slice(-MAX_SIBLINGS)
    .flatMap((entry) => definingFile(project, entry) ?? [])
    .filter((path) => path !== registry);
  const toolsDir =
    dir ??
    project.config.toolsDir ??
    toolsFolder(project, registered, registry);
  const inFolder = project.files.production.filter(
    (path) =>
      posix.dirname(path) === toolsDir &&
      path !== registry &&
      !path.endsWith("/index.ts"),
  );
  const siblings = [...new Set([...registered, ...inFolder])];
  const runtimeDir =
    runtime === "package"
      ? RUNTIME_PACKAGE
      : (project.config.runtimeDir ?? posix.join(toolsDir, "agent-tool"));
  return {
    toolsDir,
    runtimeDir,
    siblings,
    stemOf: namingOf(siblings, project.files.production),
  };
}

/** The user's file that a registry entry's tool comes from. */
function definingFile(project: Project, entry: Node): string | undefined {
  const sources = sourcesOf(project);
  const home = pathOf(entry);
  const isInline =
    entry.getFirstDescendantByKind(SyntaxKind.Block) !== undefined;
  return (
    isInline ? [] : [entry, ...descendantsOf(entry, SyntaxKind.Identifier)]
  )
    .filter((name) => !sources.trace.isOpaque(name))
    .flatMap((name) => sources.trace.declaration(name) ?? [])
    .map(pathOf)
    .find(
      (path) =>
        path !== home &&
        !path.startsWith("..") &&
        !project.files.isRuntime(path),
    );
}

function toolsFolder(
  project: Project,
  registered: string[],
  registry: string | undefined,
): string {
  const { production } = project.files;
  const folderOf = (path: string): string[] => {
    const folder = IN_TOOLS_FOLDER.exec(path)?.[1];
    return folder === undefined ? [] : [folder];
  };
  // One folder per tool makes the folder above them the tools folder.
  const homes = registered
    .filter((path) => folderOf(path).length > 0)
    .map(posix.dirname);
  const shared = homes.filter((home, index) => homes.indexOf(home) < index);
  const known =
    mostCommon(shared) ??
    mostCommon(registered.flatMap(folderOf)) ??
    folderOf(registry ?? "")[0] ??
    mostCommon(
      production
        .filter((path) => !/(^|\/)(app|pages|components)\//.test(path))
        .flatMap(folderOf),
    );
  if (known !== undefined) return known;
  // A registry that is a module named "tools" shows where they belong.
  if (registry?.endsWith("/tools.ts") && !/(^|\/)(app|pages)\//.test(registry))
    return registry.slice(0, -".ts".length);
  const base = ["src", "lib"].find((folder) =>
    (registry?.startsWith("lib/") ? [registry] : production).some((path) =>
      path.startsWith(`${folder}/`),
    ),
  );
  if (base) return `${base}/tools`;
  if (production.length === 0) return "src/tools";
  // Under a web framework's `app/`, a folder would be a route.
  return registry?.startsWith("app/")
    ? "lib/tools"
    : posix.join(posix.dirname(registry ?? "."), "tools");
}

function namingOf(
  siblings: string[],
  others: string[],
): (name: string) => string {
  const stems = (paths: string[]): string[] => paths.map(stemOf);
  const usual = (paths: string[]): NameCase | undefined =>
    caseOf(stems(paths).map((stem) => stem.replace(/\..*/, "")));
  const toCase =
    CASES[
      usual(siblings) ??
        usual(others.filter((path) => path.endsWith(".ts"))) ??
        "kebab"
    ];
  const suffix = mostCommon(
    stems(siblings).map(
      (stem) => /(?<=.)([-_.]tool|Tool)$/.exec(stem)?.[0] ?? "",
    ),
  );
  return (name) => toCase(name) + (suffix ?? "");
}
