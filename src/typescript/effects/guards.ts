import { Node, SyntaxKind } from "ts-morph";
import { type GuardedTool, type RepoTool } from "../../model/contract.js";
import type { Guard } from "../../model/effects.js";
import type { Project } from "../../project/project.js";
import { hasGuardWord, isEarlyExit, isGuardName } from "../syntax/guards.js";
import {
  descendantsOf,
  isFunction,
  keyOf,
  lastName,
  valueOf,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { evaluatorOf } from "../values/evaluator.js";
import type { Handler } from "./functions.js";
import { definitionOf } from "./handlers.js";
import { calledFromOutside, meaningOf } from "./meaning.js";

const FIELDS: [Guard["kind"], RegExp][] = [
  ["approval", /^(needs|requires?)(Approval|Confirmation)$/],
  ["permission", /^(checkPermissions|canAccess|(required)?[pP]ermissions?)$/],
  ["scope", /^(required)?([sS]cope|[rR]ole)s?$/],
];

export function findGuards(
  project: Project,
  tool: GuardedTool | RepoTool,
  handlers: readonly Handler[],
): Guard[] {
  const evaluator = evaluatorOf(project);
  const guards: Guard[] = [];
  const definition = definitionOf(project, tool);
  const add = (
    kind: Guard["kind"],
    name: string,
    node: Node,
    scope = evaluator.root,
  ): void => {
    guards.push({
      kind,
      name,
      fingerprint: meaningOf(evaluator, node, scope),
      span: spanOf(node),
    });
  };
  const [object] = Node.isObjectLiteralExpression(definition)
    ? [definition]
    : descendantsOf(definition, SyntaxKind.ObjectLiteralExpression);
  for (const member of object?.getProperties() ?? [])
    for (const [kind, pattern] of FIELDS)
      if (
        pattern.test(keyOf(member) ?? "") &&
        valueOf(member).getText() !== "false"
      )
        add(kind, keyOf(member) ?? "", valueOf(member));
  for (const { node, scope, self } of handlers) {
    const inner = isFunction(node)
      ? calledFromOutside(evaluator, node, scope, self)
      : scope;
    for (const each of descendantsOf(node, [
      SyntaxKind.IfStatement,
      SyntaxKind.CallExpression,
    ])) {
      const test = each.getExpression();
      if (Node.isCallExpression(each) && isGuardName(lastName(test)))
        add("check", lastName(test) ?? "", each, inner);
      else if (isEarlyExit(each) && hasGuardWord(each.getText()))
        add("check", test.getText(), test, inner);
    }
  }
  return guards;
}
