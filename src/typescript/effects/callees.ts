import { Node, SyntaxKind } from "ts-morph";
import { remembered } from "../../util/collections.js";
import { returnsOf, unwrap } from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  choiceOf,
  itemsOf,
  presentIn,
  type Scope,
  scopeAround,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { COLLECTION, isShown, RESULT, valueOfType } from "./declared-types.js";
import { mayBeName } from "./dispatch.js";

const MAX_HOPS = 12;
const variables = new WeakMap<Scope, Map<Node, Value>>();

/** What a call may run. Where the values do not show a client, its declared type may. */
export function calleesOf(
  evaluator: Evaluator,
  callee: Node,
  scope: Scope,
): Value[] {
  const found = presentIn(
    new Receivers(evaluator).ofExpression(callee, scope, 0),
  );
  const methods = found.filter((each) => each.kind !== "object");
  return methods.length > 0 ? methods : [UNKNOWN];
}

/** Works an expression out by its value, and failing that by the types that are declared on the way to it. */
class Receivers {
  readonly #evaluator: Evaluator;

  constructor(evaluator: Evaluator) {
    this.#evaluator = evaluator;
  }

  ofExpression(node: Node, scope: Scope, hops: number): Value {
    // A variable that is too costly to work out is so for each call on it.
    const variable = Node.isIdentifier(node) && declarationOf(node);
    return variable && hops <= 1
      ? remembered(
          remembered(variables, scope, () => new Map<Node, Value>()),
          variable,
          () => this.#byValue(node, scope, hops),
        )
      : this.#byValue(node, scope, hops);
  }

  #byValue(node: Node, scope: Scope, hops: number): Value {
    const value = this.#evaluator.condition(node, scope);
    if (hops > MAX_HOPS || presentIn(value).some(isShown)) return value;
    const typed = this.#bySyntax(node, scope, hops + 1);
    return presentIn(typed).some(isShown) ? typed : value;
  }

  #bySyntax(node: Node, scope: Scope, hops: number): Value {
    const at = (inner: Node): Value => this.ofExpression(inner, scope, hops);
    if (Node.isAsExpression(node))
      return choiceOf(
        [
          valueOfType(this.#evaluator, node.getTypeNode()),
          this.#bySyntax(node.getExpression(), scope, hops),
        ]
          .filter(isShown)
          .slice(0, 1),
      );
    if (unwrap(node) !== node && "getExpression" in node)
      return this.#bySyntax(
        (node as Node & { getExpression(): Node }).getExpression(),
        scope,
        hops,
      );
    if (Node.isIdentifier(node)) {
      const declaration = declarationOf(node);
      return this.#ofDeclared(
        declaration && this.#evaluator.trace.declarationBehind(declaration),
        scope,
        hops,
      );
    }
    if (Node.isSuperExpression(node)) {
      const base = this.#evaluator.evaluate(
        node
          .getFirstAncestorByKind(SyntaxKind.ClassDeclaration)
          ?.getExtends()
          ?.getExpression(),
      );
      return base.kind === "class" && Node.isClassDeclaration(base.node)
        ? this.#evaluator.anyInstance(base.node)
        : base;
    }
    if (Node.isPropertyAccessExpression(node))
      return this.#member(at(node.getExpression()), node.getName(), hops);
    // The model's argument picks one of a table of actions. A table of tools is another matter.
    if (Node.isElementAccessExpression(node)) {
      const table = at(node.getExpression());
      return table.kind === "object" &&
        Node.isObjectLiteralExpression(table.node) &&
        !mayBeName(node) &&
        this.#evaluator.evaluate(node.getArgumentExpression(), scope).kind !==
          "literal"
        ? choiceOf([...table.members.values()].map(({ get }) => get()))
        : UNKNOWN;
    }
    if (!Node.isCallExpression(node)) return UNKNOWN;
    const callee = unwrap(node.getExpression());
    if (
      Node.isPropertyAccessExpression(callee) &&
      callee.getName() === "find" &&
      !mayBeName(node)
    ) {
      const list = at(callee.getExpression());
      if (list.kind === "array") return choiceOf(itemsOf(list).items);
    }
    const args = this.#evaluator.argumentsOf(node, scope);
    return choiceOf(
      presentIn(at(callee)).map((each) => {
        if (each.kind === "function")
          return this.#result(
            each.node,
            this.#evaluator.enter(each.node, each.scope, args),
            hops,
          );
        return each.kind === "object"
          ? (each.members.get(RESULT)?.get() ?? UNKNOWN)
          : this.#evaluator.call(each, { node, args });
      }),
    );
  }

  #member(owner: Value, key: string, hops: number): Value {
    return choiceOf(
      presentIn(owner).map((each) => {
        if (each.kind === "array" || (each.kind === "object" && each.isMap))
          return COLLECTION;
        const value = this.#evaluator.briefly(() =>
          this.#evaluator.member(each, key),
        );
        if (each.kind !== "object" || presentIn(value).some(isShown))
          return value;
        // A subclass may declare a narrower type than the field that its base assigns.
        const declarations = [...this.#lineage(each.node)]
          .flatMap((made) => [
            ...made.getMembers(),
            ...made
              .getConstructors()
              .flatMap((constructor) => constructor.getParameters()),
          ])
          .filter((member) => Node.hasName(member) && member.getName() === key);
        return (
          [...declarations, each.members.get(key)?.node]
            .map((member) =>
              this.#ofDeclared(member, this.#evaluator.root, hops),
            )
            .find((found) => presentIn(found).some(isShown)) ?? value
        );
      }),
    );
  }

  *#lineage(node: Node | undefined) {
    for (
      let count = 0;
      Node.isClassDeclaration(node) && count < MAX_HOPS;
      count++
    ) {
      yield node;
      const base = node.getExtends()?.getExpression();
      node = base && this.#evaluator.trace.declaration(base);
    }
  }

  #ofDeclared(node: Node | undefined, outer: Scope, hops: number): Value {
    if (!node || hops > MAX_HOPS) return UNKNOWN;
    const scope = scopeAround(node, outer);
    if (Node.isGetAccessorDeclaration(node))
      return this.#result(node, scope, hops);
    if (Node.isBindingElement(node))
      return this.#member(
        this.#ofDeclared(node.getParent().getParent(), scope, hops + 1),
        (node.getPropertyNameNode() ?? node.getNameNode()).getText(),
        hops + 1,
      );
    const typed = valueOfType(
      this.#evaluator,
      Node.isTyped(node) ? node.getTypeNode() : undefined,
    );
    const held = Node.isBinaryExpression(node)
      ? node.getRight()
      : Node.isInitializerExpressionGetable(node) && node.getInitializer();
    return held && !isShown(typed)
      ? this.ofExpression(held, scope, hops + 1)
      : typed;
  }

  #result(
    fn: Node & {
      getBody(): Node | undefined;
      getReturnTypeNode(): Node | undefined;
    },
    scope: Scope,
    hops: number,
  ): Value {
    const typed = valueOfType(this.#evaluator, fn.getReturnTypeNode());
    const last = returnsOf(fn).at(-1);
    return last && !isShown(typed)
      ? this.ofExpression(last, scope, hops + 1)
      : typed;
  }
}
