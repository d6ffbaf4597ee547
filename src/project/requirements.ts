import lt from "semver/functions/lt.js";
import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import { refused } from "../errors.js";
import type { FrameworkPackage } from "../frameworks/framework.js";
import type { Basics } from "./basics.js";
import { commandLine, installCommands } from "./package-manager.js";
import type { Packages } from "./packages.js";

export interface Requirement {
  name: string;
  /** The oldest version that works. */
  least: string;
  /** The range to install. */
  range: string;
  isDev?: boolean;
}

export const ZOD: Requirement = {
  name: "zod",
  least: "3.25.0",
  range: "^4.6.0",
};
export const TYPESCRIPT: Requirement = {
  name: "typescript",
  least: "5.4.0",
  range: "^5.9.0",
  isDev: true,
};
export const NODE_TYPES: Requirement = {
  name: "@types/node",
  least: "0.0.0",
  range: "^20.19.0",
  isDev: true,
};
export const VITEST: Requirement = {
  name: "vitest",
  least: "0.0.0",
  range: "^4.1.0",
  isDev: true,
};

/** What a project needs to compile its tools, on a framework or with none. */
export function requirementsOf(
  packages: Packages,
  framework?: FrameworkPackage,
): Requirement[] {
  const least = framework?.leastZod ?? ZOD.least;
  // Where zod 3.25 will do, a project on zod 3 is spared the major upgrade.
  const staysOn3 =
    least.startsWith("3.") && packages.version("zod")?.startsWith("3.");
  const zod = { ...ZOD, least, ...(staysOn3 && { range: "^3.25.76" }) };
  return [zod, ...(framework ? [framework] : []), TYPESCRIPT, NODE_TYPES];
}

export function isTooOld(
  packages: Packages,
  { name, least }: Requirement,
): boolean {
  const installed = packages.installed(name);
  // A prerelease counts as the release that it leads to.
  if (installed) return lt(installed.replace(/-.*/, ""), least);
  const range = validRange(packages.declared(name) ?? "*");
  return (
    range !== null &&
    !intersects(range, `>=${least}`, { includePrerelease: true })
  );
}

/** Refuses a project where what we write could not compile, naming the cure. */
export async function assertUsable(
  project: Basics,
  framework?: FrameworkPackage,
): Promise<void> {
  const { packages, files, tsconfig } = project;
  const lacksTypeScript =
    files.hasJavaScript && files.production.length === 0 && !tsconfig.exists;
  const old = requirementsOf(packages, framework).filter((each) =>
    isTooOld(packages, each),
  );
  if (lacksTypeScript) {
    const command = await installLine(project, [
      ...old,
      TYPESCRIPT,
      NODE_TYPES,
    ]);
    throw refused(
      "no_typescript",
      "This project has no TypeScript, and tools are written in it.",
      `Set it up first: ${command} && npx tsc --init`,
    );
  }
  if (old.length === 0) return;
  const problems = old.map(
    ({ name, least }) =>
      `${name} ${packages.installed(name) ?? packages.declared(name)} is too old; ${least} or later is needed.`,
  );
  throw refused(
    "outdated_package",
    problems.join(" "),
    `Upgrade first: ${await installLine(project, old)}`,
  );
}

/** Before an install only the range is known, and the lockfile may pin its low end. */
export async function mayBeTooOld(
  project: Basics,
  framework?: FrameworkPackage,
): Promise<string[]> {
  const { packages } = project;
  const unsure = requirementsOf(packages, framework).filter(
    ({ name, least }) =>
      !packages.installed(name) && lt(packages.version(name) ?? least, least),
  );
  if (unsure.length === 0) return [];
  const needs = unsure
    .map(({ name, least }) => `${name} ${least}`)
    .join(" and ");
  return [
    `The tool needs ${needs} or later, but package.json allows older. To be sure: ${await installLine(project, unsure)}`,
  ];
}

export function commandsFor(
  { root }: Basics,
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

async function installLine(
  project: Basics,
  wanted: Requirement[],
): Promise<string> {
  return commandLine(await commandsFor(project, wanted), project);
}

/** Where the zod 4 API is imported from. */
export function zodSpecifier(packages: Packages): string {
  return packages.version("zod")?.startsWith("3.") ? "zod/v4" : "zod";
}
