import { posix } from "node:path";
import type { Style } from "./style.js";

/** How the file at `from` imports the one at `to`. Both are project paths. */
export function specifier(
  from: string,
  to: string,
  { importExtension }: Pick<Style, "importExtension">,
): string {
  const path = posix
    .relative(posix.dirname(from), to)
    .replace(/\.(tsx?|js)$/, importExtension);
  const relative = path.startsWith("../") ? path : `./${path}`;
  return importExtension ? relative : relative.replace(/(?<=\w)\/index$/, "");
}
