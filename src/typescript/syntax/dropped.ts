import { Node, SyntaxKind } from "ts-morph";
import { holderOf, isFunction, isList } from "./nodes.js";

const LOGS = /^(this\.)?(console|_?log(ger)?|debug)(\.\w+)?$/;

const ONLY_LOOK = [
  SyntaxKind.VoidExpression,
  SyntaxKind.TypeOfExpression,
  SyntaxKind.TypeQuery,
  SyntaxKind.PrefixUnaryExpression,
  SyntaxKind.TemplateSpan,
  SyntaxKind.IfStatement,
];

export function isLog(node: Node | undefined): boolean {
  return (
    Node.isCallExpression(node) && LOGS.test(node.getExpression().getText())
  );
}

/** Whether a node is anywhere in what a call writes to a log. */
export function isLogged(node: Node): boolean {
  return isLog(
    node.getFirstAncestor((outer) => isFunction(outer) || isLog(outer)),
  );
}

/** Whether the code around a value only logs it, tests it or throws it away. */
export function isDropped(node: Node): boolean {
  const holder = holderOf(node);
  if (!holder) return false;
  if (Node.isBinaryExpression(holder))
    return /^[!=]==?$/.test(holder.getOperatorToken().getText());
  if (Node.isPropertyAccessExpression(holder))
    return (
      holder.getName() === "length" ||
      (!Node.isCallExpression(node) && isDropped(holder))
    );
  if (Node.isShorthandPropertyAssignment(holder) || isList(holder))
    return isDropped(holder);
  // A call does its work whatever becomes of its result.
  if (Node.isExpressionStatement(holder)) return !Node.isCallExpression(node);
  return isLog(holder) || ONLY_LOOK.includes(holder.getKind());
}
