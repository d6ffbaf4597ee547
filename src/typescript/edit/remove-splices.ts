import { Node, SyntaxKind } from "ts-morph";
import { lastName } from "../syntax/nodes.js";
import type { Splice } from "./splice.js";
import { hasGapAbove, lineEndAfter, startsLine } from "./trivia.js";

type Cut = [start: number, end: number];

/** Where a member's cut begins. */
export type StartOf = (member: Node) => number;

const RUNS = [
  SyntaxKind.SourceFile,
  SyntaxKind.Block,
  SyntaxKind.CaseBlock,
  SyntaxKind.CaseClause,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeLiteral,
];

const spaceBefore = (text: string, at: number): number =>
  text.slice(0, at).trimEnd().length;
const spaceAfter = (text: string, at: number): number =>
  text.length - text.slice(at).trimStart().length;

/** Where the line break before the line that holds `at` starts. */
function breakBefore(text: string, at: number): number {
  const newline = Math.max(0, text.lastIndexOf("\n", at - 1));
  return text[newline - 1] === "\r" ? newline - 1 : newline;
}

/** The inverse of the insertions: takes members out with the space that came with them. */
export function cutsIn(
  container: Node,
  toRemove: ReadonlySet<Node>,
  startOf: StartOf = (node) => node.getStart(),
): Splice[] {
  const isRun = RUNS.includes(container.getKind());
  const inList = Node.isUnionTypeNode(container) ? unionCuts : listCuts;
  const cuts = (isRun ? runCuts : inList)(container, toRemove, startOf);
  let reached = 0;
  return cuts
    .sort((a, b) => a[0] - b[0])
    .map(([from, to]) => {
      const start = Math.max(from, reached);
      reached = Math.max(to, start);
      return { start, end: reached, text: "" };
    });
}

function listCuts(
  list: Node,
  toRemove: ReadonlySet<Node>,
  startOf: StartOf,
): Cut[] {
  const text = list.getSourceFile().getFullText();
  const members = membersIn(list);
  const commas =
    members[0]
      ?.getParentSyntaxList()
      ?.getChildrenOfKind(SyntaxKind.CommaToken) ?? [];
  const firstKept = members.findIndex((member) => !toRemove.has(member));
  const lastKept = members.findLastIndex((member) => !toRemove.has(member));
  const cuts = members.flatMap((member, index): Cut[] => {
    if (!toRemove.has(member)) return [];
    const start = startOf(member);
    const end = (commas[index] ?? member).getEnd();
    const lineEnd = lineEndAfter(text, end);
    if (startsLine(text, start) && lineEnd !== undefined) {
      const next = members[index + 1];
      const above = spaceBefore(text, start);
      // Members that are set apart keep one gap between them.
      const takesGap =
        /\n\s*\n/.test(text.slice(above, start)) &&
        (!next || hasGapAbove(next));
      return [
        [
          takesGap
            ? above + text.slice(above).search(/\r?\n/)
            : breakBefore(text, start),
          lineEnd,
        ],
      ];
    }
    if (index < firstKept) return [[start, spaceAfter(text, end)]];
    const isEmptied = firstKept < 0 && text[spaceAfter(text, end)] === "}";
    return [
      [spaceBefore(text, start), isEmptied ? spaceAfter(text, end) : end],
    ];
  });
  const spare = commas.length < members.length ? commas[lastKept] : undefined;
  return spare ? [...cuts, [spare.getStart(), spare.getEnd()]] : cuts;
}

function unionCuts(union: Node, toRemove: ReadonlySet<Node>): Cut[] {
  const members = membersIn(union);
  return members.flatMap((member, index): Cut[] => {
    if (!toRemove.has(member)) return [];
    const previous = members[index - 1];
    return previous
      ? [[previous.getEnd(), member.getEnd()]]
      : [[member.getStart(), (members[1] ?? member).getStart()]];
  });
}

function runCuts(
  block: Node,
  toRemove: ReadonlySet<Node>,
  startOf: StartOf,
): Cut[] {
  const text = block.getSourceFile().getFullText();
  const all = membersIn(block);
  const isGap = (from: number, to: number): boolean =>
    /\n\s*\n/.test(text.slice(from, to));
  return all.flatMap((statement, index): Cut[] => {
    if (!toRemove.has(statement)) return [];
    const start = startOf(statement);
    const lineEnd = lineEndAfter(text, statement.getEnd());
    const end = lineEnd ?? statement.getEnd();
    const isKept = (each: Node): boolean => !toRemove.has(each);
    const previous = all.slice(0, index).findLast(isKept);
    const next = all.slice(index + 1).find(isKept);
    if (!previous && next) return [[start, spaceAfter(text, end)]];
    if (lineEnd === undefined || !startsLine(text, start))
      return [[spaceBefore(text, start), end]];
    // The gap above the first of a group belongs to the group.
    const leadsGroup =
      next !== undefined &&
      kindOf(next) === kindOf(statement) &&
      !isGap(next.getPos(), next.getStart()) &&
      (Node.isImportDeclaration(next) ||
        (previous && kindOf(previous)) !== kindOf(next));
    const above = spaceBefore(text, start);
    const keepsGap = leadsGroup || !isGap(above, start);
    const lineAbove = above + text.slice(above).search(/\r?\n/);
    return [[keepsGap ? breakBefore(text, start) : lineAbove, end]];
  });
}

function kindOf(statement: Node): string | undefined {
  const call = Node.isExpressionStatement(statement)
    ? statement.getExpression()
    : undefined;
  if (!Node.isCallExpression(call)) return statement.getKindName();
  const callee = lastName(call.getExpression()) ?? "";
  return /register|tool/i.test(callee) ? "registration" : callee;
}

export function membersIn(container: Node): Node[] {
  if (Node.isEnumDeclaration(container)) return container.getMembers();
  return container
    .forEachChildAsArray()
    .filter((child) => !child.isKind(SyntaxKind.EndOfFileToken));
}
