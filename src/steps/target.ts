import { invalid, refused, type UserError } from "../errors.js";
import type { Framework, FrameworkPackage } from "../frameworks/framework.js";
import {
  declaredFrameworks,
  FRAMEWORKS,
  packageOf,
} from "../frameworks/index.js";
import { fromFlag } from "../project/basics.js";
import { CONFIG_FILE } from "../project/config.js";
import type { Project } from "../project/project.js";
import { findSites } from "../registry/find.js";
import { addressOf, lineOf, type Site } from "../registry/site.js";
import type { PlacementOptions } from "../spec/options.js";
import { assertParses, pathOf } from "../syntax/parse.js";
import { indent, shellWord } from "../text.js";

/** The framework that tools are written for, and where they are registered. */
export interface Target {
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
): Target {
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
  const sites = best(
    address === undefined
      ? all.filter((site) => site.isCandidate)
      : sitesAt(project, all, address, flagged !== undefined),
  );
  if (sites.length === 0 && options.register !== false)
    assertNothingHidden(project, id !== undefined);

  const [site] = sites;
  const [declared, ...others] = declaredFrameworks(project.packages);
  const known =
    site?.framework ??
    (id && FRAMEWORKS[id]) ??
    (others.length === 0 ? declared : undefined);
  const framework = known ?? FRAMEWORKS.plain;
  return {
    framework,
    package: packageOf(framework, project.packages, site?.importedAs),
    sites,
    isDetected: known !== undefined,
  };
}

/** What a framework's own import leads to beats a list found by its name. */
function best(sites: Site[]): Site[] {
  const traced = sites.filter(({ framework }) => framework.packages.length > 0);
  return traced.length > 0 ? traced : sites;
}

function addressFromFlag(project: Project, given: string): string {
  const [file, name] = splitAddress(given);
  return fromFlag(project, file) + (name === undefined ? "" : `#${name}`);
}

function splitAddress(address: string): [string, string | undefined] {
  const [, file = address, name] = /^(.*)#([^/#]+)$/.exec(address) ?? [];
  return [file, name];
}

function sitesAt(
  project: Project,
  all: Site[],
  address: string,
  isFromFlag: boolean,
): Site[] {
  const [file, name] = splitAddress(address);
  assertParses(project.sources.get(file));
  const inFile = all.filter((site) => pathOf(site.node) === file);
  const narrowings = [
    inFile.filter((site) =>
      name === undefined ? site.isCandidate : site.names[0] === name,
    ),
    inFile.filter((site) => name === undefined || site.names.includes(name)),
  ];
  const found = narrowings.find((sites) => sites.length > 0);
  if (found) return found;

  const source = isFromFlag ? "--register-in" : CONFIG_FILE;
  const exists = project.draft.exists(file);
  const others =
    inFile.length > 0 ? inFile : best(all.filter((site) => site.isCandidate));
  throw (exists ? refused : invalid)(
    "no_registry",
    `${source} names ${address}, but ${exists ? "no tool registry was found there" : "there is no such file"}.`,
    others.length > 0
      ? choices(others)
      : "Name the file that lists the tools with --register-in, or pass --no-register.",
  );
}

/** Before a second registry is created, rules out the reasons for missing the first. */
function assertNothingHidden(
  project: Project,
  isFrameworkGiven: boolean,
): void {
  for (const file of project.sources.matching(/tools\b|registry|McpServer/i))
    assertParses(file);
  const { nestedPackages, production } = project.files;
  if (nestedPackages.length === 0 || production.length > 0 || isFrameworkGiven)
    return;
  throw refused(
    "workspace_root",
    "This folder holds no code of its own, only packages.",
    `Pick one:${nestedPackages
      .slice(0, 12)
      .map((folder) => `\n  --cwd ${folder}`)
      .join("")}`,
  );
}

function choices(sites: readonly Site[]): string {
  return `Pick one:${sites.map((site) => `\n  --register-in ${shellWord(addressOf(site))}`).join("")}`;
}

/** Nothing is written when several registries fit, or the one that fits is unsafe. */
export function noSafeSite(
  sites: readonly Site[],
  linesToPaste: string,
): UserError {
  const open = sites.filter(({ place }) => place.kind !== "none");
  const byHand = `pass --no-register, then add these lines yourself:\n${indent(linesToPaste, "  ")}`;
  if (open.length > 0) {
    return refused(
      "ambiguous_registry",
      `Tools are registered in ${sites.length} places.`,
      `${choices(open)}\nOr ${byHand}`,
    );
  }
  const reasons = sites.map(
    ({ node, place }) =>
      `${lineOf(node)} ${place.kind === "none" ? place.reason : ""}.`,
  );
  return refused(
    "no_safe_site",
    `Cannot register the tool: ${reasons.slice(0, 3).join("\n")}`,
    `To go on, ${byHand}`,
  );
}
