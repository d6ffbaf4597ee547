import { Node } from "ts-morph";
import { literal } from "../../util/literal.js";
import { eolIn, indentAt } from "../../util/text.js";
import { formatEntry } from "../edit/entry.js";
import { asJson, formatLike, styleLike } from "../edit/insert-beside.js";
import { appendAfter, insertWithin } from "../edit/insert-list.js";
import { following } from "../edit/insert-statements.js";
import { removalOf } from "../edit/remove.js";
import type { Edit, Splice } from "../edit/splice.js";
import { startsLine } from "../edit/trivia.js";
import type { Style } from "../style/style.js";
import { isInvocation, isList, membersOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";

// Sorts after any key, so that a member goes last even in a list that is in order by chance.
const LAST = "\ufffe";

const isJson = (node: Node): boolean => pathOf(node).endsWith(".json");

/** Whether a comment ends a member's line. */
export function hasComment(member: Node): boolean {
  const rest = member.getSourceFile().getFullText().slice(member.getEnd());
  return /^,?[ \t]*\/[/*]/.test(rest);
}

/** An edit that leaves every list with as many members as it had. */
export function inPlace(node: Node, ...splices: Splice[]): Edit {
  return { container: node.getSourceFile(), splices, added: 0 };
}

export function replaceText(node: Node, code: string): Edit {
  const text = node.getSourceFile().getFullText();
  const start = node.getStart();
  const lineBreak = eolIn(text, start) + indentAt(text, start);
  return inPlace(node, {
    start,
    end: node.getEnd(),
    text: code.replaceAll("\n", lineBreak),
  });
}

/** An expression on one line, with the quotes of the file that holds `near`. */
export async function inline(
  code: string,
  near: Node,
  style: Style,
): Promise<string> {
  const { format } = styleLike(near, style);
  return formatEntry(code, "element", code.length * 2 + 80, format);
}

/** Puts a value in place of an expression. A shorthand member keeps its key. */
export async function replaceValue(
  node: Node,
  value: unknown,
  style: Style,
): Promise<Edit> {
  const code = isJson(node)
    ? JSON.stringify(value)
    : await inline(literal(value), node, style);
  const isShorthand = Node.isShorthandPropertyAssignment(node.getParent());
  return replaceText(node, isShorthand ? `${node.getText()}: ${code}` : code);
}

function formatFor(
  container: Node,
  model: Node | undefined,
  code: string,
  style: Style,
): Promise<string> {
  const isElement = !Node.isObjectLiteralExpression(container);
  const { format } = styleLike(container, style);
  if (isJson(container))
    return asJson(code, isElement, model ?? container, format);
  if (model) return formatLike(model, code, style);
  const width = format.printWidth ?? 80;
  return formatEntry(code, isElement ? "element" : "property", width, format);
}

export async function replaceMember(
  member: Node,
  code: string,
  style: Style,
): Promise<Edit> {
  return replaceText(
    member,
    await formatFor(member.getParentOrThrow(), member, code, style),
  );
}

/** Adds members to an object, an array, a class or a call's arguments: last, unless `after` is given. */
export async function addMembers(
  container: Node,
  codes: readonly string[],
  style: Style,
  after?: Node,
): Promise<Edit> {
  const members = isList(container)
    ? membersOf(container)
    : isInvocation(container)
      ? container.getArguments()
      : Node.isClassDeclaration(container)
        ? container.getMembers()
        : [];
  const model = after ?? members.at(-1);
  const items = [];
  for (const code of codes)
    items.push({
      sortKey: LAST,
      code:
        (code.startsWith("\n") ? "\n" : "") +
        (isInvocation(container)
          ? await inline(code, container, style)
          : await formatFor(container, model, code.trimStart(), style)),
    });

  const text = container.getSourceFile().getFullText();
  const isBroken = model !== undefined && startsLine(text, model.getStart());
  if (isList(container) && !isBroken && model === members.at(-1)) {
    const { format } = styleLike(container, style);
    return insertWithin(format.printWidth ?? 80, container, items, format);
  }
  if (!model) throw new Error(`${container.getKindName()} takes no member.`);
  const splices = Node.isClassDeclaration(container)
    ? items.map(({ code }) => following(model, [code]))
    : appendAfter(model, items).splices;
  return isList(container)
    ? { container, splices, added: items.length }
    : inPlace(container, ...splices);
}

/** Takes out members, each with its doc comment. Another comment may head a group, so it stays. */
export function removeMembers(members: readonly Node[]): Edit[] {
  return removalOf(members, undefined, (member) => {
    const comment = member.getLeadingCommentRanges().at(-1);
    return comment?.getText().startsWith("/**")
      ? comment.getPos()
      : member.getStart();
  });
}
