import type {
  Framework,
  FrameworkPackage,
} from "../../frameworks/framework.js";
import { DEFAULT_FRAMEWORK, FRAMEWORKS } from "../../frameworks/index.js";
import type { PlacementOptions } from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { CONFIG_FILE, splitAddress } from "../../project/config.js";
import { fileFromFlag } from "../../project/flag-paths.js";
import { declaredFrameworks, packageOf } from "../../project/frameworks.js";
import { isWorkspaceRoot, type Project } from "../../project/project.js";
import { sourcesOf } from "../../typescript/modules/sources.js";
import { findSites, namedLists } from "../../typescript/sites/find.js";
import { siblingNames } from "../../typescript/sites/sibling-names.js";
import { addressOf, type Site } from "../../typescript/sites/site.js";
import { isSpread } from "../../typescript/syntax/nodes.js";
import { assertParses } from "../../typescript/syntax/parse.js";
import { invalid, refused } from "../../util/errors.js";
import { counted, shellWord } from "../../util/text.js";

/** The framework that tools are written for, and where they are registered. */
export interface FrameworkTarget {
  framework: Framework;
  package: FrameworkPackage | undefined;
  /** The registries that fit equally well. With none, one is created. */
  sites: Site[];
  /** Whether the code, a flag or the config showed the framework. */
  isDetected: boolean;
}

export function findTarget(
  project: Project,
  options: PlacementOptions,
): FrameworkTarget {
  const { config } = project;
  const flagged =
    options.registerIn === undefined
      ? undefined
      : addressFromFlag(project, options.registerIn);
  // A flag overrules what the config remembers for another place or framework.
  const id =
    options.framework ?? (flagged === undefined ? config.framework : undefined);
  const keepsConfig =
    options.register !== false && id === (config.framework ?? id);
  const address = flagged ?? (keepsConfig ? config.registry : undefined);

  const frameworks = id ? [FRAMEWORKS[id]] : Object.values(FRAMEWORKS);
  const all = frameworks.flatMap((framework) => findSites(project, framework));
  const usual =
    best(all)[0]?.framework ?? (id ? FRAMEWORKS[id] : DEFAULT_FRAMEWORK);
  const sites = best(
    address === undefined
      ? all.filter((site) => site.isCandidate)
      : sitesAt(project, all, address, flagged !== undefined, usual),
  );
  if (sites.length === 0 && options.register !== false)
    assertNothingHidden(project, id !== undefined);

  for (const { at } of options.register === false ? [] : sites)
    sourcesOf(project).getValid(at.file);

  const [site] = sites;
  const known =
    site?.framework ?? (id && FRAMEWORKS[id]) ?? intendedFramework(project);
  const framework = known ?? DEFAULT_FRAMEWORK;
  return {
    framework,
    package: packageOf(framework, project.packages, site?.importedAs),
    sites,
    isDetected: known !== undefined,
  };
}

/** A framework's own list beats one found by its name, and that an agent with no tools. */
function best(sites: Site[]): Site[] {
  const rank = ({ framework, place }: Site): number => {
    if (place.kind === "list" && place.creates) return 2;
    return framework.packages.length > 0 ? 0 : 1;
  };
  const top = Math.min(...sites.map(rank));
  return sites.filter((site) => rank(site) === top);
}

/** A dependency that no code uses yet. One that is in use, but not for tools, is no sign. */
function intendedFramework({
  packages,
  draft,
  files,
}: Project): Framework | undefined {
  const unused = declaredFrameworks(packages).filter((framework) =>
    framework.packages.every(({ name }) => {
      const imported = new RegExp(`from\\s+["']${name}["'/]`);
      return !files.production.some((path) => imported.test(draft.text(path)));
    }),
  );
  return unused.length === 1 ? unused[0] : undefined;
}

function addressFromFlag(project: Project, given: string): string {
  const [file, name] = splitAddress(given);
  return fileFromFlag(project, file) + (name === undefined ? "" : `#${name}`);
}

function sitesAt(
  project: Project,
  all: Site[],
  address: string,
  isFromFlag: boolean,
  framework: Framework,
): Site[] {
  const [file, name] = splitAddress(address);
  sourcesOf(project).getValid(file);
  const inFile = all.filter((site) => site.at.file === file);
  const narrowings = [
    inFile.filter((site) =>
      name === undefined ? site.isCandidate : site.names[0] === name,
    ),
    inFile.filter((site) => name === undefined || site.names.includes(name)),
  ];
  const found = narrowings.find((sites) => sites.length > 0);
  if (found) return found;
  const named = namedLists(project, file, name, framework);
  if (named.length > 0) return named;

  const source = isFromFlag ? "--register-in" : CONFIG_FILE;
  const exists = project.draft.exists(file);
  const others = (
    inFile.length > 0 ? inFile : best(all.filter((site) => site.isCandidate))
  ).filter(
    ({ place, customWrapper }) =>
      place.kind !== "none" && customWrapper?.fits !== false,
  );
  throw (exists ? refused : invalid)(
    "no_registry",
    `${source} names ${address}, but ${exists ? "no tool registry was found there" : "there is no such file"}.`,
    others.length > 0
      ? choices(project, others)
      : "Name the file that lists the tools with --register-in, or pass --no-register.",
  );
}

/** Before a second registry is created, rules out the reasons for missing the first. */
function assertNothingHidden(
  project: Project,
  isFrameworkGiven: boolean,
): void {
  for (const file of sourcesOf(project).matching(
    /tools\b|registry|mcp\w*server/i,
  ))
    assertParses(file);
  const { nestedPackages, production } = project.files;
  const isWorkspace = isWorkspaceRoot(project);
  const hasOwnCode = production.some(
    (path) => !isWorkspace || /^(src|lib|app)\//.test(path),
  );
  if (nestedPackages.length === 0 || hasOwnCode || isFrameworkGiven) return;
  throw refused(
    "workspace_root",
    "This is the top of a workspace, and its code is in its packages.",
    `Pick one:${nestedPackages
      .slice(0, 30)
      .map((folder) => `\n  --cwd ${folder}`)
      .join("")}`,
  );
}

/** Registries with how many tools each holds, the fullest first. */
export function rankSites(
  project: Project,
  sites: readonly Site[],
): { site: Site; count: number }[] {
  const { outlines } = inventoryOf(project);
  // One entry may bring many tools, and another a tool whose name is not in source.
  const countAt = (site: Site): number =>
    Math.max(
      siblingNames(project, site, outlines).size,
      site.siblings.filter((each) => !isSpread(each)).length,
    );
  return sites
    .map((site) => ({ site, count: countAt(site) }))
    .sort((a, b) => b.count - a.count);
}

export function choices(project: Project, sites: readonly Site[]): string {
  const lines = rankSites(project, sites).map(
    ({ site, count }) =>
      `\n  --register-in ${shellWord(addressOf(site))}  # ${counted(count, "tool")}`,
  );
  return `Pick one:${lines.join("")}`;
}
