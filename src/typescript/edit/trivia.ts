import { type Node, ts } from "ts-morph";

/** The end of the comments that trail `position` on its line. */
export function afterComments(text: string, position: number): number {
  return ts.getTrailingCommentRanges(text, position)?.at(-1)?.end ?? position;
}

/** Where the line ends, if only comments and spaces follow `position` on it. */
export function lineEndAfter(
  text: string,
  position: number,
): number | undefined {
  const rest = /[ \t]*(?=\r?\n|$)/y;
  rest.lastIndex = afterComments(text, position);
  return rest.test(text) ? rest.lastIndex : undefined;
}

/** The end of a comment such as "// add tools below", if one comes next. */
export function markerAfter(
  text: string,
  position: number,
): number | undefined {
  return ts
    .getLeadingCommentRanges(text, position)
    ?.findLast(({ pos, end }) =>
      /\b(below|after this)\b/i.test(text.slice(pos, end)),
    )?.end;
}

export function startsLine(text: string, position: number): boolean {
  const lineStart = text.lastIndexOf("\n", position - 1) + 1;
  return /^[ \t]*(\/\*.*?\*\/[ \t]*)*$/.test(text.slice(lineStart, position));
}

export function hasGapAbove(node: Node): boolean {
  return /\n[ \t]*\r?\n/.test(
    node.getFullText().slice(0, node.getLeadingTriviaWidth()),
  );
}
