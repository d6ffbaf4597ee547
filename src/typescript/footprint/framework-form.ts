import { Node, SyntaxKind } from "ts-morph";
import { FIELDS, isKeyOf } from "../definitions/fields.js";
import { matchOf } from "../definitions/patterns.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { declarationBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isWithin,
  unwrap,
} from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import type { Footprint } from "./footprint.js";
import { slotsOf } from "./slots.js";

/** Whether the definition has the framework's own type, and not one of the repo's. */
export function isFrameworkForm(sibling: Footprint): boolean {
  const { project } = sibling;
  const { root } = slotsOf(sibling);
  if (Node.isSourceFile(root)) return true;
  if (isInvocation(root))
    return (
      matchOf(project, evaluatorOf(project).evaluate(root.getExpression())) !==
      undefined
    );
  const around = [root, ...root.getAncestors()];
  const types = around.flatMap(
    (node) =>
      ((Node.isTyped(node) || Node.isSatisfiesExpression(node)) &&
        node.getTypeNode()) ||
      (isFunction(node) && node.getReturnTypeNode()) ||
      [],
  );
  const isRepoType = types
    .flatMap((type) => descendantsOf(type, SyntaxKind.Identifier))
    .some((name) => declarationBehind(project, name) !== undefined);
  const piece = sibling.pieceAround(root)?.node;
  const isHelpers = around.some(
    (node) => isInvocation(node) && piece && isWithin(node, piece),
  );
  return (
    Node.isObjectLiteralExpression(unwrap(root)) && !isRepoType && !isHelpers
  );
}

/** Whether the code that registers every tool hands on their fields one by one, and not this one. */
export function dropsField(sibling: Footprint, key: string): boolean {
  const namesField = (argument: Node): boolean =>
    [argument, ...descendantsOf(argument, SyntaxKind.Identifier)].some((name) =>
      FIELDS.some((field) => isKeyOf(field, name.getText())),
    );
  return mergedOf(sibling.tool).readings.some(
    ({ node }) =>
      isInvocation(node) &&
      !sibling.pieceAround(node) &&
      !node.getText().includes(key) &&
      node
        .getArguments()
        .map(unwrap)
        .every(
          (each) =>
            isFunction(each) ||
            (namesField(each) && !each.getText().includes("...")),
        ),
  );
}
