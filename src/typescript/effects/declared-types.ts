import { type ClassDeclaration, Node, SyntaxKind } from "ts-morph";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, keyOf, lastName } from "../syntax/nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  choiceOf,
  GLOBAL_MODULE,
  lazy,
  type Member,
  merged,
  type ObjectValue,
  UNKNOWN,
  type Value,
} from "../values/value.js";

const MAX_DEPTH = 24;
const SAME_SHAPE =
  /^(Promise|Awaited|Readonly|Required|Partial|NonNullable|Pick|Omit)$/;

/** The key under which a function's type holds what it returns. */
export const RESULT = "()";

/** A `Map` or a `Set`, whose `delete` is no client's. */
export const COLLECTION: Value = {
  kind: "opaque",
  module: GLOBAL_MODULE,
  steps: ["Map"],
};

/** Whether source shows what a value is, or the package that it comes from. */
export function isShown(value: Value): boolean {
  return value.kind === "opaque"
    ? value.module !== undefined
    : value.kind !== "literal";
}

/** Any value of a type: an instance of the project's class, an object of typed members, or a package's. */
export function valueOfType(
  evaluator: Evaluator,
  type: Node | undefined,
  depth = 0,
): Value {
  if (!type || depth > MAX_DEPTH) return UNKNOWN;
  const at = (inner: Node | undefined): Value =>
    valueOfType(evaluator, inner, depth + 1);
  if (Node.isUnionTypeNode(type))
    return choiceOf(type.getTypeNodes().map(at).filter(isShown));
  if (Node.isIntersectionTypeNode(type))
    return joined(type.getTypeNodes().map(at));
  if (Node.isParenthesizedTypeNode(type) || Node.isTypeAliasDeclaration(type))
    return at(type.getTypeNode());
  if (Node.isTypeParameterDeclaration(type)) return at(type.getConstraint());
  if (Node.isClassDeclaration(type)) return evaluator.anyInstance(type);
  if (Node.isFunctionTypeNode(type) || Node.isMethodSignature(type))
    return objectOf([
      [
        RESULT,
        { node: undefined, get: lazy(() => at(type.getReturnTypeNode())) },
      ],
    ]);
  if (Node.isTypeLiteral(type) || Node.isInterfaceDeclaration(type)) {
    const [only, other] = Node.isInterfaceDeclaration(type)
      ? implementersOf(evaluator, type.getName())
      : [];
    if (only && !other) return evaluator.anyInstance(only);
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
  if (!Node.isTypeReference(type) && !Node.isExpressionWithTypeArguments(type))
    return UNKNOWN;
  const written = Node.isTypeReference(type)
    ? type.getTypeName()
    : type.getExpression();
  if (SAME_SHAPE.test(written.getText())) return at(type.getTypeArguments()[0]);
  if (/^(Readonly|Weak)?(Map|Set)$/.test(written.getText())) return COLLECTION;
  const name = descendantsOf(type, SyntaxKind.Identifier)[0] ?? written;
  const module = evaluator.trace.external(name)?.specifier;
  if (module !== undefined)
    return {
      kind: "opaque",
      module,
      steps: [written.getText(), { node: type, args: [] }],
    };
  return at(evaluator.trace.declaration(written));
}

/** The classes that say that they implement an interface. */
function implementersOf(
  { project }: Evaluator,
  name: string,
): ClassDeclaration[] {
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
