import { Node } from "ts-morph";
import type { Project } from "../project/project.js";
import { valueOf } from "../syntax/nodes.js";
import { type List, membersOf } from "./site.js";

/** The literal behind an expression, through names, imports and `Object.freeze`. */
export function asList(project: Project, node: Node): List | undefined {
  const value = project.sources.trace.value(node);
  if (
    Node.isArrayLiteralExpression(value) ||
    Node.isObjectLiteralExpression(value)
  )
    return value;
  const [inner] =
    Node.isCallExpression(value) &&
    /^Object\.(freeze|values)$/.test(value.getExpression().getText())
      ? value.getArguments()
      : [];
  return inner && asList(project, inner);
}

/** A list that only spreads one other list stands for that one. */
export function leafOf(project: Project, list: List): List {
  const [only, ...rest] = membersOf(list);
  const isSpread = Node.isSpreadElement(only) || Node.isSpreadAssignment(only);
  const inner =
    isSpread && rest.length === 0 ? asList(project, valueOf(only)) : undefined;
  return inner && inner !== list ? inner : list;
}
