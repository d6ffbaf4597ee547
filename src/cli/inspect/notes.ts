import { inert } from "../findings.js";

/** Others' text with its lines and tabs, but unable to steer a terminal or CI. */
export function inertLines(text: string): string {
  return text.replace(/[^\n\t]+/g, inert);
}

/** Standard output is the result's, or the protocol's; all else goes here. */
export function printNote(text: string): void {
  process.stderr.write(`${inertLines(text)}\n`);
}
