import { Node } from "ts-morph";
import { eolIn, indentAt } from "../../util/text.js";
import { isElseIf } from "../footprint/pieces.js";
import { formatCode } from "../style/format.js";
import type { Style } from "../style/style.js";
import { isList } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { type EntryKind, formatEntry } from "./entry.js";
import { styleAt } from "./insert-entries.js";
import {
  appendAfter,
  columnsOf,
  insertInList,
  insertWithin,
} from "./insert-list.js";
import { before, following } from "./insert-statements.js";
import { positionsOf, sortKeyOf } from "./order.js";
import { membersIn } from "./remove-splices.js";
import type { Edit } from "./splice.js";
import { hasGapAbove } from "./trivia.js";

/** Unformatted code that is to stand in the same run as `model`, and be written as it is. */
export interface Beside {
  model: Node;
  code: string;
  sortKey: string;
  /** Whether a neighbour belongs to the same group, so that the code may go past it. */
  isPeer: (member: Node) => boolean;
}

/** With no formatter to answer to, lines are as long as the file's own. */
export function styleLike(node: Node, projectStyle: Style): Style {
  const style = styleAt(node, projectStyle);
  const lines = node.getSourceFile().getFullText().split(/\r?\n/);
  const isNarrow =
    !style.isEnforced &&
    lines.every((line) => line.length <= 80 || /["'`]|\/\/|\*/.test(line));
  return isNarrow
    ? { ...style, format: { ...style.format, printWidth: 80 } }
    : style;
}

/** Formats code for the place where `model` stands. */
export function formatLike(
  model: Node,
  code: string,
  projectStyle: Style,
): Promise<string> {
  const { format } = styleLike(model, projectStyle);
  const indent = indentAt(
    model.getSourceFile().getFullText(),
    model.getStart(),
  );
  return formatEntry(
    code,
    kindOf(model),
    (format.printWidth ?? 80) - columnsOf(indent, format),
    format,
  );
}

export async function insertBeside(
  { model, code, sortKey, isPeer }: Beside,
  projectStyle: Style,
): Promise<Edit> {
  const container = model.getParentOrThrow();
  const text = model.getSourceFile().getFullText();
  const { format, isEnforced } = styleLike(model, projectStyle);
  const width = format.printWidth ?? 80;
  const indent = indentAt(text, model.getStart());
  const formatted = (): Promise<string> =>
    formatLike(model, code, projectStyle);

  if (Node.isNamedExports(container))
    return insertInList(container, [{ code, sortKey }], format);
  if (Node.isEnumDeclaration(container))
    return appendAfter(container.getMembers().at(-1) ?? model, [
      {
        code: (await formatted()).replace(/^\((.*)\)$/, "$1"),
        sortKey,
      },
    ]);
  if (isList(container)) {
    const isArray = Node.isArrayLiteralExpression(container);
    const item = pathOf(model).endsWith(".json")
      ? await asJson(code, isArray, model, format)
      : await formatted();
    const isSpaced =
      item.includes("\n") && hasGapAbove(membersIn(container).at(-1) ?? model);
    return insertWithin(
      isEnforced || item.includes("\n") ? width : Infinity,
      container,
      [{ code: (isSpaced ? "\n" : "") + item, sortKey }],
      format,
    );
  }
  if (
    Node.isIfStatement(model) &&
    (isElseIf(model) || model.getElseStatement())
  ) {
    const then = model.getThenStatement();
    const gap = /^\s*/.exec(text.slice(then.getEnd()))?.[0] ?? "";
    const lineBreak = eolIn(text, then.getEnd()) + indent;
    const isCuddled =
      Node.isBlock(then) && !(model.getElseStatement() && gap.includes("\n"));
    const branch = (await formatted()).replace(/\n(?=.)/g, lineBreak);
    return {
      container: model.getSourceFile(),
      splices: [
        {
          start: then.getEnd(),
          text: `${isCuddled ? " " : lineBreak}else ${branch}`,
        },
      ],
      added: 0,
    };
  }

  const run = runAround(model, isPeer);
  const item = { code: await formatted(), sortKey };
  const [index = run.length] = positionsOf(run.map(sortKeyOf), [item]).keys();
  const previous = run[index - 1];
  const next = (previous ?? model).getNextSibling();
  const isApart =
    item.code.includes("\n") || model.getText().includes("\n")
      ? hasGapAbove(previous ?? model) ||
        (next !== undefined && hasGapAbove(next)) ||
        (run.length === 1 &&
          !Node.isCaseClause(model) &&
          !Node.isExportDeclaration(model))
      : run.length > 1 && run.slice(1).every(hasGapAbove);
  return {
    container,
    added: 1,
    splices: [
      previous
        ? following(previous, [item.code], isApart)
        : before(run[0] ?? model, [item.code]),
    ],
  };
}

/** The model and its neighbours of the same kind, up to a comment that starts another group. */
function runAround(model: Node, isPeer: (member: Node) => boolean): Node[] {
  const fits = (each: Node): boolean =>
    each.getKind() === model.getKind() && isPeer(each);
  const hasHeading = (each: Node): boolean =>
    each.getLeadingCommentRanges().length > 0 && !each.getText().includes("\n");
  const run = [model];
  for (const each of model.getPreviousSiblings()) {
    if (!fits(each) || hasHeading(run[0] ?? model)) break;
    run.unshift(each);
  }
  for (const each of model.getNextSiblings()) {
    if (!fits(each) || hasHeading(each)) break;
    run.push(each);
  }
  // An empty `case` falls through to the next, and must go on doing so.
  const isEmpty = (each: Node): boolean =>
    Node.isCaseClause(each) && each.getStatements().length === 0;
  return run.some(isEmpty)
    ? model
        .getNextSiblings()
        .concat(model)
        .filter((each) => Node.isCaseClause(each) && !isEmpty(each))
        .sort((a, b) => a.getPos() - b.getPos())
        .slice(-1)
    : run;
}

function kindOf(model: Node): EntryKind {
  const parent = model.getParent();
  if (Node.isObjectLiteralExpression(parent)) return "property";
  if (Node.isArrayLiteralExpression(parent) || Node.isEnumMember(model))
    return "element";
  if (Node.isCaseClause(model)) return "case";
  if (Node.isClassDeclaration(model.getParent())) return "classMember";
  return Node.isStatement(model) ? "statement" : "typeMember";
}

export async function asJson(
  code: string,
  isElement: boolean,
  model: Node,
  format: Style["format"],
): Promise<string> {
  // JSON has no separators in its numbers.
  const plain = code.replace(/"(\\.|[^"\\])*"|\d[\d_]*/g, (token) =>
    token.startsWith('"') ? token : token.replaceAll("_", ""),
  );
  const whole = await formatCode(
    isElement ? `[${plain}]` : `{${plain}}`,
    { ...format, endOfLine: "lf" },
    "json-stringify",
  );
  const lines = whole.trim().split("\n").slice(1, -1);
  const depth = lines[0]?.search(/\S/) ?? 0;
  return model.getText().includes("\n")
    ? lines.map((line) => line.slice(depth)).join("\n")
    : lines.map((line) => line.trim()).join(" ");
}
