import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { heldBy, moduleOf } from "../modules/bindings.js";
import { commonJsExport, loadedBy } from "../modules/exports.js";
import { sourcesOf } from "../modules/sources.js";
import { classMember } from "../modules/trace.js";
import { holderOf, isLabel, keyOf, stringOf, unwrap } from "../syntax/nodes.js";
import { declarationOf, importedBy } from "../syntax/scope.js";

/**
 * The declaration, member or module that an identifier stands for, wherever it
 * is written: in an import or an export, a type, a pattern or an expression.
 */
export function meaningOf(project: Project, name: Node): Node | undefined {
  const parent = name.getParentOrThrow();
  if (Node.isExportSpecifier(parent) || Node.isNamespaceExport(parent)) {
    const specifier = parent
      .getFirstAncestorByKindOrThrow(SyntaxKind.ExportDeclaration)
      .getModuleSpecifierValue();
    if (specifier === undefined)
      return behind(project, declarationOf(name, keyOf(parent)));
    const module = moduleNamed(project, name, specifier);
    return Node.isNamespaceExport(parent)
      ? module
      : memberOf(project, module, keyOf(parent));
  }
  if (Node.isImportSpecifier(parent) || Node.isBindingElement(parent))
    if (isLabel(name.compilerNode)) return behind(project, parent);
  if (isExportedKey(name))
    return memberOf(project, name.getSourceFile(), name.getText());
  if (!isLabel(name.compilerNode)) return valueOf(project, name);
  if (Node.isPropertyAccessExpression(parent) || Node.isQualifiedName(parent))
    return valueOf(project, parent);
  // A type and a value of one name are one symbol here.
  return isKey(name) ? parent : behind(project, declarationOf(name));
}

/** Whether an identifier is the key of a member, where it is declared or read. */
export function isKey(name: Node): boolean {
  const parent = name.getParentOrThrow();
  if (Node.isShorthandPropertyAssignment(parent)) return true;
  if (Node.isBindingElement(parent))
    return (
      Node.isObjectBindingPattern(parent.getParent()) &&
      (parent.getPropertyNameNode() ?? parent.getNameNode()) === name
    );
  return (
    isLabel(name.compilerNode) &&
    (Node.isPropertyAccessExpression(parent) ||
      Node.isQualifiedName(parent) ||
      KEYED.has(parent.getParent()?.getKind()))
  );
}

const KEYED = new Set<SyntaxKind | undefined>([
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.ClassDeclaration,
  SyntaxKind.ClassExpression,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeLiteral,
  SyntaxKind.EnumDeclaration,
]);

/** The key of `exports.key = …`, or of `module.exports = { key }`. */
export function isExportedKey(name: Node): boolean {
  const member = name.getParentOrThrow();
  const assignment = holderOf(
    Node.isPropertyAccessExpression(member)
      ? member
      : (member.getParent() ?? member),
  );
  const statement = assignment?.getParent();
  const [key] = (isKey(name) && statement && commonJsExport(statement)) || [];
  return (
    key ===
    (Node.isPropertyAccessExpression(member) ? name.getText() : "default")
  );
}

function valueOf(project: Project, node: Node, hops = 0): Node | undefined {
  const inner = unwrap(node);
  if (hops > 10) return undefined;
  if (Node.isIdentifier(inner))
    return behind(project, declarationOf(inner), hops + 1);
  const specifier = stringOf(loadedBy(inner));
  if (specifier !== undefined) return moduleNamed(project, inner, specifier);
  const [owner, key] = Node.isQualifiedName(inner)
    ? [inner.getLeft(), inner.getRight().getText()]
    : Node.isPropertyAccessExpression(inner)
      ? [inner.getExpression(), inner.getName()]
      : [];
  if (!owner || !key) return undefined;
  return Node.isThisExpression(owner)
    ? classMember(owner, key)
    : memberOf(project, valueOf(project, owner, hops + 1), key);
}

/** What an import, a `require` or a pattern takes. Any other declaration is itself. */
function behind(
  project: Project,
  declaration: Node | undefined,
  hops = 0,
): Node | undefined {
  const imported = importedBy(declaration);
  if (imported) {
    const module = moduleNamed(project, imported.file, imported.specifier);
    return imported.name === "*"
      ? module
      : memberOf(project, module, imported.name);
  }
  if (Node.isBindingElement(declaration)) {
    const source = heldBy(declaration.getParent().getParent());
    const key = declaration.getPropertyNameNode() ?? declaration.getNameNode();
    const owner = source && valueOf(project, source, hops + 1);
    return memberOf(project, owner, key.getText()) ?? declaration;
  }
  const value = Node.isVariableDeclaration(declaration) && heldBy(declaration);
  return value && loadedBy(unwrap(value))
    ? valueOf(project, value, hops + 1)
    : declaration;
}

function memberOf(
  project: Project,
  owner: Node | undefined,
  key = "",
): Node | undefined {
  if (Node.isSourceFile(owner)) {
    const found = sourcesOf(project).wideTrace.exported(owner, key);
    return found instanceof Node ? behind(project, found, 5) : undefined;
  }
  const value = owner && unwrap(heldBy(owner) ?? owner);
  return KEYED.has(value?.getKind())
    ? value?.forEachChild((each) => (keyOf(each) === key ? each : undefined))
    : undefined;
}

function moduleNamed(
  project: Project,
  statement: Node,
  specifier: string,
): Node | undefined {
  const path = moduleOf(project, { statement, specifier });
  return path === undefined ? undefined : sourcesOf(project).get(path);
}
