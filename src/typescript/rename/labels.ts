import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { valueBehind } from "../modules/bindings.js";
import {
  enclosingName,
  holderOf,
  isFunction,
  isInvocation,
  keyOf,
  stringOf,
} from "../syntax/nodes.js";
import { sourcesOf } from "../modules/sources.js";

// What only passes a value on to the place that says what it is.
const PASSING = new Set([
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ArrayType,
  SyntaxKind.ComputedPropertyName,
  SyntaxKind.ConditionalExpression,
  SyntaxKind.LiteralType,
  SyntaxKind.SpreadElement,
  SyntaxKind.TypeReference,
  SyntaxKind.UnionType,
]);
const COLLECTS = /^(Set|Map|Object\.freeze|\w+\.(enum|literal))$/;

/** The words with which the code around a value says what it is: a variable, a key, a callee or what it is compared with. */
export function labelAround(project: Project, node: Node): string {
  const holder = holderOf(node);
  if (!holder) return "";
  if (PASSING.has(holder.getKind())) return labelAround(project, holder);
  if (Node.isBinaryExpression(holder)) {
    const [left, right] = [holder.getLeft(), holder.getRight()];
    return holder.getOperatorToken().getText().includes("=")
      ? (node.getStart() < left.getEnd() ? right : left).getText()
      : labelAround(project, holder);
  }
  if (Node.isCaseClause(holder))
    return holder
      .getFirstAncestorByKindOrThrow(SyntaxKind.SwitchStatement)
      .getExpression()
      .getText();
  if (Node.isElementAccessExpression(holder))
    return holder.getExpression().getText();
  if (Node.isIndexedAccessTypeNode(holder))
    return holder.getObjectTypeNode().getText();
  if (Node.isPropertyAccessExpression(holder))
    // As in `["a", "b"].includes(toolName)`.
    return holder.getName() === "includes"
      ? (holder.getParent()?.getText().slice(holder.getWidth()) ?? "")
      : "";
  if (isInvocation(holder)) {
    const callee = holder.getExpression();
    if (COLLECTS.test(callee.getText())) return labelAround(project, holder);
    const fn = valueBehind(project, callee);
    const at = holder
      .getArguments()
      .findIndex((each) => each.getEnd() >= node.getEnd());
    // A method's other arguments are its own business: `tool.run("search")`.
    return isFunction(fn)
      ? (fn.getParameters()[at]?.getText() ?? "")
      : at === 0 && !/\.(run|call|execute|invoke)$/.test(callee.getText())
        ? callee.getText()
        : "";
  }
  if (Node.isReturnStatement(holder) || Node.isArrowFunction(holder))
    return enclosingName(holder) ?? "";
  const own = nameAndTypeOf(holder);
  return /^(name|id) $/.test(own) && Node.isPropertyAssignment(holder)
    ? own + labelAround(project, holder.getParent())
    : own;
}

/** As `labelAround`, for the object, type or class that holds a member. */
export function labelOfOwner(project: Project, member: Node): string {
  const owner = member.getParentOrThrow();
  return keyOf(owner) ?? labelAround(project, owner);
}

function nameAndTypeOf(declaration: Node): string {
  const type = Node.isVariableDeclaration(declaration)
    ? declaration.getTypeNode()?.getText()
    : undefined;
  return `${keyOf(declaration) ?? ""} ${type ?? ""}`;
}

/** The strings or keys that stand beside this one: in its list, its `switch`, its chain of `if`s or its object. */
export function peersOf(project: Project, node: Node): string[] {
  const { wideTrace } = sourcesOf(project);
  const holder = holderOf(node);
  if (Node.isBinaryExpression(holder)) {
    const scope = holder.getFirstAncestor(isFunction) ?? holder.getSourceFile();
    const label = labelAround(project, node);
    return scope
      .getDescendantsOfKind(SyntaxKind.StringLiteral)
      .filter(
        (each) =>
          Node.isBinaryExpression(holderOf(each)) &&
          labelAround(project, each) === label,
      )
      .map((each) => each.getLiteralText());
  }
  const isRow =
    Node.isArrayLiteralExpression(holder) &&
    Node.isArrayLiteralExpression(holder.getParent());
  const run =
    Node.isArrayLiteralExpression(holder) && !isRow
      ? holder
      : holder?.getParent();
  const members = run?.forEachChildAsArray() ?? [];
  return [...members, ...(isRow ? holder.getElements() : [])].flatMap(
    (member) => [
      ...[keyOf(member), wideTrace.string(member)].flatMap(
        (each) => each ?? [],
      ),
      ...(Node.isStatement(member) ? [] : member.forEachChildAsArray()).flatMap(
        (child) => stringOf(child) ?? [],
      ),
    ],
  );
}
