import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { append, remembered } from "../../util/collections.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  holderOf,
  isFunction,
  isImportOrExport,
  keyOf,
  stringOf,
  unwrap,
} from "../syntax/nodes.js";
import { isTopLevel, membersAround } from "./pieces.js";

/** What a host puts before a tool's name. */
export const HOST_PREFIX = /^(mcp__.+?__|tool-)/;

const WORDS = [
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.Identifier,
];
const indexes = new WeakMap<SourceFile, Map<string, Node[]>>();

/** A file's strings, keys and member names, by their text. */
function indexOf(file: SourceFile): Map<string, Node[]> {
  return remembered(indexes, file, () => {
    const index = new Map<string, Node[]>();
    const isWanted = (node: Node["compilerNode"]): boolean =>
      node.kind !== SyntaxKind.Identifier ||
      (node.parent as { name?: unknown }).name === node;
    for (const node of descendantsOf(file, WORDS, isWanted))
      append(
        index,
        (stringOf(node) ?? node.getText()).replace(HOST_PREFIX, ""),
        node,
      );
    return index;
  });
}

/** Where these files give a tool's name: as a string, as a key, or through a constant or a table of names. */
export function usesOfName(
  project: Project,
  name: string,
  paths: readonly string[],
): Node[] {
  const withWord = (word: string): Node[] =>
    sourcesOf(project)
      .matching({ test: (text) => text.includes(word) }, paths)
      .flatMap((file) => indexOf(file).get(word) ?? []);
  const direct = withWord(name).filter((node) => {
    const parent = node.getParentOrThrow();
    if (!Node.isIdentifier(node)) return !isImportOrExport(parent);
    return Node.isPropertyAccessExpression(parent)
      ? Node.isBinaryExpression(parent.getParent())
      : Node.isObjectLiteralExpression(parent.getParent()) ||
          Node.isPropertySignature(parent);
  });
  const inSource = paths === project.files.withRole("source");
  const holders = (
    inSource
      ? direct
      : usesOfName(project, name, project.files.withRole("source"))
  )
    .filter((node) => stringOf(node) === name)
    .flatMap((node) => holderOf(node) ?? []);
  const indirect = holders.flatMap((holder) => {
    if (Node.isVariableDeclaration(holder))
      return inSource
        ? referencesOf(project)
            .to(holder)
            .map(({ node }) => node)
        : [];
    const key = keyOf(holder);
    return (key === undefined ? [] : withWord(key))
      .flatMap(
        (node) =>
          node.getParentIfKind(SyntaxKind.PropertyAccessExpression) ?? [],
      )
      .filter((access) => stringOf(valueBehind(project, access)) === name);
  });
  return [...new Set([...direct, ...indirect])];
}

/** The functions and methods of exactly this name, which code may look up by it. */
export function functionsNamed(project: Project, name: string): Node[] {
  return sourcesOf(project)
    .matching(
      { test: (text) => text.includes(name) },
      project.files.withRole("source"),
    )
    .flatMap((file) => indexOf(file).get(name) ?? [])
    .map((node) => node.getParentOrThrow())
    .filter((declaration) =>
      isFunction(unwrap(heldBy(declaration) ?? declaration)),
    )
    .flatMap((declaration) => membersAround(declaration).slice(0, 1))
    .filter(
      (member) =>
        isTopLevel(member) || Node.isClassDeclaration(member.getParent()),
    );
}
