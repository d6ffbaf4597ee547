import { readdirSync } from "node:fs";
import { assetPath, readAsset } from "../assets.js";
import { RUNTIME_REVISION, writeStamp } from "../project/stamp.js";
import { formatCode, isDefaultFormat } from "./format.js";
import { partFingerprint } from "./part-fingerprint.js";

import type { Style } from "./style.js";

const SIBLING_IMPORT = /(?<=from "\.\/)([\w-]+)\.js(?=")/g;

/** A part's name in the user's repo: `mcp.v1.ts` lands as `mcp.ts`. */
export function landedName(part: string): string {
  return part.replace(/\..*/, ".ts");
}

/** Every file of the runtime that this release ships. */
export function allParts(): string[] {
  return readdirSync(assetPath("references"))
    .filter((name) => name.endsWith(".ts"))
    .sort();
}

/** The parts and all that they import. */
export function withImports(parts: readonly string[]): string[] {
  const all = new Set(parts);
  for (const part of all) {
    for (const [, name] of sourceOf(part).matchAll(SIBLING_IMPORT))
      all.add(`${name}.ts`);
  }
  return [...all].sort();
}

function sourceOf(part: string): string {
  return readAsset(`references/${part}`);
}

/** Whether a copy still has a part's very text, which spares parsing both. */
export function isVerbatim(part: string, copy: string): boolean {
  const bare = (text: string): string =>
    text
      .replace(/^(\s|\/\/.*|\/\*[^]*?\*\/)*/, "")
      .replace(/(?<=from "\.\/[\w-]+)\.[jt]s(?=")|(?<=from "zod)\/v4/g, "")
      .replaceAll("\r\n", "\n");
  return bare(copy) === bare(sourceOf(part));
}

/** A runtime file as it is copied: stamped, and in the project's style. */
export async function renderPart(part: string, style: Style): Promise<string> {
  const code = sourceOf(part)
    .replace(SIBLING_IMPORT, `$1${style.importExtension}`)
    .replace('from "zod"', `from "${style.zod}"`);
  const stamp = writeStamp({
    part,
    revision: RUNTIME_REVISION,
    fingerprint: partFingerprint(part),
  });
  // Coverage tools disagree on the comment that leaves a file out.
  const noCoverage =
    "/* istanbul ignore file -- @preserve */ /* v8 ignore start */";
  const text = `${style.header}${stamp}\n${noCoverage}\n\n${code}`;
  // The parts are kept in prettier's default style, and formatting them is slow.
  const isAsShipped =
    style.importExtension !== "" && isDefaultFormat(style.format);
  return isAsShipped ? text : formatCode(text, style.format);
}
