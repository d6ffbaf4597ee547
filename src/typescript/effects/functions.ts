import { Node } from "ts-morph";
import { holderOf } from "../syntax/nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  lastCallOf,
  type Lazy,
  optionsOf,
  type Scope,
  type Value,
} from "../values/value.js";

/** Code that runs when a tool is called: a function, or a branch of one that serves many tools. */
export interface Handler {
  node: Node;
  scope: Scope;
  self?: Lazy | undefined;
  /** What is known of its arguments. */
  args?: Lazy[] | undefined;
  /** The entry of a handler map that gives it, wrappers and all. */
  written?: Node | undefined;
}

const ENTRY_METHOD = /^(run|execute|handle|call|invoke)(Tool)?$/;

/** The functions that a value is, that a package has wrapped to make it, or that run a class of handler. */
export function handlersIn(
  evaluator: Evaluator,
  value: Value,
  depth = 0,
): Handler[] {
  return optionsOf(value).flatMap((each) => {
    if (each.kind === "class" && Node.isClassDeclaration(each.node))
      return [...evaluator.anyInstance(each.node).members]
        .filter(([key]) => ENTRY_METHOD.test(key))
        .flatMap(([, { get }]) =>
          depth < 3 ? handlersIn(evaluator, get(), depth + 1) : [],
        );
    if (each.kind !== "function")
      return ((depth < 3 && lastCallOf(each)?.args) || []).flatMap((arg) =>
        handlersIn(evaluator, arg(), depth + 1),
      );
    const { node, scope } = each;
    const owner = (
      Node.isMethodDeclaration(node) ? node : holderOf(node)
    )?.getParent();
    const self = Node.isObjectLiteralExpression(owner)
      ? evaluator.later(owner, scope)
      : undefined;
    return [{ node, scope, self }];
  });
}
