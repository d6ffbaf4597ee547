import { Node, SyntaxKind } from "ts-morph";
import type { Imported, WrittenType } from "../../model/function-call.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  isFunction,
  keyOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import type { Site } from "./site.js";

/** A type as code, with the declarations of the names in it. */
interface Typing {
  code: string;
  uses: { name: string; declaration: Node }[];
}

/** The best type for one of the app's objects that a tool's file could import. */
export function contextType(
  project: Project,
  site: Site,
  declaration: Node,
  name: string,
): WrittenType | undefined {
  const source =
    sourcesOf(project).trace.declarationBehind(declaration) ?? declaration;
  const initializer = Node.isInitializerExpressionGetable(source)
    ? source.getInitializer()
    : undefined;
  const made = initializer && unwrap(initializer);
  const maker =
    Node.isNewExpression(made) || Node.isCallExpression(made)
      ? made.getExpression()
      : undefined;
  const returned = Node.isAwaitExpression(initializer)
    ? "Awaited<ReturnType<typeof $>>"
    : "ReturnType<typeof $>";

  const typings = [
    written(Node.isTyped(source) ? source.getTypeNode() : undefined),
    Node.isNewExpression(made) &&
    !made.getTypeArguments().length &&
    !isBuiltIn(maker)
      ? named(maker, "$")
      : undefined,
    written(siblingsType(project, site, name)),
    Node.isPropertyDeclaration(source)
      ? undefined
      : { code: `typeof ${name}`, uses: [{ name, declaration }] },
    Node.isCallExpression(made) ? named(maker, returned) : undefined,
    Node.isNewExpression(made) && isBuiltIn(maker)
      ? withArguments(made.getExpression().getText(), made.getTypeArguments())
      : undefined,
  ];
  return typings.map((each) => importable(project, each)).find(Boolean);
}

/** A type as it is written, if a tool's file could import all that it names. */
export function importableType(
  project: Project,
  type: Node,
): WrittenType | undefined {
  return importable(project, written(type));
}

function importable(
  project: Project,
  typing: Typing | undefined,
): WrittenType | undefined {
  return typing?.uses.every(
    (use) => isImportable(use.declaration) && !OURS.test(use.name),
  )
    ? {
        code: typing.code,
        imports: typing.uses.map((use) => importOf(project, use)),
      }
    : undefined;
}

/** Names that a tool's file already has. */
const OURS = /^(z|Context|ToolCall|inputSchema|outputSchema|markdown)$/;

function isBuiltIn(name: Node | undefined): boolean {
  return Node.isIdentifier(name) && declarationOf(name) === undefined;
}

function withArguments(name: string, types: Node[]): Typing | undefined {
  const parts = types.flatMap((type) => written(type) ?? []);
  if (parts.length === 0 || parts.length < types.length) return undefined;
  return {
    code: `${name}<${parts.map(({ code }) => code).join(", ")}>`,
    uses: parts.flatMap(({ uses }) => uses),
  };
}

function written(type: Node | undefined): Typing | undefined {
  if (!type || /\bany\b/.test(type.getText())) return undefined;
  const uses = descendantsOf(type, SyntaxKind.Identifier).flatMap((name) => {
    const parent = name.getParent();
    const isReference =
      Node.isTypeReference(parent) ||
      Node.isTypeQuery(parent) ||
      (Node.isQualifiedName(parent) && parent.getLeft() === name);
    const declaration = isReference ? declarationOf(name) : undefined;
    return declaration ? [{ name: name.getText(), declaration }] : [];
  });
  return { code: type.getText(), uses };
}

function named(name: Node | undefined, pattern: string): Typing | undefined {
  const declaration = Node.isIdentifier(name) ? declarationOf(name) : undefined;
  if (!name || !declaration) return undefined;
  return {
    code: pattern.replace("$", () => name.getText()),
    uses: [{ name: name.getText(), declaration }],
  };
}

/** The type that a sibling's factory declares for the same object. */
function siblingsType(
  project: Project,
  site: Site,
  name: string,
): Node | undefined {
  const { trace } = sourcesOf(project);
  const types = site.siblings.flatMap((entry) => {
    const call = unwrap(valueOf(entry)).asKind(SyntaxKind.CallExpression);
    const factory = call && trace.value(call.getExpression());
    if (!call || !isFunction(factory)) return [];
    return call.getArguments().map((argument, index) => {
      const type = factory.getParameters()[index]?.getTypeNode();
      if (argument.getText() === name) return type;
      const key = argument
        .asKind(SyntaxKind.ObjectLiteralExpression)
        ?.getProperties()
        .find((each) => valueOf(each).getText() === name);
      const shape = Node.isTypeReference(type)
        ? trace.declaration(type.getTypeName())
        : type;
      const field =
        key &&
        descendantsOf(shape, SyntaxKind.PropertySignature).find(
          (each) => keyOf(each) === keyOf(key),
        );
      return field?.getTypeNode();
    });
  });
  return types.find(Boolean);
}

function isImportable(declaration: Node): boolean {
  const statement = Node.isVariableDeclaration(declaration)
    ? declaration.getVariableStatement()
    : declaration;
  const isExported =
    Node.isExportable(statement) &&
    statement.hasExportKeyword() &&
    !statement.hasDefaultKeyword();
  return isExported || importedBy(declaration) !== undefined;
}

function importOf(
  project: Project,
  { name, declaration }: Typing["uses"][number],
): Imported {
  const imported = importedBy(declaration);
  const home = pathOf(declaration);
  const file = imported
    ? imported.specifier.startsWith(".") &&
      sourcesOf(project).resolve(home, imported.specifier)
    : home;
  return {
    name,
    exported: imported?.name ?? name,
    from: file ? { file } : { module: imported?.specifier ?? "" },
  };
}

/** One object of the app's that a tool is given. */
export interface ContextField {
  name: string;
  type: WrittenType;
}
