import {
  type NamedExports,
  type NamedImports,
  Node,
  SyntaxKind,
} from "ts-morph";
import { eolIn, indentAt } from "../../util/text.js";
import type { FormatOptions } from "../style/style.js";
import { type List, membersOf } from "../syntax/nodes.js";
import { type Item, positionsOf, sortKeyOf } from "./order.js";
import { asLines, type Edit, type Splice } from "./splice.js";
import {
  afterComments,
  lineEndAfter,
  markerAfter,
  startsLine,
} from "./trivia.js";

/** Adds members to an array, object or import list, as its own are written. */
export function insertInList(
  list: List | NamedImports | NamedExports,
  items: readonly Item[],
  format: FormatOptions,
): Edit {
  const isImport = Node.isNamedImports(list) || Node.isNamedExports(list);
  const members = isImport ? list.getElements() : membersOf(list);
  const splices =
    members.length === 0
      ? intoEmpty(list, items, format)
      : [
          ...positionsOf(
            members.map(sortKeyOf),
            items,
            isImport ? 1 : undefined,
          ),
        ].flatMap(([index, group]) => {
          const previous = members[index - 1];
          return previous
            ? afterMember(previous, group, index === members.length)
            : atStart(list, members, group);
        });
  return { container: list, splices, added: items.length };
}

/** Adds members after an enum's or a table's last one. */
export function appendAfter(last: Node, items: readonly Item[]): Edit {
  return {
    container: last.getParentOrThrow(),
    splices: afterMember(last, items, true),
    added: items.length,
  };
}

/**
 * As `insertInList`, but a one-line list that would outgrow `width` is broken
 * over lines, as the repo's formatter would demand.
 */
export function insertWithin(
  width: number,
  list: List,
  items: readonly Item[],
  format: FormatOptions,
): Edit {
  const edit = insertInList(list, items, format);
  const text = list.getSourceFile().getFullText();
  const members = membersOf(list);
  const lineStart = text.lastIndexOf("\n", list.getStart()) + 1;
  const line = /.*/.exec(text.slice(lineStart))?.[0] ?? "";
  const added = edit.splices.map((splice) => splice.text).join("");
  const hasComment = /\/[/*]/.test(
    members.reduce(
      (rest, member) => rest.replace(member.getText(), ""),
      list.getText(),
    ),
  );
  const fits =
    !added.includes("\n") && columnsOf(line + added, format) <= width;
  if (fits || width === Infinity || hasComment || list.getText().includes("\n"))
    return edit;

  const groups = positionsOf(members.map(sortKeyOf), items);
  const codes = [...members, undefined].flatMap((member, index) => [
    ...(groups.get(index) ?? []).map(({ code }) => code),
    ...(member ? [member.getText()] : []),
  ]);
  const indent = indentAt(text, list.getStart());
  const eol = eolIn(text, list.getStart());
  const body = codes.join(",\n") + (format.trailingComma === "none" ? "" : ",");
  const inside = asLines(body, indent + indentUnit(format), eol) + eol + indent;
  return {
    ...edit,
    splices: [
      { start: list.getStart() + 1, end: list.getEnd() - 1, text: inside },
    ],
  };
}

export function columnsOf(
  text: string,
  { tabWidth = 2 }: FormatOptions,
): number {
  return text.replaceAll("\t", " ".repeat(tabWidth)).length;
}

export function indentUnit({ useTabs, tabWidth = 2 }: FormatOptions): string {
  return useTabs ? "\t" : " ".repeat(tabWidth);
}

const joined = (items: readonly Item[], by: string): string =>
  items.map(({ code }) => code).join(by);

/** Items on the current line. Any further lines of theirs follow its indent. */
function inline(items: readonly Item[], text: string, at: number): string {
  return joined(items, ", ").replaceAll(
    "\n",
    eolIn(text, at) + indentAt(text, at),
  );
}

function intoEmpty(
  list: Node,
  items: readonly Item[],
  format: FormatOptions,
): Splice[] {
  const text = list.getSourceFile().getFullText();
  const open = list.getStart() + 1;
  const close = list.getEnd() - 1;
  const inside = text.slice(open, close);
  if (!inside.includes("\n") || !startsLine(text, close)) {
    const pad =
      text[close] === "}" && format.bracketSpacing !== false ? " " : "";
    const gap = inside === "" ? pad : /\s$/.test(inside) ? "" : " ";
    return [{ start: close, text: gap + inline(items, text, close) + pad }];
  }
  const indent =
    /\n([ \t]+)\/[/*]/.exec(inside)?.[1] ??
    indentAt(text, close) + indentUnit(format);
  const code =
    joined(items, ",\n") + (format.trailingComma === "none" ? "" : ",");
  const start = markerAfter(text, open) ?? lineEndAfter(text, open) ?? open;
  return [{ start, text: asLines(code, indent, eolIn(text, open)) }];
}

function atStart(
  list: Node,
  [first = list]: readonly Node[],
  items: readonly Item[],
): Splice[] {
  const text = list.getSourceFile().getFullText();
  const open = list.getStart() + 1;
  const lineEnd = lineEndAfter(text, open);
  if (lineEnd === undefined) {
    const start = open + text.slice(open, first.getStart() + 1).search(/\S/);
    return [{ start, text: `${inline(items, text, start)}, ` }];
  }
  const indent = indentAt(text, first.getStart());
  return [
    {
      start: lineEnd,
      text: asLines(`${joined(items, ",\n")},`, indent, eolIn(text, open)),
    },
  ];
}

function afterMember(
  member: Node,
  items: readonly Item[],
  isLast: boolean,
): Splice[] {
  const text = member.getSourceFile().getFullText();
  const comma = member
    .getParentSyntaxList()
    ?.getChildrenOfKind(SyntaxKind.CommaToken)
    .find((each) => each.getPos() >= member.getEnd());
  const anchor = (comma ?? member).getEnd();
  const lineEnd = lineEndAfter(text, anchor);
  const ownLine = startsLine(text, member.getStart());
  // A line comment stays with its own entry, so the new one goes below it.
  const hasLineComment =
    lineEnd !== undefined && text.slice(anchor, lineEnd).includes("//");

  if (!(ownLine && (lineEnd !== undefined || isLast)) && !hasLineComment) {
    const code = inline(items, text, anchor);
    if (comma) return [{ start: anchor, text: ` ${code},` }];
    return [{ start: afterComments(text, anchor), text: `, ${code}` }];
  }
  const start =
    (isLast ? markerAfter(text, anchor) : undefined) ??
    lineEnd ??
    afterComments(text, anchor);
  const code = joined(items, ",\n") + (comma ? "," : "");
  return [
    ...(comma ? [] : [{ start: member.getEnd(), text: "," }]),
    {
      start,
      text: asLines(
        code,
        indentAt(text, member.getStart()),
        eolIn(text, anchor),
      ),
    },
  ];
}
