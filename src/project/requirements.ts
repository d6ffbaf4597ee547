import lt from "semver/functions/lt.js";
import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import type { FrameworkPackage } from "../frameworks/framework.js";
import type { Requirement } from "../model/requirement.js";
import type { Packages } from "./packages.js";
import { FRAMEWORK_PACKAGES } from "./peers.js";
import { pickVersions } from "./versions.js";

const ZOD_3 = "^3.25.76";
const ZOD: Requirement = {
  name: "zod",
  least: "3.25.0",
  range: "^4.6.0",
  otherRanges: [ZOD_3],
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
  otherRanges: ["^22.12.0", "^24.0.0"],
  isDev: true,
};
export const VITEST: Requirement = {
  name: "vitest",
  least: "0.0.0",
  range: "^4.1.0",
  otherRanges: ["^3.2.4"],
  isDev: true,
};

/** What a project needs to compile its tools, on a framework or with none. */
export function requirementsOf(
  packages: Packages,
  framework?: FrameworkPackage,
): Requirement[] {
  // A project on zod 3 is spared the major upgrade, where its packages allow.
  const zod = packages.version("zod")?.startsWith("3.")
    ? { ...ZOD, range: ZOD_3, otherRanges: [ZOD.range] }
    : ZOD;
  return [zod, ...(framework ? [framework] : []), TYPESCRIPT, NODE_TYPES];
}

export function isTooOld(
  packages: Packages,
  { name, least }: Requirement,
): boolean {
  const resolved = packages.resolvedRelease(name);
  if (resolved) return lt(resolved, least);
  const range = validRange(packages.declared(name) ?? "*");
  return (
    range !== null &&
    !intersects(range, `>=${least}`, { includePrerelease: true })
  );
}

/** The needs that are yet to be installed. One that is there already keeps its version. */
export function missingOf(
  packages: Packages,
  needs: Requirement[],
): Requirement[] {
  // What shipped code imports must be declared, even if it happens to be hoisted.
  const missing = needs.filter(({ name, isDev }) =>
    isDev ? !packages.has(name) : !packages.mayImport(name),
  );
  return missing.map((need) => {
    const current = packages.resolved(need.name) ?? packages.version(need.name);
    if (!current || current === need.range || validRange(current) === null)
      return need;
    const otherRanges = [need.range, ...(need.otherRanges ?? [])];
    return { ...need, range: `^${current}`, otherRanges };
  });
}

/** Where the zod 4 API is imported from, in the zod that is or will be installed. */
export function zodSpecifier(packages: Packages): string {
  const version =
    packages.version("zod") ??
    pickVersions(packages, [ZOD], FRAMEWORK_PACKAGES).picked[0]?.range;
  return /^\D*3\b/.test(version ?? "") ? "zod/v4" : "zod";
}
