import { Node, type SourceFile, SyntaxKind, ts } from "ts-morph";
import type { Respelling } from "../../model/respelling.js";
import type { Project } from "../../project/project.js";
import { append, remembered } from "../../util/collections.js";
import { referencesOf } from "../modules/references.js";
import { descendantsOf, keyOf, valueOf } from "../syntax/nodes.js";
import { lineOf } from "../syntax/span.js";
import { isExportedKey, isKey, meaningOf } from "./meaning.js";
import type { OwnCode } from "./own-code.js";

export interface RenamedSymbols {
  /** The new text of each identifier. For a shorthand member, that of its value. */
  values: Map<Node, string>;
  /** The shorthand members whose key changes with their value. */
  keys: Set<Node>;
  /** By old name, the symbols whose name nothing else has. */
  unique: Map<string, string>;
  notes: string[];
}

/** Renames the identifiers that stand for the tool's own code, and were made from its name. */
export function renamedSymbols(
  project: Project,
  files: readonly SourceFile[],
  { symbols }: OwnCode,
  spelling: Respelling,
  /** Where code that may not be edited imports a name. */
  importerOf: (name: string) => string | undefined,
): RenamedSymbols {
  const spelt = new Map<string, string | undefined>();
  const respell = (text: string): string | undefined =>
    remembered(spelt, text, () => spelling.of(text));
  const byText = new Map<string, Node[]>();
  for (const file of files)
    for (const node of descendantsOf(
      file,
      SyntaxKind.Identifier,
      (each) => respell((each as ts.Identifier).text) !== undefined,
    ))
      append(byText, node.getText(), node);

  const result: RenamedSymbols = {
    values: new Map(),
    keys: new Set(),
    unique: new Map(),
    notes: [],
  };
  for (const [text, nodes] of byText) {
    const next = respell(text) ?? text;
    const isOwn = (node: Node): boolean => {
      const meaning = meaningOf(project, node);
      return meaning !== undefined && symbols.has(meaning);
    };
    const isOfMember = (node: Node): boolean => {
      const meaning = meaningOf(project, node);
      const name = meaning?.getFirstChildByKind(SyntaxKind.Identifier);
      return isKey(node) && (!meaning || (!!name && isKey(name)));
    };
    const own = nodes.filter(isOwn);
    // Without types, a member is followed only if no key of that name is unaccounted for.
    const followsKeys =
      text !== spelling.from &&
      nodes.every((node) => !isKey(node) || own.includes(node));
    const wanted = own.filter(
      (node) => followsKeys || !isOfMember(node) || isExportedKey(node),
    );
    if (wanted.length === 0 || next === text) continue;

    const importer = importerOf(text);
    const obstacle =
      importer === undefined
        ? obstacleTo(project, next, wanted)
        : `${importer} imports it, from outside this package`;
    if (obstacle) {
      result.notes.push(`${text} keeps its name: ${obstacle}.`);
      continue;
    }
    for (const node of wanted) {
      result.values.set(node, next);
      if (followsKeys || isExportedKey(node)) result.keys.add(node);
    }
    if (wanted.length === nodes.length) result.unique.set(text, next);
  }
  return result;
}

function obstacleTo(
  project: Project,
  next: string,
  nodes: readonly Node[],
): string | undefined {
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, true);
  scanner.setText(next);
  scanner.scan();
  if (scanner.isReservedWord()) return `${next} is a reserved word`;
  const clash = [...new Set(nodes.map((node) => node.getSourceFile()))]
    .flatMap((file) =>
      descendantsOf(
        file,
        SyntaxKind.Identifier,
        (each) => (each as ts.Identifier).text === next,
      ),
    )
    .find((node) => {
      const member = node.getParentOrThrow();
      return (
        !isKey(node) ||
        Node.isBindingElement(member) ||
        valueOf(member) === node ||
        nodes.some(
          (each) =>
            isKey(each) && each.getParent()?.getParent() === member.getParent(),
        )
      );
    });
  if (clash) return `${next} is taken at ${lineOf(clash)}`;
  const references = referencesOf(project);
  const barrel = [...new Set(nodes.map((node) => meaningOf(project, node)))]
    .flatMap((each) =>
      each && keyOf(each) ? references.exportersOf(each) : [],
    )
    .find((path) =>
      [...references.exportedBy(path).values()].flat().includes(next),
    );
  return barrel && `${barrel} exports another ${next}`;
}
