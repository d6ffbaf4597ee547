import { renderSource } from "../../typescript/style/render-source.js";
import type { Style } from "../../typescript/style/style.js";
import { commentPrintOf } from "../../typescript/syntax/comment-print.js";
import { fingerprint } from "../../typescript/syntax/fingerprint.js";
import { parseSource } from "../../typescript/syntax/parse.js";

export type ImportedKind = "tool" | "test";

/** What every view of a tool or its test has. */
export interface View {
  name: string;
  http: object | undefined;
}

export interface ImportStamp {
  kind: ImportedKind;
  tool: string;
  fingerprint: string;
  /** Of the comments that we wrote. */
  commentPrint: string | undefined;
}

const STAMP =
  /^\/\/ create-agent-tool imported (tool|test): (\S+) ([\da-f]{16})(?:-([\da-f]{8}))?.*/m;
const ADVICE: Record<ImportedKind, string> = {
  tool: "// `sync` regenerates this file. To make it yours, delete these two lines.",
  test: "// Generated while its tool is imported; yours once you take the tool over.",
};

export function readImportStamp(text: string): ImportStamp | undefined {
  const [, kind, tool, print, commentPrint] = STAMP.exec(text) ?? [];
  return tool && print
    ? { kind: kind as ImportedKind, tool, fingerprint: print, commentPrint }
    : undefined;
}

export function fingerprintOf(code: string): string {
  const plain = code.replace(
    /(?<=from ["'][^"'\n]+)\/index(\.[jt]s)?(?=["'];?\r?$)/gm,
    "",
  );

  return fingerprint(parseSource("imported.ts", plain));
}

/** Whether a file's comments are neither those we wrote, nor those of `fresh`. */
export function hasOwnComments(text: string, fresh: string): boolean {
  const print = commentPrintOf(unstamped(text));
  return (
    print !== readImportStamp(text)?.commentPrint &&
    print !== commentPrintOf(fresh)
  );
}

function unstamped(text: string): string {
  return text
    .replace(STAMP, "")
    .replace(ADVICE.tool, "")
    .replace(ADVICE.test, "");
}

/** Brings the stamp in step with an edit of ours. What had been edited by hand still reads as edited. */
export function restamped(before: string, after: string, tool: string): string {
  const commentPrint = (text: string): string =>
    commentPrintOf(unstamped(text));
  return after.replace(STAMP, (line) =>
    [fingerprintOf, commentPrint]
      .reduce((text, print) => text.replace(print(before), print(after)), line)
      .replace(/(?<=: )\S+/, tool),
  );
}

/** Renders a file, and marks it as ours if its tool was imported. */
export async function renderOwned(
  template: string,
  view: View,
  kind: ImportedKind,
  style: Style,
): Promise<string> {
  if (!view.http) return renderSource(template, view, style);
  // The team's templates shape the team's files, and this one is ours.
  const code = await renderSource(template, view, {
    ...style,
    templates: undefined,
  });
  const eol = /\r?\n/.exec(code)?.[0] ?? "\n";
  const stamp = [
    `// create-agent-tool imported ${kind}: ${view.name} ${fingerprintOf(code)}-${commentPrintOf(code)}`,
    ADVICE[kind],
    "",
  ].join(eol);
  // Below the licence header, if there is one.
  return code.replace(/^(?=import )/m, () => stamp + eol);
}
