import {
  type Identifier,
  Node,
  type SourceFile,
  SyntaxKind,
  ts,
} from "ts-morph";
import {
  descendantsOf,
  isFunction,
  isLabel,
  isTypeDeclaration,
  keyOf,
  wrapBeside,
} from "./nodes.js";

const cache = new WeakMap<Node, Map<string, Node>>();

/** The declaration that `name` means at a node, by lexical scope alone. */
export function declarationOf(at: Node, name = at.getText()): Node | undefined {
  // Few of a node's ancestors are scopes, and the compiler's own nodes are quicker to climb.
  for (let up: ts.Node | undefined = at.compilerNode; up; up = up.parent) {
    const found = mayDeclare(up) && bindingsOf(wrapBeside(at, up)).get(name);
    if (found) return found;
  }
  return undefined;
}

function mayDeclare(node: ts.Node): boolean {
  return (
    "statements" in node ||
    "parameters" in node ||
    node.kind === SyntaxKind.ForOfStatement ||
    node.kind === SyntaxKind.ForInStatement
  );
}

/** The names that a node declares for the code inside it. */
export function bindingsOf(scope: Node): Map<string, Node> {
  let bindings = cache.get(scope);
  if (!bindings) {
    // A type may share its name with a value, as with a schema. The value wins.
    const isType = (node: Node): number => Number(isTypeDeclaration(node));
    bindings = new Map(
      declarationsIn(scope)
        .toSorted((a, b) => isType(b) - isType(a))
        .flatMap(namesOf),
    );
    cache.set(scope, bindings);
  }
  return bindings;
}

function declarationsIn(scope: Node): Node[] {
  if (isFunction(scope)) return scope.getParameters();
  if (Node.isForOfStatement(scope) || Node.isForInStatement(scope)) {
    const list = scope.getInitializer();
    return Node.isVariableDeclarationList(list) ? list.getDeclarations() : [];
  }
  if (
    !Node.isBlock(scope) &&
    !Node.isSourceFile(scope) &&
    !Node.isCaseClause(scope)
  )
    return [];
  return scope.getStatements().flatMap((statement): Node[] => {
    if (Node.isVariableStatement(statement)) return statement.getDeclarations();
    if (!Node.isImportDeclaration(statement)) return [statement];
    const clause = statement.getImportClause();
    const namespace = clause
      ?.getNamedBindings()
      ?.asKind(SyntaxKind.NamespaceImport);
    return [
      ...(clause?.getDefaultImport() ? [clause] : []),
      ...(namespace ? [namespace] : statement.getNamedImports()),
    ];
  });
}

function namesOf(declaration: Node): [string, Node][] {
  if (Node.isImportSpecifier(declaration))
    return [[declaration.compilerNode.name.text, declaration]];
  if (Node.isImportClause(declaration)) {
    return [[declaration.getDefaultImportOrThrow().getText(), declaration]];
  }
  const name = keyOf(declaration);
  if (name !== undefined) return [[name, declaration]];
  const pattern =
    Node.isVariableDeclaration(declaration) ||
    Node.isParameterDeclaration(declaration) ||
    Node.isBindingElement(declaration)
      ? declaration.getNameNode()
      : undefined;
  return (pattern?.getChildrenOfKind(SyntaxKind.BindingElement) ?? []).flatMap(
    namesOf,
  );
}

export interface Imported {
  specifier: string;
  /** The exported name, `default`, or `*` for a namespace. */
  name: string;
  file: SourceFile;
}

/** What a declaration imports, if it is part of an import statement. */
export function importedBy(
  declaration: Node | undefined,
): Imported | undefined {
  const statement = ts.findAncestor(
    declaration?.compilerNode,
    ts.isImportDeclaration,
  );
  if (!declaration || !statement) return undefined;
  const whole = Node.isNamespaceImport(declaration) ? "*" : "default";
  return {
    specifier: (statement.moduleSpecifier as ts.StringLiteral).text,
    name: (Node.isImportSpecifier(declaration) && keyOf(declaration)) || whole,
    file: declaration.getSourceFile(),
  };
}

/** The identifiers in a file that read a variable, as opposed to naming something. */
export function referencesIn(file: SourceFile): Identifier[] {
  return descendantsOf(file, SyntaxKind.Identifier, (node) => !isLabel(node));
}

/** The variables that a file's `export { … }` lists name. */
export function exportedLocals(file: SourceFile): Node[] {
  return file
    .getExportDeclarations()
    .filter((statement) => !statement.hasModuleSpecifier())
    .flatMap((statement) => statement.getNamedExports())
    .map((each) => each.getNameNode());
}

/** The declarations of an import, as `declarationOf` gives them; or an export's names. */
export function namesIn(statement: Node): Node[] {
  if (Node.isExportDeclaration(statement)) return statement.getNamedExports();
  if (!Node.isImportDeclaration(statement)) return [];
  const clause = statement.getImportClause();
  const bindings = clause?.getNamedBindings();
  return [
    ...(clause?.getDefaultImport() ? [clause] : []),
    ...(Node.isNamespaceImport(bindings)
      ? [bindings]
      : statement.getNamedImports()),
  ];
}
