import lt from "semver/functions/lt.js";
import type {
  Framework,
  FrameworkPackage,
  Since,
} from "../frameworks/framework.js";
import { FRAMEWORKS } from "../frameworks/index.js";
import type { Packages } from "./packages.js";

/** The framework's package that code imports, or else that the project has. */
export function packageOf(
  framework: Framework,
  packages: Packages,
  importedAs?: string,
): FrameworkPackage | undefined {
  const choices = framework.packages;
  return (
    choices.find(
      ({ name }) => importedAs === name || importedAs?.startsWith(`${name}/`),
    ) ??
    choices.find(({ name }) => packages.declared(name) !== undefined) ??
    choices.find(({ name }) => packages.has(name)) ??
    choices[0]
  );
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
