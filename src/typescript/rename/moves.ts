import { posix } from "node:path";
import { type SourceFile, SyntaxKind } from "ts-morph";
import { caseOf } from "../../model/renaming.js";
import { type Respelling, wordMentions } from "../../model/respelling.js";
import { stemOf, subjectOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import type { Splice } from "../edit/splice.js";
import { graphOf } from "../modules/graph.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import type { OwnCode } from "./own-code.js";

/** New paths by old. A file stays at its depth, so only the names in a specifier change. */
export type Moves = Map<string, string>;

/** The tests in the tool's folders, and those that are named after it and reach it. */
export function ownTestsOf(
  project: Project,
  { files, folders, definition }: OwnCode,
  spelling: Respelling,
): string[] {
  const code = [pathOf(definition), ...files];
  const importsOf = (test: string): string[] =>
    graphOf(project)
      .links(test)
      .flatMap(
        ({ specifier }) =>
          sourcesOf(project).resolveWide(test, specifier) ?? [],
      );
  return project.files.tests.filter((test) => {
    if (folders.some((folder) => test.startsWith(`${folder}/`))) return true;
    const subject = headOf(subjectOf(test));
    if (spelling.of(subject) === undefined) return false;
    // The test of a file that keeps its name keeps its own.
    const tested = importsOf(test).find((path) => headOf(path) === subject);
    if (tested !== undefined) return files.includes(tested);
    return (
      importsOf(test).some((path) => code.includes(path)) ||
      wordMentions(project.draft.text(test), spelling.from).length > 0
    );
  });
}

export function movesOf(
  project: Project,
  { files, folders }: OwnCode,
  tests: readonly string[],
  spelling: Respelling,
): Moves {
  const all = project.draft.list();
  const respelt = (path: string, isLoadedByName = false): string => {
    const head = headOf(path);
    const beside = all
      .filter((each) => each.startsWith(`${posix.dirname(path)}/`))
      .map((each) => each.slice(posix.dirname(path).length + 1))
      .map((each) => headOf(each.replace(/\/.*/, "")));
    const next =
      isLoadedByName && head === spelling.from
        ? spelling.to
        : spelling.of(head, caseOf(beside) ?? caseOf([spelling.to]) ?? "kebab");
    return (next ?? head) + posix.basename(path).slice(head.length);
  };
  const snapshots = all.filter((path) =>
    tests.some((test) =>
      [`${test}.snapshot`, `${test}.snap`].includes(
        path.replace("__snapshots__/", ""),
      ),
    ),
  );
  const inFolders = all.filter((path) =>
    folders.some((folder) => path.startsWith(`${folder}/`)),
  );
  return new Map(
    [...files, ...tests, ...snapshots, ...inFolders].flatMap((path) => {
      const folder = folders.find((each) => path.startsWith(`${each}/`));
      const isUnimported =
        files.includes(path) && graphOf(project).importersOf(path).length === 0;
      const next = posix.join(
        folder === undefined
          ? posix.dirname(path)
          : posix.join(
              posix.dirname(folder),
              respelt(folder),
              posix.dirname(path).slice(folder.length),
            ),
        respelt(path, isUnimported),
      );
      return next === path ? [] : [[path, next] as const];
    }),
  );
}

/** Follows the moves in each string that names a moved file: an import, a mock or a path. */
export function specifierSplices(
  project: Project,
  file: SourceFile,
  moves: Moves,
): Splice[] {
  const from = pathOf(file);
  return descendantsOf(file, [
    SyntaxKind.StringLiteral,
    SyntaxKind.NoSubstitutionTemplateLiteral,
  ]).flatMap((node) => {
    const specifier = node.getText().slice(1, -1);
    if (!/^\S*\/\S*$/.test(specifier)) return [];
    const target = [
      sourcesOf(project).resolveWide(from, specifier),
      posix.join(posix.dirname(from), specifier),
      posix.normalize(specifier),
    ].find((path) => path !== undefined && moves.has(path));
    if (target === undefined) return [];
    const [old, next] = [target, moves.get(target) ?? target].map((path) =>
      path.split("/").map(headOf),
    );
    const given = specifier.split("/");
    const namesFolder =
      stemOf(target) === "index" && stemOf(specifier) !== "index";
    const shift = (old?.length ?? 0) - Number(namesFolder) - given.length;
    const text = given
      .map((segment, at) =>
        headOf(segment) === old?.[at + shift]
          ? (next?.[at + shift] ?? "") + segment.slice(headOf(segment).length)
          : segment,
      )
      .join("/");
    return { start: node.getStart() + 1, end: node.getEnd() - 1, text };
  });
}

/** A file's name up to its first dot. */
export function headOf(path: string): string {
  return posix.basename(path).replace(/\..*/, "");
}
