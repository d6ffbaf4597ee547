import {
  type ArrayLiteralExpression,
  type ArrowFunction,
  type BinaryExpression,
  type CallExpression,
  type ConstructorDeclaration,
  type ExportDeclaration,
  type FunctionDeclaration,
  type FunctionExpression,
  type ImportDeclaration,
  type KindToNodeMappings,
  type MethodDeclaration,
  type NewExpression,
  Node,
  type ObjectLiteralExpression,
  SyntaxKind,
  ts,
} from "ts-morph";
import { remembered } from "../../util/collections.js";

export type FunctionNode =
  | ArrowFunction
  | ConstructorDeclaration
  | FunctionDeclaration
  | FunctionExpression
  | MethodDeclaration;

const FUNCTIONS = new Set<SyntaxKind | undefined>([
  SyntaxKind.ArrowFunction,
  SyntaxKind.FunctionDeclaration,
  SyntaxKind.FunctionExpression,
  SyntaxKind.MethodDeclaration,
  SyntaxKind.Constructor,
]);

const WRAPPERS = new Set<SyntaxKind | undefined>([
  SyntaxKind.AsExpression,
  SyntaxKind.SatisfiesExpression,
  SyntaxKind.ParenthesizedExpression,
  SyntaxKind.NonNullExpression,
  SyntaxKind.TypeAssertionExpression,
  SyntaxKind.AwaitExpression,
]);

export function isFunction(node: Node | undefined): node is FunctionNode {
  return FUNCTIONS.has(node?.getKind());
}

function isWrapper(
  node: Node | undefined,
): node is Node & { getExpression(): Node } {
  return WRAPPERS.has(node?.getKind());
}

/** Looks through `as`, `satisfies`, `!`, `await` and parentheses. */
export function unwrap(node: Node): Node {
  return isWrapper(node) ? unwrap(node.getExpression()) : node;
}

/** The parent, looking through what `unwrap` does. */
export function holderOf(node: Node): Node | undefined {
  const parent = node.getParent();
  return isWrapper(parent) ? holderOf(parent) : parent;
}

/** The text of a string literal, or of a template with no substitution. */
export function stringOf(node: Node | undefined): string | undefined {
  const inner = node && unwrap(node);
  return Node.isStringLiteral(inner) ||
    Node.isNoSubstitutionTemplateLiteral(inner)
    ? inner.getLiteralText()
    : undefined;
}

/** A member's key, unless it is computed or a spread. */
export function keyOf(member: Node): string | undefined {
  if (!("getNameNode" in member)) return undefined;
  // Wrapping the name's node would cost more than all the rest.
  const node = member.compilerNode as ts.NamedDeclaration;
  const name =
    (ts.isImportOrExportSpecifier(node) && node.propertyName) || node.name;
  return name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name))
    ? name.text
    : undefined;
}

/** What a member holds: its initializer, its shorthand name, or itself. */
export function valueOf(member: Node): Node {
  if (Node.isPropertyAssignment(member)) return member.getInitializerOrThrow();
  if (Node.isShorthandPropertyAssignment(member)) return member.getNameNode();
  if (Node.isSpreadAssignment(member) || Node.isSpreadElement(member)) {
    return member.getExpression();
  }
  return member;
}

export function propertyOf(
  object: ObjectLiteralExpression,
  key: string,
): Node | undefined {
  const member = object.getProperties().findLast((each) => keyOf(each) === key);
  return member && valueOf(member);
}

/** The name that a function, list or other value is declared under. */
export function declaredName(node: Node): string | undefined {
  if (Node.isConstructorDeclaration(node)) return "constructor";
  const own = isFunction(node) ? keyOf(node) : undefined;
  const holder = holderOf(node);
  const isDeclaration =
    Node.isVariableDeclaration(holder) || Node.isPropertyDeclaration(holder);
  return own ?? (isDeclaration ? keyOf(holder) : undefined);
}

/** The nearest declared name at or around a node. */
export function enclosingName(node: Node): string | undefined {
  return [node, ...node.getAncestors()].map(declaredName).find(Boolean);
}

/** The `c` of `a.b.c`, or a bare identifier's text. */
export function lastName(node: Node): string | undefined {
  const inner = unwrap(node);
  if (Node.isPropertyAccessExpression(inner)) return inner.getName();
  return Node.isIdentifier(inner) ? inner.getText() : undefined;
}

/** The `a` of `a.b().c`. */
export function rootOf(node: Node): Node {
  const inner = unwrap(node);
  const isChain =
    Node.isPropertyAccessExpression(inner) ||
    Node.isElementAccessExpression(inner) ||
    Node.isCallExpression(inner);
  return isChain ? rootOf(inner.getExpression()) : inner;
}

const returns = new WeakMap<Node, Node[]>();

/** What a function returns, nested functions aside. */
export function returnsOf(fn: Node & { getBody(): Node | undefined }): Node[] {
  return remembered(returns, fn, () => {
    const body = fn.getBody();
    if (!Node.isBlock(body)) return body ? [body] : [];
    return descendantsOf(body, SyntaxKind.ReturnStatement)
      .filter(
        (each) =>
          each.getFirstAncestor(
            (up) => isFunction(up) || Node.isGetAccessorDeclaration(up),
          ) === fn,
      )
      .flatMap((each) => each.getExpression() ?? []);
  });
}

export function isAssignment(node: Node | undefined): node is BinaryExpression {
  return (
    Node.isBinaryExpression(node) &&
    node.compilerNode.operatorToken.kind === SyntaxKind.EqualsToken
  );
}

/** The expression in a computed key. */
export function computedKeyOf(member: Node): Node | undefined {
  return member
    .getFirstChildByKind(SyntaxKind.ComputedPropertyName)
    ?.getExpression();
}

/** Whether an identifier names a declaration, key or member, and so reads no variable. */
export function isLabel(node: ts.Node): boolean {
  const { parent } = node;
  const { name, right, propertyName } = parent as Partial<
    Record<"name" | "right" | "propertyName", unknown>
  >;
  return (
    ((ts.isQualifiedName(parent) ? right : name) === node ||
      propertyName === node) &&
    !ts.isShorthandPropertyAssignment(parent)
  );
}

export function isSpread(node: Node | undefined): boolean {
  return Node.isSpreadElement(node) || Node.isSpreadAssignment(node);
}

export function isWithin(node: Node, outer: Node): boolean {
  const [inner, around] = [node.compilerNode, outer.compilerNode];
  return (
    inner.pos >= around.pos &&
    inner.end <= around.end &&
    node.getSourceFile() === outer.getSourceFile()
  );
}

export function isTypeDeclaration(node: Node): boolean {
  return Node.isTypeAliasDeclaration(node) || Node.isInterfaceDeclaration(node);
}

export type Invocation = CallExpression | NewExpression;

export function invocationsIn(node: Node): Invocation[] {
  return invocationsWhere(node, () => true);
}

/** As `invocationsIn`, by the callee's last name and the arguments. The rest cost next to nothing. */
export function invocationsWhere(
  node: Node,
  test: (name: string, args: readonly ts.Node[]) => boolean,
): Invocation[] {
  const isWanted = (found: ts.Node): boolean => {
    const call = found as ts.CallExpression | ts.NewExpression;
    let callee: ts.Node = call.expression;
    while (
      callee.kind !== SyntaxKind.PropertyAccessExpression &&
      callee.kind !== SyntaxKind.CallExpression &&
      "expression" in callee
    )
      callee = callee.expression as ts.Node;
    const { name = callee } = callee as { name?: ts.Node };
    return test("text" in name ? String(name.text) : "", call.arguments ?? []);
  };
  return [
    ...descendantsOf(node, SyntaxKind.CallExpression, isWanted),
    ...descendantsOf(node, SyntaxKind.NewExpression, isWanted),
  ];
}

export function isInvocation(node: Node | undefined): node is Invocation {
  return Node.isCallExpression(node) || Node.isNewExpression(node);
}

export function isImportOrExport(
  node: Node | undefined,
): node is ImportDeclaration | ExportDeclaration {
  return Node.isImportDeclaration(node) || Node.isExportDeclaration(node);
}

export function isList(node: Node | undefined): node is List {
  return (
    Node.isArrayLiteralExpression(node) || Node.isObjectLiteralExpression(node)
  );
}

export type List = ArrayLiteralExpression | ObjectLiteralExpression;

export function membersOf(list: List): Node[] {
  return "getElements" in list ? list.getElements() : list.getProperties();
}

/** The nodes of these kinds below a node, in source order. */
export function descendantsOf<Kind extends SyntaxKind>(
  node: Node | undefined,
  kind: Kind | readonly Kind[],
  isWanted: (found: ts.Node) => boolean = () => true,
): KindToNodeMappings[Kind][] {
  // ts-morph's own search takes ten times as long.
  if (!node) return [];
  const kinds: readonly SyntaxKind[] = typeof kind === "number" ? [kind] : kind;
  return nodesBelow(node.compilerNode)
    .filter((each) => kinds.includes(each.kind) && isWanted(each))
    .map((each) => wrapBeside(node, each) as KindToNodeMappings[Kind]);
}

/** Wraps another compiler node of a node's file. ts-morph's way to do so is not public. */
export function wrapBeside(node: Node, other: ts.Node): Node {
  return (
    node as unknown as { _getNodeFromCompilerNode(found: ts.Node): Node }
  )._getNodeFromCompilerNode(other);
}

// A file is searched about ten times, and a list is quicker to go through than a tree.
const flattened = new WeakMap<ts.Node, ts.Node[]>();

function nodesBelow(top: ts.Node): ts.Node[] {
  const known = flattened.get(top);
  if (known) return known;
  const found: ts.Node[] = [];
  const visit = (child: ts.Node): void => {
    found.push(child);
    child.forEachChild(visit);
  };
  top.forEachChild(visit);
  if (top.kind === SyntaxKind.SourceFile) flattened.set(top, found);
  return found;
}
