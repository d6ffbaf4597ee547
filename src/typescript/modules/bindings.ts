import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { keyOf, stringOf, unwrap } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { loadedBy } from "./exports.js";
import { sourcesOf } from "./sources.js";

/** A name that a file takes from a module, by `import` or by `require`. */
export interface Binding {
  declaration: Node;
  statement: Node;
  specifier: string;
  /** The exported name, `default`, or `*` for the whole module. */
  name: string;
}

export function bindingOf(declaration: Node | undefined): Binding | undefined {
  if (!declaration) return undefined;
  const imported = importedBy(declaration);
  if (imported) {
    const statement = declaration.getFirstAncestorByKindOrThrow(
      SyntaxKind.ImportDeclaration,
    );
    return { ...imported, declaration, statement };
  }
  const isElement = Node.isBindingElement(declaration);
  const variable = (
    isElement ? declaration.getParent().getParent() : declaration
  ).asKind(SyntaxKind.VariableDeclaration);
  const value = variable?.getInitializer();
  const specifier = stringOf(loadedBy(value && unwrap(value)));
  const statement = variable?.getVariableStatement();
  if (specifier === undefined || !statement) return undefined;
  const name = isElement
    ? (declaration.getPropertyNameNode() ?? declaration.getNameNode()).getText()
    : "*";
  return { declaration, statement, specifier, name };
}

/** The project's file that a binding is taken from. */
export function moduleOf(
  project: Project,
  { statement, specifier }: Pick<Binding, "statement" | "specifier">,
): string | undefined {
  return sourcesOf(project).resolveWide(pathOf(statement), specifier);
}

/** What a name or `owner.member` stands for in the project: through `require` too, and into an object that is written out. */
export function declarationBehind(
  project: Project,
  node: Node,
): Node | undefined {
  const sources = sourcesOf(project);
  const trace = sources.wideTrace;
  const exported = (owner: Node, name?: string): Node | undefined => {
    const binding = Node.isIdentifier(owner)
      ? bindingOf(declarationOf(owner))
      : undefined;
    const path = binding && moduleOf(project, binding);
    if (!binding || path === undefined) return undefined;
    const wanted = binding.name === "*" ? (name ?? "default") : binding.name;
    const found = trace.exported(sources.get(path), wanted);
    return found instanceof Node && (binding.name === "*" || !name)
      ? found
      : undefined;
  };
  const direct = trace.declaration(node);
  if (!Node.isPropertyAccessExpression(node))
    return bindingOf(direct) ? exported(node) : direct;
  const owner = node.getExpression();
  return (
    direct ??
    exported(owner, node.getName()) ??
    valueBehind(project, owner)
      .asKind(SyntaxKind.ObjectLiteralExpression)
      ?.getProperties()
      .find((member) => keyOf(member) === node.getName())
  );
}

/** The expression, function or class that a name stands for; else the node itself. */
export function valueBehind(project: Project, node: Node, hops = 0): Node {
  const inner = unwrap(node);
  const isName =
    Node.isIdentifier(inner) || Node.isPropertyAccessExpression(inner);
  const declaration =
    isName && hops < 10 ? declarationBehind(project, inner) : undefined;
  const value = declaration && heldBy(declaration);
  return value && value !== inner
    ? valueBehind(project, value, hops + 1)
    : inner;
}

/** A declaration's value: its initializer, or the function or class itself. */
export function heldBy(declaration: Node): Node | undefined {
  if (
    Node.isParameterDeclaration(declaration) ||
    Node.isBindingElement(declaration)
  )
    return undefined;
  if (Node.isExportAssignment(declaration)) return declaration.getExpression();
  if (Node.isShorthandPropertyAssignment(declaration))
    return declaration.getNameNode();
  return Node.isInitializerExpressionGetable(declaration)
    ? declaration.getInitializer()
    : declaration;
}
