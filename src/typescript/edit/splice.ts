import { Node, type SourceFile } from "ts-morph";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";
import { sourcesOf } from "../modules/sources.js";
import { BOM, pathOf, syntaxError } from "../syntax/parse.js";

/** Text put in place of `[start, end)`. With no `end`, nothing is replaced. */
export interface Splice {
  start: number;
  end?: number;
  text: string;
}

/** Splices that change how many members one list, block or file has. */
export interface Edit {
  container: Node;
  splices: Splice[];
  added: number;
}

/**
 * Applies edits as text, since ts-morph's own drop comments and double commas.
 * Each file is parsed again and its members counted before it joins the draft.
 */
export function applyEdits(project: Project, edits: readonly Edit[]): void {
  const files = new Set(
    edits.map(({ container }) => container.getSourceFile()),
  );
  for (const file of files) {
    const own = edits.filter(
      ({ container }) => container.getSourceFile() === file,
    );
    const splices = own
      .flatMap((edit) => edit.splices)
      .sort((a, b) => a.start - b.start);
    const path = pathOf(file);
    const bom = project.draft.read(path)?.startsWith(BOM) ? BOM : "";
    const text = spliced(file.getFullText(), splices);
    // Through the project, so that the next reader finds it parsed.
    if (!holds(sourcesOf(project).parse(path, bom + text), own, splices)) {
      throw refused(
        "unsafe_edit",
        `An edit to ${path} did not come out as planned, so nothing was written.`,
        "Pass --no-register and make the edit by hand.",
      );
    }
    project.draft.write(path, bom + text);
  }
}

function spliced(text: string, splices: readonly Splice[]): string {
  let from = 0;
  const parts = splices.map(({ start, end = start, text: inserted }) => {
    const kept = text.slice(from, start);
    from = end;
    return kept + inserted;
  });
  return parts.join("") + text.slice(from);
}

function holds(
  result: SourceFile,
  edits: readonly Edit[],
  splices: readonly Splice[],
): boolean {
  if (syntaxError(result) !== undefined) return false;
  return [...new Set(edits.map((edit) => edit.container))].every(
    (container) => {
      const start = container.getStart();
      const shift = splices
        .filter((splice) => (splice.end ?? splice.start) <= start)
        .reduce(
          (sum, splice) =>
            sum +
            splice.text.length -
            ((splice.end ?? splice.start) - splice.start),
          0,
        );
      const edited = Node.isSourceFile(container)
        ? result
        : result
            .getDescendantAtPos(start + shift)
            ?.getFirstAncestorByKind(container.getKind());
      const added = edits
        .filter((edit) => edit.container === container)
        .reduce((sum, edit) => sum + edit.added, 0);
      return (
        edited !== undefined && countOf(edited) === countOf(container) + added
      );
    },
  );
}

/** A hole in an array counts, so a doubled comma shows. */
function countOf(container: Node): number {
  let count = 0;
  container.compilerNode.forEachChild(() => {
    count += 1;
  });
  return count;
}

/** Code as new lines, each opening with a line break. */
export function asLines(code: string, indent: string, eol: string): string {
  return code
    .split("\n")
    .map((line) => eol + (line && indent + line))
    .join("");
}
