import lt from "semver/functions/lt.js";
import intersects from "semver/ranges/intersects.js";
import type {
  KnownFramework,
  Framework,
  FrameworkPackage,
  Since,
} from "../frameworks/framework.js";
import { FRAMEWORKS } from "../frameworks/index.js";
import type { Packages } from "./packages.js";

const NEWEST = ">=9999.0.0";

/** The framework's package that code imports, itself or through another; else that the project has. */
export function packageOf(
  framework: Framework,
  packages: Packages,
  importedAs?: string,
): FrameworkPackage | undefined {
  const choices = framework.packages;
  const isImported = (name: string): boolean =>
    `${importedAs}/`.startsWith(`${name}/`);
  const chosen =
    choices.find(({ name }) => isImported(name)) ??
    choices.find((each) => hostsOf(each, packages).some(isImported)) ??
    choices.find(({ name }) => packages.declared(name) !== undefined) ??
    choices.find((each) => hostsOf(each, packages).length > 0) ??
    choices.find(({ name }) => packages.has(name)) ??
    choices[0];
  if (!chosen || hostsOf(chosen, packages).length === 0) return chosen;
  // A host may pin its version, and a second copy would have other types.
  return {
    ...chosen,
    range: packages.resolved(chosen.name) ?? `^${chosen.least}`,
  };
}

/** The project's dependencies that bring this package. */
function hostsOf(
  { broughtBy = {} }: FrameworkPackage,
  packages: Packages,
): string[] {
  return Object.entries(broughtBy).flatMap(([name, versions]) => {
    if (packages.declared(name) === undefined) return [];
    // A tag, such as `latest`, stands for the newest.
    const version = packages.version(name) ?? NEWEST;
    return intersects(version, versions) ? name : [];
  });
}

/** Whether the project's release has a feature. One that is not pinned, such as `latest`, is taken for current. */
export function hasFeature(packages: Packages, { since }: Since): boolean {
  return (
    !since || !lt(packages.version(since.name) ?? since.version, since.version)
  );
}

/** The frameworks that `package.json` names: a hint, where no code shows one. */
export function declaredFrameworks(packages: Packages): Framework[] {
  return Object.values(FRAMEWORKS).filter((framework) =>
    framework.packages.some(
      ({ name }) => packages.declared(name) !== undefined,
    ),
  );
}

/** How a handler gets from its second argument to the call's signal, where one package decides it. */
export function signalPathOf(
  packages: Packages,
  framework: KnownFramework | undefined,
): string | undefined {
  const [only, another] = Object.entries(framework?.signal ?? {}).filter(
    ([name]) => packages.declared(name) !== undefined,
  );
  return another ? undefined : only?.[1];
}
