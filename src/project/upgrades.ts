import lt from "semver/functions/lt.js";
import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import type { FrameworkPackage } from "../frameworks/framework.js";
import type { Requirement } from "../model/requirement.js";
import { refused } from "../util/errors.js";
import { localCommand } from "./bin-commands.js";
import { commandLine, installCommands } from "./package-manager.js";
import { nearestFile, type Project } from "./project.js";
import {
  isTooOld,
  missingOf,
  NODE_TYPES,
  requirementsOf,
  TYPESCRIPT,
} from "./requirements.js";
import { pickVersions } from "./versions.js";

/** Refuses a project where what we write could not compile, naming the cure. */
export async function assertUsable(
  project: Project,
  framework?: FrameworkPackage,
): Promise<void> {
  const { packages, files } = project;
  const lacksTypeScript =
    files.withRole("source").length > 0 &&
    files.production.length === 0 &&
    nearestFile(project, "tsconfig.json") === undefined;
  const needs = requirementsOf(packages, framework);
  const old = needs.filter((each) => isTooOld(packages, each));
  if (lacksTypeScript) {
    const wanted = new Set([...old, TYPESCRIPT, NODE_TYPES]);
    const command = await upgradeLine(project, [...wanted], needs);
    throw refused(
      "no_typescript",
      "This project has no TypeScript, and tools are written in it.",
      `Set it up first: ${command} && ${await localCommand(project.root, "tsc")} --init`,
    );
  }
  const problems = old.map(
    ({ name, least }) =>
      `${found(project, name)} is too old; ${least} or later is needed.`,
  );
  if (old.length > 0) {
    throw refused(
      "outdated_package",
      problems.join(" "),
      `Upgrade first: ${await upgradeLine(project, old, needs)}`,
    );
  }
  await assertRoom(project, needs);
}

/** Refuses where what is missing would take shipped code beyond a declared range. */
async function assertRoom(
  project: Project,
  needs: Requirement[],
): Promise<void> {
  const { packages } = project;
  const missing = missingOf(packages, needs);
  const { picked, upgrades } = pickVersions(packages, missing, needs);
  const upgrade = upgrades.find(({ name, range, isDev }) => {
    const declared =
      validRange(packages.declared(name)) ?? packages.resolved(name);
    return !isDev && !intersects(range, declared ?? "*");
  });
  if (!upgrade) return;
  const shipped = picked.filter(({ isDev }) => !isDev);
  const names = missing.filter(({ isDev }) => !isDev).map(({ name }) => name);
  throw refused(
    "outdated_package",
    `${found(project, upgrade.name)} is too old for ${names.join(" and ")}.`,
    `Upgrade first: ${await installLine(project, shipped)}`,
  );
}

function found({ packages }: Project, name: string): string {
  return `${name} ${packages.resolved(name) ?? packages.declared(name)}`;
}

/** Notes on what may have to be upgraded, though that is not certain enough to refuse. */
export async function mayBeTooOld(
  project: Project,
  framework?: FrameworkPackage,
): Promise<string[]> {
  const { packages } = project;
  const needs = requirementsOf(packages, framework);
  // Only npm fails on a peer range, and a newer release may have a wider one.
  const { blockers } = pickVersions(
    packages,
    missingOf(packages, needs),
    needs,
  );
  const notes = blockers.map(
    ({ name }) =>
      `${found(project, name)} does not fit the peer ranges of what the tool needs. Upgrade it if the install fails.`,
  );
  // With no install and no lockfile that we can read, only the range is known.
  const unsure = needs.filter(
    ({ name, least }) =>
      !packages.resolved(name) && lt(packages.version(name) ?? least, least),
  );
  if (unsure.length === 0) return notes;
  const versions = unsure
    .map(({ name, least }) => `${name} ${least}`)
    .join(" and ");
  return [
    ...notes,
    `The tool needs ${versions} or later, but package.json allows older. To be sure: ${await upgradeLine(project, unsure, needs)}`,
  ];
}

export function commandsFor(
  { root }: Project,
  wanted: Requirement[],
  installAll = false,
): Promise<string[][]> {
  const specs = (isDev: boolean): string[] =>
    wanted
      .filter((each) => (each.isDev ?? false) === isDev)
      .map(({ name, range }) => `${name}@${range}`);
  return installCommands(root, {
    dependencies: specs(false),
    devDependencies: specs(true),
    installAll,
  });
}

export async function installLine(
  project: Project,
  wanted: Requirement[],
): Promise<string> {
  return commandLine(await commandsFor(project, wanted), project);
}

/** The command that upgrades `wanted`, along with whatever holds them back. */
function upgradeLine(
  project: Project,
  wanted: Requirement[],
  needs: Requirement[],
): Promise<string> {
  const { picked, blockers } = pickVersions(project.packages, wanted, needs);
  return installLine(project, [
    ...picked,
    ...blockers.map(({ name }) => ({ name, least: "0.0.0", range: "latest" })),
  ]);
}
