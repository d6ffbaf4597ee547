import { fingerprint } from "../syntax/fingerprint.js";
import { Parser } from "../syntax/parse.js";
import type { Style } from "./style.js";
import { renderSource } from "./template.js";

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
}

const STAMP =
  /^\/\/ create-agent-tool imported (tool|test): (\S+) ([\da-f]{16})/m;

export function readImportStamp(text: string): ImportStamp | undefined {
  const [, kind, tool, print] = STAMP.exec(text) ?? [];
  return tool && print
    ? { kind: kind as ImportedKind, tool, fingerprint: print }
    : undefined;
}

export function fingerprintOf(code: string): string {
  const plain = code.replace(
    /(?<=from ["'][^"'\n]+)\/index(\.[jt]s)?(?=["'];?\r?$)/gm,
    "",
  );
  // A parser of its own, so that the tree is not kept.
  return fingerprint(new Parser().parse("imported.ts", plain));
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
    `// create-agent-tool imported ${kind}: ${view.name} ${fingerprintOf(code)}`,
    "// `sync` regenerates this file. To make it yours, delete these two lines.",
    "",
  ].join(eol);
  // Below the licence header, if there is one.
  return code.replace(/^(?=import )/m, () => stamp + eol);
}
