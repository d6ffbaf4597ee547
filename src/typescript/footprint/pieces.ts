import { type IfStatement, Node, SyntaxKind } from "ts-morph";
import { commonJsExport, ownExportsOf } from "../modules/exports.js";
import { holderOf, isFunction, isWithin, keyOf } from "../syntax/nodes.js";

/** Whether a node is one of a run: a statement, a `case`, or a member of a list, class, type or export. */
function isMember(node: Node): boolean {
  const parent = node.getParent();
  if (Node.isCaseClause(parent)) return parent.getExpression() !== node;
  if (Node.isClassDeclaration(parent))
    return parent.getMembers().some((each) => each === node);
  if (Node.isInterfaceDeclaration(parent) || Node.isEnumDeclaration(parent))
    return (
      Node.isPropertySignature(node) ||
      Node.isMethodSignature(node) ||
      Node.isEnumMember(node)
    );
  return RUNS.has(parent?.getKind());
}

const RUNS = new Set<SyntaxKind | undefined>([
  SyntaxKind.SourceFile,
  SyntaxKind.Block,
  SyntaxKind.CaseBlock,
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.TypeLiteral,
  SyntaxKind.UnionType,
  SyntaxKind.NamedExports,
]);

/** The members at and around a node, innermost first. */
export function membersAround(node: Node): Node[] {
  return [node, ...node.getAncestors()].filter(isMember);
}

export function isTopLevel(node: Node): boolean {
  return Node.isSourceFile(node.getParent());
}

/** What a piece declares for other code to use. */
export function declaredBy(piece: Node): Node[] {
  if (Node.isVariableStatement(piece)) return piece.getDeclarations();
  const [, exported] = commonJsExport(piece) ?? [];
  if (exported) return [exported];
  const declares =
    Node.isFunctionDeclaration(piece) ||
    Node.isClassDeclaration(piece) ||
    Node.isTypeAliasDeclaration(piece) ||
    Node.isInterfaceDeclaration(piece) ||
    Node.isExportAssignment(piece);
  return declares ? [piece] : [];
}

/** The names that a piece gives: those it declares, or its key. */
export function namesOfPiece(piece: Node): string[] {
  return [piece, ...declaredBy(piece)].flatMap(
    (each) => keyOf(each) ?? commonJsExport(each)?.[0] ?? [],
  );
}

/** The `case` or `if` that runs when a tool's name is the one given. */
export function branchOn(name: Node): Node | undefined {
  const holder = holderOf(name);
  if (Node.isCaseClause(holder)) return holder;
  const isComparison =
    Node.isBinaryExpression(holder) &&
    /^===?$/.test(holder.getOperatorToken().getText());
  const statement = isComparison
    ? holder.getFirstAncestor(Node.isStatement)
    : undefined;
  return Node.isIfStatement(statement) ? statement : undefined;
}

/** Whether other names run this branch's code too. */
export function isSharedBranch(branch: Node): boolean {
  if (Node.isIfStatement(branch))
    return !/^[^|&]*$/.test(branch.getExpression().getText());
  const above = branch.getPreviousSibling();
  return Node.isCaseClause(above) && above.getStatements().length === 0;
}

/** Whether an `if` decides that the tool is registered. One that answers with its code serves another name. */
export function isGateOf(statement: IfStatement, use: Node): boolean {
  const answer = use.getFirstAncestorByKind(SyntaxKind.ReturnStatement);
  return (
    isWithin(use, statement.getThenStatement()) &&
    !(answer && isWithin(answer, statement))
  );
}

export function isElseIf(node: Node): boolean {
  return (
    node.getParentIfKind(SyntaxKind.IfStatement)?.getElseStatement() === node
  );
}

/** The run that a piece is in. The branches of an `if` chain are one run. */
export function containerOf(piece: Node): Node {
  const parent = piece.getParentOrThrow();
  return isElseIf(piece) ? containerOf(parent) : parent;
}

/** Whether it only hands a value on: it is the value, or a call or assignment that takes it, and no code is run on it. */
export function passesOn(piece: Node, use: Node): boolean {
  for (let node = use; node !== piece; node = node.getParentOrThrow()) {
    const parent = node.getParentOrThrow();
    const method =
      Node.isPropertyAccessExpression(parent) &&
      Node.isCallExpression(parent.getParent()) &&
      parent.getExpression() === node &&
      parent.getName();
    if (
      method &&
      /^(execute|invoke|call|run|handler?|(safe)?parse\w*)$/i.test(method)
    )
      return false;
    const isPlain =
      !Node.isStatement(parent) ||
      parent === piece ||
      (Node.isBlock(parent) && isFunction(parent.getParent()));
    if (!isPlain || Node.isTemplateSpan(parent)) return false;
  }
  return !Node.isIfStatement(piece);
}

/** The statements behind a module's exports. */
export function moduleStatements(module: Node): Node[] {
  return [...ownExportsOf(module.getSourceFile()).named.values()]
    .flatMap((each) =>
      each instanceof Node ? membersAround(each).slice(-1) : [],
    )
    .filter(
      (node) =>
        !Node.isTypeAliasDeclaration(node) &&
        !Node.isInterfaceDeclaration(node),
    );
}
