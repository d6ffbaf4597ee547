import Range from "semver/classes/range.js";
import intersects from "semver/ranges/intersects.js";
import minVersion from "semver/ranges/min-version.js";
import subset from "semver/ranges/subset.js";
import type { Requirement } from "../model/requirement.js";
import type { Packages } from "./packages.js";
import { knownPeers, type Release, releaseIn } from "./peers.js";

export interface Versions {
  /** What to install, each with a range that fits. */
  picked: Requirement[];
  /** Those of them that were not asked for, but must be upgraded to make room. */
  upgrades: Requirement[];
  /** The project's packages whose peer ranges nothing could meet. */
  blockers: Release[];
}

/**
 * Picks ranges for `wanted` that meet all peer ranges, theirs and those of the
 * project's packages. Of the other `needs`, one is upgraded if it must be.
 */
export function pickVersions(
  packages: Packages,
  wanted: Requirement[],
  needs: Requirement[] = [],
): Versions {
  if (wanted.length === 0) return { picked: [], upgrades: [], blockers: [] };
  const movable = needs.filter(
    ({ name }) => packages.has(name) && !isAmong(wanted, name),
  );
  const present = [
    ...new Set([...packages.names(), ...movable.map(({ name }) => name)]),
  ].map((name) => releaseIn(packages, name));

  for (const extra of [[], ...movable.map((each) => [each])]) {
    // The upgrade chooses first, so that it is the smallest.
    const moving = [...extra, ...wanted];
    const staying = present.filter(({ name }) => !isAmong(moving, name));
    const picked = search(packages, moving, staying, []);
    if (picked)
      return { picked, upgrades: picked.slice(0, extra.length), blockers: [] };
  }

  // Nothing fits all, so the rest of the project is left out of it.
  const others = present.filter(
    ({ name }) => !isAmong([...wanted, ...needs], name),
  );
  const own = present.filter(({ name }) => isAmong(movable, name));
  const picked =
    search(packages, wanted, own, []) ??
    search(packages, wanted, [], []) ??
    wanted;
  const blockers = others.filter((other) =>
    picked.some((each) => !fits(toRelease(each), other)),
  );
  return { picked, upgrades: [], blockers };
}

/** The first ranges, in order of preference, that fit together. */
function search(
  packages: Packages,
  [next, ...rest]: Requirement[],
  staying: Release[],
  picked: Requirement[],
): Requirement[] | undefined {
  if (next === undefined) return picked;
  for (const range of rangesFor(packages, next, staying)) {
    const pick = { ...next, range };
    const release = toRelease(pick);
    const isFit =
      staying.every((other) => fits(release, other)) &&
      picked
        .map(toRelease)
        .every((other) => accepts(other, release) && accepts(release, other));
    const all = isFit && search(packages, rest, staying, [...picked, pick]);
    if (all) return all;
  }
  return undefined;
}

/** Our own ranges and those that other packages ask for. None is a downgrade. */
function rangesFor(
  packages: Packages,
  { name, least, range, otherRanges = [] }: Requirement,
  staying: Release[],
): string[] {
  const current = packages.version(name) ?? least;
  const floor = minVersion(`>=${least} >=${current}`)?.version ?? least;
  const asked = staying
    .flatMap(({ peers }) => peers[name]?.split("||") ?? [])
    .map((each) => raised(each.trim(), floor));
  const isNear = (each: string): boolean => intersects(each, range);
  return [range, ...asked.filter(isNear), ...otherRanges, ...asked].filter(
    (each) => minVersion(each) !== null && intersects(each, `>=${floor}`),
  );
}

/** The part of a range from `floor` up. */
function raised(range: string, floor: string): string {
  if (subset(range, `>=${floor}`) || !intersects(range, `>=${floor}`))
    return range;
  const upper = new Range(range).set
    .flat()
    .filter(({ operator }) => operator.startsWith("<"))
    .map(({ value }) => value.replace(/-0$/, ""));
  return [`>=${floor}`, ...upper].join(" ");
}

function fits(pick: Release, staying: Release): boolean {
  // What is only declared can still resolve to any version in its range.
  const asked = pick.peers[staying.name] ?? "*";
  return accepts(staying, pick) && intersects(staying.range, asked);
}

/** Whether it takes every version that an install of `pick` could bring. */
function accepts({ peers }: Release, pick: Release): boolean {
  const asked = peers[pick.name];
  return asked === undefined || subset(pick.range, asked);
}

function toRelease({ name, range }: Requirement): Release {
  return { name, range, peers: knownPeers(name, range) };
}

function isAmong(list: Requirement[], name: string): boolean {
  return list.some((each) => each.name === name);
}
