import { readAsset } from "../assets.js";
import { fingerprint } from "../syntax/fingerprint.js";
import { Parser } from "../syntax/parse.js";

const fingerprints = new Map<string, string>();

/** The build swaps this module for its results. */
export function partFingerprint(part: string): string {
  const print =
    fingerprints.get(part) ??
    fingerprint(new Parser().parse(part, readAsset(`references/${part}`)));
  fingerprints.set(part, print);
  return print;
}
