import { Node } from "ts-morph";
import { eolIn, indentAt } from "../../util/text.js";
import type { StatementSite } from "../sites/site.js";
import { type Item, positionsOf, sortKeyOf } from "./order.js";
import { asLines, type Edit, type Splice } from "./splice.js";
import { hasGapAbove, lineEndAfter } from "./trivia.js";

/** Adds statements to a run, spaced as its own are. */
export function insertInRun(
  { run, after }: Pick<StatementSite, "run" | "after">,
  items: readonly Item[],
): Edit {
  const splices = [...positionsOf(run.map(sortKeyOf), items)].map(
    ([index, group]) => {
      const codes = group.map(({ code }) => code);
      const previous = index === run.length ? after : run[index - 1];
      if (!previous) return before(run[0] ?? after, codes);
      // One-line registrations stand together; longer ones may be set apart.
      const isLong = previous.getText().includes("\n");
      const isSpaced =
        hasGapAbove(previous) ||
        (run.length === 1 && Node.isExpressionStatement(previous));
      const isApart = run.length === 0 || (isLong && isSpaced);
      return following(previous, codes, isApart);
    },
  );
  return { container: after.getParentOrThrow(), splices, added: items.length };
}

export function following(
  statement: Node,
  codes: readonly string[],
  isApart = false,
): Splice {
  const text = statement.getSourceFile().getFullText();
  const end = statement.getEnd();
  const lineEnd = lineEndAfter(text, end);
  if (lineEnd === undefined) {
    const closed = (code: string): string =>
      /[;}]$/.test(code) ? code : `${code};`;
    return {
      start: end,
      text: `${text[end - 1] === ";" ? "" : ";"} ${codes.map(closed).join(" ")}`,
    };
  }
  const code = (isApart ? "\n" : "") + codes.join("\n");
  return {
    start: lineEnd,
    text: asLines(code, indentAt(text, statement.getStart()), eolIn(text, end)),
  };
}

/** Above a statement, and above the comments that sit directly on it. */
export function before(statement: Node, codes: readonly string[]): Splice {
  const text = statement.getSourceFile().getFullText();
  let start = statement.getStart();
  // At the top of a file, comments are the file's own.
  const comments =
    statement.getPos() === 0 ? [] : statement.getLeadingCommentRanges();
  for (const comment of comments.toReversed()) {
    if (/\n\s*\n/.test(text.slice(comment.getEnd(), start))) break;
    start = comment.getPos();
  }
  const lineBreak = eolIn(text, start) + indentAt(text, start);
  return { start, text: `${codes.join("\n")}\n`.replaceAll("\n", lineBreak) };
}
