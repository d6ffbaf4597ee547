import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import { isInSpan, type ProjectTool, type Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { escapeRegExp } from "../../util/text.js";
import { removeNodes } from "../edit/remove.js";
import { referencesOf } from "../modules/references.js";
import { nodeAt, sourcesOf } from "../modules/sources.js";
import { descendantsOf, isWithin, unwrap } from "../syntax/nodes.js";
import { parseSource } from "../syntax/parse.js";
import { bindingsOf, importedBy } from "../syntax/scope.js";
import { spanOf } from "../syntax/span.js";
import type { TestsOf } from "./pins.js";
import type { Subject } from "./subject.js";

const WORDS = [
  SyntaxKind.Identifier,
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
];

/** Where the tool's own code names a parameter: its definition, its handlers, its types and its mirrors. */
export function usesOfParam(
  { project, tool, cloning }: Subject,
  handlers: readonly Node[],
  name: string,
): Span[] {
  const own = cloning
    ? cloning.sibling.pieces.map(({ node }) => node)
    : [nodeAt(project, tool.source.definition)];
  const declared = Object.entries(tool.source.fields)
    .filter(([path]) => /^(in|out)putSchema\./.test(path))
    .map(([, span]) => span);
  const inProse = new RegExp(`[\`'"]${escapeRegExp(name)}[\`'"]`);
  return [...own, ...handlers]
    .flatMap((node) => descendantsOf(node, WORDS))
    .filter((word) => {
      if (!Node.isIdentifier(word)) return inProse.test(word.getText());
      const parent = word.getParent();
      // The key of `{ id: other }` is some other object's.
      return (
        word.getText() === name &&
        !(Node.isPropertyAssignment(parent) && parent.getNameNode() === word)
      );
    })
    .map(spanOf)
    .filter((span) => !declared.some((each) => isInSpan(span, each)));
}

/** What takes a parameter in a handler's signature, as `({ id }: { id: string })`, where the body never reads it. */
export function idleBindingsOf(handler: Node, name: string): Node[] {
  const [input] = Node.isParametered(handler) ? handler.getParameters() : [];
  const pattern = input?.getNameNode().asKind(SyntaxKind.ObjectBindingPattern);
  const elements = pattern?.getElements() ?? [];
  const binding = elements.find((each) => each.getName() === name);
  const typed = input
    ?.getTypeNode()
    ?.asKind(SyntaxKind.TypeLiteral)
    ?.getProperty(name);
  const own = [binding ?? [], typed ?? []].flat();
  const isRead =
    elements.some((each) => each.getDotDotDotToken()) ||
    descendantsOf(handler, SyntaxKind.Identifier).some(
      (word) =>
        word.getText() === name && !own.some((each) => isWithin(word, each)),
    );
  return binding && !binding.getPropertyNameNode() && !isRead ? own : [];
}

/** Where a tool's tests give a parameter, or name it. */
export function usesInTests(tests: TestsOf, name: string): Span[] {
  return tests
    .below(WORDS)
    .filter(
      (word) =>
        word.getText().replace(/^["'`]|["'`]$/g, "") === name &&
        tests.isAbout(word),
    )
    .map(spanOf);
}

/** The other tool, if any, that reads the constant which a node is written in. */
export function readerOf(
  project: Project,
  node: Node,
  others: readonly ProjectTool[],
): ProjectTool | undefined {
  const variable = node.getFirstAncestorByKind(SyntaxKind.VariableDeclaration);
  if (!variable) return undefined;
  const readers = referencesOf(project)
    .to(variable)
    .filter((use) => !isEntryOfTable(use.node, variable.getInitializer(), node))
    .map((use) => spanOf(use.node));
  return others.find(({ source }) =>
    readers.some((each) => isInSpan(each, source.definition)),
  );
}

/** Whether `use` is `TABLE.key`, for another entry than the one that holds `node`. */
function isEntryOfTable(
  use: Node,
  table: Node | undefined,
  node: Node,
): boolean {
  const object = table && unwrap(table);
  const access = use.getParentIfKind(SyntaxKind.PropertyAccessExpression);
  if (!Node.isObjectLiteralExpression(object) || !access) return false;
  return !isWithin(node, object.getProperty(access.getName()) ?? object);
}

/** Takes out the imports that the edit has left unused. Returns the constants that it has. */
export function clearUnused(project: Project): { name: string; at: Span }[] {
  const isUnused = (file: SourceFile, name: string): boolean =>
    descendantsOf(file, SyntaxKind.Identifier).filter(
      (each) => each.getText() === name,
    ).length === 1;
  return project.draft.changes().flatMap(({ path, before, after }) => {
    if (!before || !after || !/\.[cm]?[jt]sx?$/.test(path)) return [];
    const was = parseSource(path, before);
    const freed = (): [string, Node][] => {
      const file = sourcesOf(project).get(path);
      return [...bindingsOf(file)].filter(
        ([name]) =>
          bindingsOf(was).has(name) &&
          isUnused(file, name) &&
          !isUnused(was, name),
      );
    };
    const imports = freed()
      .map(([, declaration]) => declaration)
      .filter(importedBy);
    removeNodes(project, imports);
    return freed().map(([name, node]) => ({ name, at: spanOf(node) }));
  });
}
