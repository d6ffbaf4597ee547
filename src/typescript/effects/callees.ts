import { Node, SyntaxKind } from "ts-morph";
import { remembered } from "../../util/collections.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  keyOf,
  lastName,
  returnsOf,
  unwrap,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  choiceOf,
  GLOBAL_MODULE,
  itemsOf,
  lazy,
  type Member,
  merged,
  type ObjectValue,
  presentIn,
  type Scope,
  scopeAround,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { mayBeName } from "./dispatch.js";

const MAX_HOPS = 12;
/** The key under which a function's type holds what it returns. */
const RESULT = "()";
const variables = new WeakMap<Scope, Map<Node, Value>>();
const BUILT_IN: Value = {
  kind: "opaque",
  module: GLOBAL_MODULE,
  steps: ["Map"],
};
const SAME_SHAPE =
  /^(Promise|Awaited|Readonly|Required|Partial|NonNullable|Pick|Omit)$/;

/** Whether source shows what a value is, or the package that it comes from. */
function isShown(value: Value): boolean {
  return value.kind === "opaque"
    ? value.module !== undefined
    : value.kind !== "literal";
}

/** What a call may run. Where the values do not show a client, its declared type may. */
export function calleesOf(
  evaluator: Evaluator,
  callee: Node,
  scope: Scope,
): Value[] {
  const found = presentIn(new Types(evaluator).ofExpression(callee, scope, 0));
  const methods = found.filter((each) => each.kind !== "object");
  return methods.length > 0 ? methods : [UNKNOWN];
}

class Types {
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
          this.#ofType(node.getTypeNode(), hops),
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
      return base.kind === "class" ? this.#instance(base.node) : base;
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
          return BUILT_IN;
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
    const typed = this.#ofType(
      Node.isTyped(node) ? node.getTypeNode() : undefined,
      hops,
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
    const typed = this.#ofType(fn.getReturnTypeNode(), hops);
    const last = returnsOf(fn).at(-1);
    return last && !isShown(typed)
      ? this.ofExpression(last, scope, hops + 1)
      : typed;
  }

  /** Any value of a type: an instance of the project's class, an object of typed members, or a package's. */
  #ofType(type: Node | undefined, depth: number): Value {
    if (!type || depth > MAX_HOPS * 2) return UNKNOWN;
    const at = (inner: Node | undefined): Value =>
      this.#ofType(inner, depth + 1);
    if (Node.isUnionTypeNode(type))
      return choiceOf(type.getTypeNodes().map(at).filter(isShown));
    if (Node.isIntersectionTypeNode(type))
      return joined(type.getTypeNodes().map(at));
    if (Node.isParenthesizedTypeNode(type) || Node.isTypeAliasDeclaration(type))
      return at(type.getTypeNode());
    if (Node.isTypeParameterDeclaration(type)) return at(type.getConstraint());
    if (Node.isClassDeclaration(type)) return this.#instance(type);
    if (Node.isFunctionTypeNode(type) || Node.isMethodSignature(type))
      return objectOf([
        [
          RESULT,
          { node: undefined, get: lazy(() => at(type.getReturnTypeNode())) },
        ],
      ]);
    if (Node.isTypeLiteral(type) || Node.isInterfaceDeclaration(type)) {
      const [only, other] = Node.isInterfaceDeclaration(type)
        ? this.#implementers(type.getName())
        : [];
      if (only && !other) return this.#instance(only);
      const own = objectOf(
        type.getMembers().map((node) => [
          keyOf(node) ?? "",
          {
            node: undefined,
            get: lazy(() =>
              at(Node.isPropertySignature(node) ? node.getTypeNode() : node),
            ),
          },
        ]),
      );
      return joined([
        ...(Node.isInterfaceDeclaration(type) ? type.getExtends().map(at) : []),
        own,
      ]);
    }
    if (
      !Node.isTypeReference(type) &&
      !Node.isExpressionWithTypeArguments(type)
    )
      return UNKNOWN;
    const written = Node.isTypeReference(type)
      ? type.getTypeName()
      : type.getExpression();
    if (SAME_SHAPE.test(written.getText()))
      return at(type.getTypeArguments()[0]);
    if (/^(Readonly|Weak)?(Map|Set)$/.test(written.getText())) return BUILT_IN;
    const name = descendantsOf(type, SyntaxKind.Identifier)[0] ?? written;
    const module = this.#evaluator.trace.external(name)?.specifier;
    if (module !== undefined)
      return {
        kind: "opaque",
        module,
        steps: [written.getText(), { node: type, args: [] }],
      };
    return at(this.#evaluator.trace.declaration(written));
  }

  #instance(node: Node): Value {
    return Node.isClassDeclaration(node)
      ? this.#evaluator.anyInstance(node)
      : UNKNOWN;
  }

  /** The classes that say that they implement an interface. */
  #implementers(name: string): Node[] {
    const { project } = this.#evaluator;
    const sources = sourcesOf(project);
    return sources.untilChanged(`implements ${name}`, () =>
      sources
        .matching(
          {
            test: (text) =>
              text.includes("implements") &&
              new RegExp(
                `implements[^{]*\\b${name.replaceAll("$", "\\$")}\\b`,
              ).test(text),
          },
          project.files.withRole("source"),
        )
        .flatMap((file) => file.getClasses())
        .filter((each) =>
          each
            .getImplements()
            .some((type) => lastName(type.getExpression()) === name),
        ),
    );
  }
}

function objectOf(members: [string, Member][]): ObjectValue {
  return { kind: "object", members: new Map(members), isPartial: true };
}

function joined(parts: Value[]): Value {
  const objects = parts.filter((each) => each.kind === "object");
  const base = parts.filter((each) => each.kind === "opaque").find(isShown);
  return objects.length > 0
    ? { ...merged(objects, objects.find(({ node }) => node)?.node), base }
    : (base ?? UNKNOWN);
}
