import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import { folded } from "../../model/renaming.js";
import { isDistinctive, type Respelling } from "../../model/respelling.js";
import { capitalize, CASES, words } from "../../model/name.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { propertyKey } from "../../util/literal.js";
import { applyEdits, type Splice } from "../edit/splice.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, stringOf } from "../syntax/nodes.js";
import { assertParses, pathOf } from "../syntax/parse.js";
import { labelAround } from "./labels.js";
import { headOf, type Moves, specifierSplices } from "./moves.js";
import { isMemberName, keyOver, NameUses } from "./names.js";
import type { OwnCode } from "./own-code.js";
import { proseSplices } from "./prose.js";
import { type RenamedSymbols, renamedSymbols } from "./symbols.js";

export interface CodeRenaming {
  own: OwnCode;
  spelling: Respelling;
  /** The code that may be edited. */
  paths: readonly string[];
  tests: readonly string[];
  moves: Moves;
  /** Whether a file's text is another program's to write, so that only its symbols may change. */
  isGenerated: (path: string) => boolean;
  importerOf: (name: string) => string | undefined;
}

export interface RenamedCode {
  /** By old name, the symbols whose name nothing else has. */
  symbols: Map<string, string>;
  /** The old name, in each spelling that code had for it. */
  names: string[];
  /** Whether some function that is not the tool's has its name too. */
  isShared: boolean;
  notes: string[];
}

/** Drafts the edits to code, with every file still in its place. */
export function renameInCode(
  project: Project,
  { own, spelling, paths, tests, moves, isGenerated, importerOf }: CodeRenaming,
): RenamedCode {
  const { from, to, others } = spelling;
  const needles = [
    spelling.shortest,
    ...[...moves.keys()].map((path) => folded(headOf(path))),
  ].filter((each) => each !== "index");
  const files = sourcesOf(project).matching(
    { test: (text) => needles.some((each) => folded(text).includes(each)) },
    paths,
  );
  const symbols = renamedSymbols(project, files, own, spelling, importerOf);

  // A helper may put a prefix before the name that is written, and a record may spell it in its own case.
  const names = new Map([[from, to]]);
  const texts = new Map<Node, string>();
  for (const node of own.origins) {
    const text = stringOf(node) ?? "";
    const next = spelling.written(text);
    if (next === undefined) continue;
    names.set(text, next);
    texts.set(node, next);
  }
  for (const key of [...symbols.values.keys()].flatMap(
    (node) => keyOver(node) ?? [],
  ))
    if (spelling.isBare(key) && !names.has(key))
      names.set(key, spelling.of(key) ?? key);
  const shared = new Set<string>();
  for (const [name, next] of names) {
    const alike = others.flatMap((other) => [
      other,
      CASES.camel(other),
      other.slice(from.length - name.length),
    ]);
    const uses = new NameUses(
      project,
      files,
      own,
      { name, others: alike },
      tests,
    );
    if (uses.isShared()) shared.add(name);
    for (const node of uses.sure)
      texts.set(
        node,
        (stringOf(node) ?? node.getText()).slice(0, -name.length) + next,
      );
  }
  for (const node of own.titles) {
    const title = stringOf(node) ?? "";
    const next = titleAfter(title, spelling);
    if (next === undefined) continue;
    for (const each of [node, ...pinsOf(project, files, title)])
      texts.set(each, next);
  }

  // Of two splices at one place, the later is the surer.
  const splices = new Map<SourceFile, Map<number, Splice>>();
  const add = (file: SourceFile, ...more: Splice[]): void => {
    for (const splice of more)
      remembered(splices, file, () => new Map()).set(splice.start, splice);
  };
  for (const file of files) {
    if (!isGenerated(pathOf(file))) {
      for (const pair of names) {
        const isOnly = !shared.has(pair[0]);
        const where = { strings: isOnly || pair[0] === from, comments: isOnly };
        add(file, ...proseSplices(project, file, pair, where));
      }
      for (const pair of symbols.unique) {
        const strings = tests.includes(pathOf(file));
        if (isDistinctive(pair[0]) && !names.has(pair[0]))
          add(
            file,
            ...proseSplices(project, file, pair, { strings, comments: true }),
          );
      }
    }
    add(file, ...specifierSplices(project, file, moves));
  }
  for (const node of new Set([...symbols.values.keys(), ...texts.keys()]))
    add(node.getSourceFile(), spliceOf(node, symbols, texts));

  for (const file of splices.keys()) assertParses(file);
  applyEdits(
    project,
    [...splices].map(([container, byStart]) => ({
      container,
      splices: withoutOverlaps([...byStart.values()]),
      added: 0,
    })),
  );
  return {
    symbols: symbols.unique,
    names: [...names.keys()],
    isShared: shared.has(from),
    notes: symbols.notes,
  };
}

/** Where tests expect a title. */
function pinsOf(
  project: Project,
  files: readonly SourceFile[],
  title: string,
): Node[] {
  return files
    .filter((file) => project.files.tests.includes(pathOf(file)))
    .flatMap((file) => descendantsOf(file, SyntaxKind.StringLiteral))
    .filter(
      (node) =>
        stringOf(node) === title && /title/i.test(labelAround(project, node)),
    );
}

/** A title that only spells the name out. */
function titleAfter(title: string, spelling: Respelling): string | undefined {
  const next = spelling.of(words(title).join("_"), "snake");
  if (next === undefined || !/^[A-Z][\w ]*$/.test(title)) return undefined;
  const isTitleCase = / [A-Z]/.test(title);
  return words(next)
    .map((word, at) => (at === 0 || isTitleCase ? capitalize(word) : word))
    .join(" ");
}

/** An identifier takes its symbol's new name, and a key or a string the tool's. A shorthand member is both. */
function spliceOf(
  node: Node,
  { values, keys }: RenamedSymbols,
  texts: ReadonlyMap<Node, string>,
): Splice {
  const [start, end, old] = [node.getStart(), node.getEnd(), node.getText()];
  const [text, value] = [texts.get(node), values.get(node)];
  if (!Node.isIdentifier(node))
    return { start: start + 1, end: end - 1, text: text ?? "" };
  const parent = node.getParentOrThrow();
  const mark = /from\s*'|require\('/.test(node.getSourceFile().getFullText())
    ? "'"
    : '"';
  const quoted = text && propertyKey(text) !== text && mark + text + mark;
  const key = quoted || (text ?? (keys.has(node) ? value : undefined) ?? old);
  const isShorthand =
    Node.isShorthandPropertyAssignment(parent) ||
    (Node.isBindingElement(parent) &&
      isMemberName(node) &&
      !parent.getPropertyNameNode());
  if (isShorthand) {
    const isOfModule = Node.isBindingElement(parent) && value !== undefined;
    const local = value ?? old;
    const isSame = key === local || (isOfModule && text === undefined);
    return { start, end, text: isSame ? local : `${key}: ${local}` };
  }
  if (value !== undefined && (text === undefined || keys.has(node)))
    return { start, end, text: value };
  if (Node.isPropertyAssignment(parent)) {
    const held = parent.getInitializerOrThrow();
    // Undoes the long form that an earlier rename may have needed.
    if (held.getText() !== old && (values.get(held) ?? held.getText()) === key)
      return { start, end: held.getEnd(), text: key };
  }
  return quoted && Node.isPropertyAccessExpression(parent)
    ? {
        start: start - Number(!parent.hasQuestionDotToken()),
        end,
        text: `[${quoted}]`,
      }
    : { start, end, text: key };
}

/** The wider of two splices that overlap has the whole answer. */
function withoutOverlaps(splices: readonly Splice[]): Splice[] {
  let reached = 0;
  return splices
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end = start }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}
