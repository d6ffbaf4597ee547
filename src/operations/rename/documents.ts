import { posix } from "node:path";
import { realigned, rowsOf } from "../../forms/repo/documents.js";
import {
  isDistinctive,
  proseMentions,
  type Respelling,
  wordMentions,
} from "../../model/respelling.js";
import type { Project } from "../../project/project.js";
import { headOf, type Moves } from "../../typescript/rename/moves.js";
import type { RenamedCode } from "../../typescript/rename/rename-code.js";
import { escapeRegExp } from "../../util/text.js";

const PROSE = /\.(mdx?|mdc|txt|rst|adoc)$/;
// Its operations may have the tools' names, and are the API's own.
const API_DESCRIPTION = /^\W*(openapi|swagger)\W*:/m;

/** Drafts the edits to a file that is no code: a README, a prompt, a manifest or a host's settings. */
export function renameInDocument(
  { draft }: Project,
  path: string,
  spelling: Respelling,
  { symbols, isShared }: RenamedCode,
  moves: Moves,
): void {
  const before = draft.text(path);
  if (API_DESCRIPTION.test(before)) return;
  const { from, to } = spelling;
  const isProse = PROSE.test(path);
  let text = replacedAt(
    before,
    mentionsOfTool(before, isProse, spelling, isShared),
    from,
    to,
  );
  for (const [old, next] of symbols)
    if (isDistinctive(old) && old !== from && /\.(mdx?|snap\w*)$/.test(path))
      text = replacedAt(text, wordMentions(text, old), old, next);
  for (const [old, next] of [...moves, ...movedNames(draft.list(), moves)])
    text = text.replace(
      new RegExp(String.raw`(?<![\w-])${escapeRegExp(old)}(?!\w)`, "g"),
      () => next,
    );
  if (text !== before)
    draft.write(path, isProse ? withTablesAligned(before, text) : text);
}

/** A document may give a file without its folder, as a drawn tree does. */
function movedNames(paths: readonly string[], moves: Moves): Moves {
  const names = [...moves].map(
    ([old, next]) => [posix.basename(old), posix.basename(next)] as const,
  );
  return new Map(
    names.filter(
      ([old]) =>
        isDistinctive(headOf(old)) &&
        paths.every((path) => moves.has(path) || posix.basename(path) !== old),
    ),
  );
}

function mentionsOfTool(
  text: string,
  isProse: boolean,
  { from, others }: Respelling,
  isShared: boolean,
): number[] {
  const all = wordMentions(text, from);
  const isAboutTools =
    /tool|mcp/i.test(text) ||
    others.some((other) => wordMentions(text, other).length > 0);
  if (isDistinctive(from) && !isShared)
    return isProse || isAboutTools ? all : [];
  // The word has another meaning too, so the place must show that the tool is meant.
  const said = isDistinctive(from) ? [] : proseMentions(text, from);
  const rows = rowsOf(text, from, [from, ...others]).filter(
    ({ names }) => names.length > 1 || others.length === 0,
  );
  return all.filter((at) => {
    const lines = text.slice(0, at).split("\n");
    const lead = lines.at(-1) ?? "";
    return (
      said.includes(at) ||
      (/^\W*(name: *\W?|\d+\W+)?$|]\(#$/.test(lead) &&
        rows.some(({ start }) => start === lines.length - 1)) ||
      (isAboutTools &&
        (/^#+ `$/.test(lead) ||
          (/"name": *"$/.test(lead) &&
            others.some((other) => text.includes(`"name": "${other}"`)))))
    );
  });
}

function replacedAt(
  text: string,
  places: readonly number[],
  from: string,
  to: string,
): string {
  return places.reduceRight(
    (result, at) => result.slice(0, at) + to + result.slice(at + from.length),
    text,
  );
}

/** A table that was aligned just so has a formatter, which would object. */
function withTablesAligned(before: string, after: string): string {
  const lines = before.split("\n");
  return lines.reduce((text, line, blockStart) => {
    const isFirstRow =
      line.startsWith("|") && !lines[blockStart - 1]?.startsWith("|");
    return isFirstRow && realigned(before, { blockStart }) === before
      ? realigned(text, { blockStart })
      : text;
  }, after);
}
