import type { Node, SourceFile } from "ts-morph";
import { sourcesOf } from "../modules/sources.js";
import { pathOf } from "../syntax/parse.js";
import {
  declarationOf,
  exportedLocals,
  referencesIn,
} from "../syntax/scope.js";
import { cannotFollow, type Cloning } from "./request.js";

// What a stub or a schema may use, though the sibling's file did not.
const GLOBALS =
  /^(Error|Promise|Record|RegExp|Set|JSON|Object|Boolean|Date|Parameters|undefined|require|module|const|value|item)$/;
const LEAST_PROSE = 24;

function undeclaredIn(file: SourceFile, among: ReadonlySet<string>): string[] {
  return [...referencesIn(file), ...exportedLocals(file)]
    .filter((name) => among.has(name.getText()) && !declarationOf(name))
    .map((name) => name.getText());
}

/** Refuses a copy that reads a name which it has lost, or that still describes the sibling. */
export function assertSelfContained(
  { sibling, spec: { description: asked }, report: { work } }: Cloning,
  models: readonly Node[],
  codes: readonly string[],
  copyOf: (path: string) => string,
): void {
  const fail = (problem: string): Error =>
    cannotFollow(`A copy of ${sibling.name} ${problem}. Nothing was written.`);
  const importedLater = work
    ? [
        work.callee,
        ...work.context.map(({ variable }) => variable),
        ...work.types.map(({ name }) => name),
      ]
    : [];
  const written = new Set(
    codes
      .join("\n")
      .match(/[\w$]+/g)
      ?.filter((name) => !GLOBALS.test(name) && !importedLater.includes(name)),
  );
  for (const file of new Set(models.map((node) => node.getSourceFile()))) {
    const path = copyOf(pathOf(file));
    const suspects = undeclaredIn(
      sourcesOf(sibling.project).get(path),
      written,
    );
    const usual = new Set(
      suspects.length > 0 ? undeclaredIn(file, written) : [],
    );
    const lost = suspects.find((name) => !usual.has(name));
    if (lost !== undefined)
      throw fail(`would use ${lost} in ${path}, where it is not declared`);
  }
  const { description = "" } = sibling.tool;
  const opening = description.trim().slice(0, LEAST_PROSE * 2);
  if (
    opening.length >= LEAST_PROSE &&
    codes.some((code) => code.includes(opening)) &&
    !asked.includes(opening)
  )
    throw fail("would keep its description");
}
