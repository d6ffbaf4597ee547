import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file shipped in this package. `src/` and `dist/` lie at the same depth. */
export function assetPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function readAsset(path: string): string {
  return readFileSync(assetPath(path), "utf8");
}

export function ownVersion(): string {
  return (JSON.parse(readAsset("package.json")) as { version: string }).version;
}
