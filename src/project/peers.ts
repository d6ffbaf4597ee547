import intersects from "semver/ranges/intersects.js";
import validRange from "semver/ranges/valid.js";
import { FRAMEWORKS } from "../frameworks/index.js";
import type { PeerRanges } from "../model/requirement.js";
import type { Packages } from "./packages.js";

const VITEST_PEERS: PeerRanges = {
  ">=5.0.0": {
    "@types/node": "^22.0.0 || >=24.0.0",
    vite: "^6.4.0 || ^7.0.0 || ^8.0.0",
  },
  ">=4.0.0": {
    "@types/node": "^20.0.0 || ^22.0.0 || >=24.0.0",
    vite: "^6.0.0 || ^7.0.0 || ^8.0.0",
  },
  ">=1.0.0": { "@types/node": "^18.0.0 || ^20.0.0 || >=22.0.0" },
};

export const FRAMEWORK_PACKAGES = Object.values(FRAMEWORKS).flatMap(
  ({ packages }) => packages,
);

/** The peers of the newest release in a range, which is what an install gets. */
export function knownPeers(
  name: string,
  range: string,
): Record<string, string> {
  const table =
    name === "vitest"
      ? VITEST_PEERS
      : FRAMEWORK_PACKAGES.find((each) => each.name === name)?.peers;
  const row = Object.entries(table ?? {}).find(([versions]) =>
    intersects(versions, range),
  );
  return row?.[1] ?? {};
}

/** A package at the versions that it may have, and what it asks of others. */
export interface Release {
  name: string;
  range: string;
  peers: Record<string, string>;
}

/** A package as the project has it: installed or locked, or else declared. */
export function releaseIn(packages: Packages, name: string): Release {
  const resolved = packages.resolvedRelease(name);
  // A tag, a path or a catalog may stand for any version.
  const range = validRange(resolved ?? packages.declared(name) ?? "*") ?? "*";
  const peers = Object.entries({
    ...knownPeers(name, range),
    ...packages.peersOf(name),
  }).filter(([, wanted]) => validRange(wanted) !== null);
  return { name, range, peers: Object.fromEntries(peers) };
}
