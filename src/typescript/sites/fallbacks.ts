import { Node } from "ts-morph";
import type { Project } from "../../project/project.js";
import { escapeRegExp } from "../../util/text.js";
import { referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import { holderOf, unwrap } from "../syntax/nodes.js";

/** Whether a value counts only where another is missing. A tool put there is lost once that one is given. */
export function isFallback(node: Node): boolean {
  const value = unwrap(node);
  const holder = holderOf(value);
  if (Node.isParameterDeclaration(holder) || Node.isBindingElement(holder))
    return true;
  if (Node.isBinaryExpression(holder))
    return (
      /^(\?\?|\|\|)=?$/.test(holder.getOperatorToken().getText()) &&
      unwrap(holder.getRight()) === value
    );
  if (!Node.isConditionalExpression(holder)) return false;
  // `given ? given : […]`, however the test is spelt.
  const other = [holder.getWhenTrue(), holder.getWhenFalse()]
    .map(unwrap)
    .find((branch) => branch !== value);
  return (
    (Node.isIdentifier(other) || Node.isPropertyAccessExpression(other)) &&
    new RegExp(`(?<![\\w$.])${escapeRegExp(other.getText())}(?![\\w$])`).test(
      holder.getCondition().getText().replaceAll("?.", "."),
    )
  );
}

/** Whether code uses the variable that holds this value as nothing but a fallback. */
export function isOnlyFallback(project: Project, value: Node): boolean {
  const variable = holderOf(value);
  if (!Node.isVariableDeclaration(variable)) return false;
  // Text rules most lists out, at far less cost than their references.
  const mayBe = new RegExp(`[?|=:]\\s*${escapeRegExp(variable.getName())}\\b`);
  if (sourcesOf(project).matching(mayBe).length === 0) return false;
  const uses = referencesOf(project).to(variable);
  return uses.length > 0 && uses.every(({ node }) => isFallback(node));
}
