import { Node, SyntaxKind } from "ts-morph";
import { remembered } from "../../util/collections.js";
import { readersOf } from "../modules/references.js";
import {
  descendantsOf,
  holderOf,
  isFunction,
  keyOf,
  unwrap,
} from "../syntax/nodes.js";

const MUTATES = /^(push|unshift|add|set|delete|splice|pop|shift)$/;

const known = new WeakMap<Node, Node[]>();

/** The statements that assign or add to a variable or a field, each with the branches and loops around it. */
export function mutationsOf(declaration: Node): Node[] {
  return remembered(known, declaration, () => {
    const names: Node[] = Node.isPropertyDeclaration(declaration)
      ? descendantsOf(
          declaration.getParent(),
          SyntaxKind.PropertyAccessExpression,
          (each) => each.getText() === `this.${declaration.getName()}`,
        )
      : readersOf(declaration);
    const found = names.flatMap((name) => {
      let target = name;
      let holder = holderOf(name);
      while (holder && isAccessOf(holder, target))
        [target, holder] = [holder, holderOf(holder)];
      const isChange = Node.isCallExpression(holder)
        ? holder.getExpression() === target
          ? MUTATES.test(keyOf(target) ?? "")
          : holder.getExpression().getText() === "Object.assign" &&
            holder.getArguments()[0] === target
        : Node.isDeleteExpression(holder) ||
          (Node.isBinaryExpression(holder) &&
            holder.getLeft() === target &&
            /(?<![=!<>])=$/.test(holder.getOperatorToken().getText()));
      const home = declaration.getFirstAncestor(Node.isStatemented);
      const statement = name.getFirstAncestor(
        (each) =>
          each.getParent() === home ||
          isFunction(each.getParent()?.getParent()),
      );
      return isChange && statement ? [statement] : [];
    });
    return [...new Set(found)];
  });
}

function isAccessOf(node: Node, owner: Node): boolean {
  return (
    (Node.isPropertyAccessExpression(node) ||
      Node.isElementAccessExpression(node)) &&
    unwrap(node.getExpression()) === owner
  );
}
