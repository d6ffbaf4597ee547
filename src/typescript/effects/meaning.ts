import { Node, SyntaxKind, ts } from "ts-morph";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { hasGuardWord } from "../syntax/guards.js";
import {
  declaredName,
  type FunctionNode,
  isFunction,
  keyOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  GLOBAL_MODULE,
  type Lazy,
  type Scope,
  scopeAround,
  type Value,
} from "../values/value.js";

// A test is a few steps from its constants. Past this, the rest of it counts as one blank.
const MAX_HOPS = 24;
// A variable costs one hop, so that naming a value seldom changes where the limit falls.
const HOPS_PER_CALL = 7;
const MAX_NODES = 500;
const MAX_ARGUMENT_CHARS = 200;
export const PREDICATE = /^(is|has|can|may|should)[A-Z_]/;

/** An argument that is known only by how it prints. */
function standIn(text: () => string): Lazy {
  return () => ({ kind: "opaque", steps: [text()] });
}

/** The scope of a function that a framework calls. Its parameters go by their position. */
export function calledFromOutside(
  evaluator: Evaluator,
  node: FunctionNode,
  scope: Scope,
  self?: Lazy,
): Scope {
  return evaluator.enter(
    node,
    scope,
    node.getParameters().map((_, index) => standIn(() => `$${index}`)),
    self,
  );
}

/** The scope of a call, in which each parameter means what its argument does. */
export function calledWith(
  evaluator: Evaluator,
  fn: { node: FunctionNode; scope: Scope; self?: Lazy | undefined },
  args: readonly Node[],
  scope: Scope,
): Scope {
  return evaluator.enter(
    fn.node,
    fn.scope,
    args.map((arg) => () => {
      const value = evaluator.evaluate(arg, scope);
      return value.kind === "opaque" || value.kind === "choice"
        ? standIn(() =>
            meaningOf(evaluator, [arg], scope).slice(0, MAX_ARGUMENT_CHARS),
          )()
        : value;
    }),
    fn.self,
  );
}

/**
 * Code as text that a refactor leaves the same. A variable gives way to its
 * value, and a function of the project's to its body or to nothing.
 */
export function meaningOf(
  evaluator: Evaluator,
  parts: readonly (Node | Value)[],
  outer = evaluator.root,
): string {
  let budget = MAX_NODES;
  const open = new Set<Node>();

  function ofValue(value: Value, hops: number): string {
    if (hops > MAX_HOPS || budget-- < 0) return "";
    const all = (values: Value[]): string =>
      values
        .map((each) => ofValue(each, hops + 1))
        .sort()
        .join();
    switch (value.kind) {
      case "literal":
        return typeof value.value === "string"
          ? JSON.stringify(value.value)
          : String(value.value);
      case "array":
        return `[${all(value.items)}]`;
      case "choice":
        return `<${all(value.options)}>`;
      case "object":
        return Node.isObjectLiteralExpression(value.node)
          ? `{${[...value.members]
              .map(([key, { get }]) => `${key}:${ofValue(get(), hops + 1)}`)
              .sort()
              .join()}}`
          : "object";
      case "function":
        return ofFunction(
          value.node,
          calledFromOutside(evaluator, value.node, value.scope),
          hops + HOPS_PER_CALL,
        );
      case "class":
        return "class";
      case "opaque":
        return [
          value.module === GLOBAL_MODULE ? "" : (value.module ?? ""),
          ...value.steps.map((step) =>
            typeof step === "string"
              ? step
              : `(${step.args.map((arg) => ofValue(arg(), hops + HOPS_PER_CALL)).join()})`,
          ),
        ]
          .filter(Boolean)
          .join(".");
    }
  }

  function ofFunction(fn: FunctionNode, scope: Scope, hops: number): string {
    const body = fn.getBody();
    if (!body || open.has(fn)) return "";
    const steps = Node.isBlock(body)
      ? body.getStatements().filter((each) => !isAside(each))
      : [body];
    open.add(fn);
    const text = steps.map((each) => of(each, scope, hops)).join(";");
    open.delete(fn);
    return text;
  }

  function ofName(name: Node, scope: Scope, hops: number): string {
    const value = evaluator.evaluate(name, scope);
    if (value.kind !== "opaque" && value.kind !== "choice")
      return ofValue(value, hops);
    const declaration = Node.isIdentifier(name)
      ? declarationOf(name)
      : undefined;
    const source = declaration && ofDeclared(declaration, scope, hops);
    if (source) return source;
    const held = valueBehind(evaluator.project, name);
    if (held !== name) return of(held, scopeAround(held, scope), hops + 1);
    return Node.isPropertyAccessExpression(name)
      ? `${of(name.getExpression(), scope, hops)}.${name.getName()}`
      : ofValue(value, hops);
  }

  function ofDeclared(
    declaration: Node,
    scope: Scope,
    hops: number,
  ): string | undefined {
    if (Node.isBindingElement(declaration)) {
      const source = ofDeclared(
        declaration.getParent().getParent(),
        scope,
        hops,
      );
      return (
        source &&
        `${source}.${(declaration.getPropertyNameNode() ?? declaration.getNameNode()).getText()}`
      );
    }
    const held = Node.isVariableDeclaration(declaration) && heldBy(declaration);
    return held ? of(held, scope, hops + 1) : undefined;
  }

  function of(given: Node, scope: Scope, hops: number): string {
    const node = unwrap(given);
    if (hops > MAX_HOPS || budget-- < 0) return "";
    const all = (nodes: Node[]): string[] =>
      nodes.map((each) => of(each, scope, hops));
    if (Node.isIdentifier(node) || Node.isPropertyAccessExpression(node))
      return ofName(node, scope, hops);
    if (
      Node.isLiteralExpression(node) ||
      isFunction(node) ||
      Node.isArrayLiteralExpression(node)
    )
      return ofValue(evaluator.evaluate(node, scope), hops);
    if (
      Node.isReturnStatement(node) ||
      Node.isExpressionStatement(node) ||
      Node.isBlock(node)
    )
      return all(
        node.forEachChildAsArray().filter((each) => !isAside(each)),
      ).join(";");
    // The words of a refusal are no part of the test.
    if (Node.isThrowStatement(node)) return "throw";
    if (Node.isObjectLiteralExpression(node))
      return `{${node
        .getProperties()
        .map(
          (member) =>
            `${keyOf(member) ?? ""}:${of(valueOf(member), scope, hops)}`,
        )
        .sort()
        .join()}}`;
    if (Node.isCallExpression(node)) {
      const callee = evaluator.evaluate(node.getExpression(), scope);
      const args = node.getArguments();
      if (callee.kind !== "function")
        return `${of(node.getExpression(), scope, hops)}.(${all(args).join()})`;
      const name = declaredName(callee.node) ?? "";
      return PREDICATE.test(name) || hasGuardWord(name)
        ? ofFunction(
            callee.node,
            calledWith(evaluator, callee, args, scope),
            hops + HOPS_PER_CALL,
          )
        : `call(${all(args).join()})`;
    }
    const parts = node
      .forEachChildAsArray()
      .filter(
        (each) =>
          !ts.isTypeNode(each.compilerNode) &&
          each.getKind() !== SyntaxKind.QuestionDotToken,
      );
    const operator = Node.isPrefixUnaryExpression(node)
      ? node.getOperatorToken()
      : "";
    const texts = all(parts);
    const isUnordered =
      Node.isBinaryExpression(node) &&
      /^(&&|\|\||[!=]==?)$/.test(node.getOperatorToken().getText());
    return parts.length === 0
      ? node.getText()
      : `${node.getKind()}${operator}(${(isUnordered ? texts.sort() : texts).join(" ")})`;
  }

  return parts
    .map((part) =>
      part instanceof Node ? of(part, outer, 0) : ofValue(part, 0),
    )
    .join();
}

/** A constant counts where it is read, and a log line not at all. */
function isAside(statement: Node): boolean {
  return (
    Node.isVariableStatement(statement) ||
    (Node.isExpressionStatement(statement) &&
      /^(this\.)?(console|log\w*)\b/.test(statement.getText()))
  );
}
