import {
  type ImportDeclaration,
  Node,
  type SourceFile,
  SyntaxKind,
} from "ts-morph";
import type { Project } from "../../project/project.js";
import {
  isInPackage,
  packageSpecifier,
} from "../../project/runtime-package.js";
import { literal } from "../../util/literal.js";
import { eolIn } from "../../util/text.js";
import { sourcesOf } from "../modules/sources.js";
import { formatCode } from "../style/format.js";
import { specifier } from "../style/specifier.js";
import type { Style } from "../style/style.js";
import { stringOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { insertInList } from "./insert-list.js";
import { before, following } from "./insert-statements.js";
import { positionsOf } from "./order.js";
import type { Edit, Splice } from "./splice.js";

export interface Import {
  names: string[];
  /** The project file that exports them. */
  file: string;
}

/** Adds imports beside the file's own imports of project files, in their style. */
export async function insertImports(
  project: Project,
  file: SourceFile,
  wanted: readonly Import[],
  style: Style,
): Promise<Edit[]> {
  const path = pathOf(file);
  const local = new Map<ImportDeclaration, string>();
  for (const each of file.getImportDeclarations()) {
    const target = sourcesOf(project).resolve(
      path,
      each.getModuleSpecifierValue(),
    );
    if (target !== undefined) local.set(each, target);
  }

  const edits: Edit[] = [];
  const lines: { code: string; sortKey: string }[] = [];
  for (const { names, file: target } of wanted) {
    const packaged = isInPackage(target) ? packageSpecifier(target) : undefined;
    const existing = file
      .getImportDeclarations()
      .find(
        (each) =>
          !each.isTypeOnly() &&
          (local.get(each) === target ||
            each.getModuleSpecifierValue() === packaged),
      );
    const list = existing
      ?.getImportClause()
      ?.getNamedBindings()
      ?.asKind(SyntaxKind.NamedImports);
    if (list) {
      edits.push(
        insertInList(
          list,
          names.map((code) => ({ code, sortKey: code })),
          style.format,
        ),
      );
      continue;
    }
    const from =
      packaged ??
      aliasFor(project, path, target, local, style) ??
      specifier(path, target, style);
    const code = `import { ${names.join(", ")} } from ${literal(from)};`;
    lines.push({
      code: (
        await formatCode(code, { ...style.format, endOfLine: "lf" })
      ).trim(),
      sortKey: from,
    });
  }
  if (lines.length === 0) return edits;
  const ofPackage = lines.filter(({ sortKey }) => isInPackage(sortKey));
  const others = file
    .getImportDeclarations()
    .filter((each) => !local.has(each));
  const splices = [
    { peers: others, group: ofPackage },
    {
      peers: [...local.keys()],
      group: lines.filter((each) => !ofPackage.includes(each)),
    },
  ].flatMap(({ peers, group }) =>
    group.length > 0 ? placeImports(file, peers, group) : [],
  );
  return [...edits, { container: file, splices, added: lines.length }];
}

export function placeImports(
  file: SourceFile,
  local: ImportDeclaration[],
  lines: { code: string; sortKey: string }[],
): Splice[] {
  const codes = (group: typeof lines): string[] =>
    group.map(({ code }) => code);
  const isRelative = (from: string): boolean => from.startsWith(".");
  const peers = local.filter(
    (each) =>
      isRelative(each.getModuleSpecifierValue()) ===
      isRelative(lines[0]?.sortKey ?? ""),
  );
  const [firstPeer] = peers;
  if (firstPeer) {
    const keys = peers.map((each) => each.getModuleSpecifierValue());
    return [...positionsOf(keys, lines, 1)].map(([index, group]) => {
      const previous = peers[index - 1];
      return previous
        ? following(previous, codes(group))
        : before(firstPeer, codes(group));
    });
  }

  const statements = file.getStatements();
  const isPrologue = (each: Node): boolean =>
    Node.isImportDeclaration(each) ||
    (Node.isExpressionStatement(each) &&
      stringOf(each.getExpression()) !== undefined);
  const bodyAt = statements.findIndex((each) => !isPrologue(each));
  const last = statements[(bodyAt < 0 ? statements.length : bodyAt) - 1];
  if (last)
    return [following(last, codes(lines), !Node.isImportDeclaration(last))];
  return [atTop(file, codes(lines))];
}

/** In a file with no imports: below a shebang and the file's own comments. */
function atTop(file: SourceFile, codes: string[]): Splice {
  const text = file.getFullText();
  const first = file.getStatements()[0];
  let start = first?.getStart() ?? text.length;
  for (const comment of (first?.getLeadingCommentRanges() ?? []).toReversed()) {
    const isFileWide =
      /^\/\/\/|copyright|licen[sc]e|@ts-nocheck|eslint-disable\s|@file/i.test(
        comment.getText(),
      );
    if (isFileWide || /\n\s*\n/.test(text.slice(comment.getEnd(), start)))
      break;
    start = comment.getPos();
  }
  return {
    start,
    text: `${codes.join("\n")}\n\n`.replaceAll("\n", eolIn(text, start)),
  };
}

/** The target by the alias that its nearest imported neighbour is reached by. */
function aliasFor(
  project: Project,
  from: string,
  target: string,
  local: Map<ImportDeclaration, string>,
  style: Style,
): string | undefined {
  const wanted = target.replace(/\.ts$/, style.importExtension).split("/");
  const shared = (path: string): number =>
    path.split("/").findIndex((part, index) => part !== wanted[index]);
  const [nearest] = [...local].sort(([, a], [, b]) => shared(b) - shared(a));
  const model = nearest?.[0].getModuleSpecifierValue().split("/") ?? [];
  if (model[0]?.startsWith(".")) return undefined;
  return (
    model
      .flatMap((_part, kept) =>
        wanted.map((_other, skipped) =>
          [...model.slice(0, kept), ...wanted.slice(skipped)].join("/"),
        ),
      )
      // With a baseUrl a bare path resolves too, but the neighbour's alias comes first.
      .sort(
        (a, b) =>
          Number(b.startsWith(`${model[0]}/`)) -
          Number(a.startsWith(`${model[0]}/`)),
      )
      .find(
        (candidate) => sourcesOf(project).resolve(from, candidate) === target,
      )
  );
}
