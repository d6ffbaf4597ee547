import { posix } from "node:path";
import { stemOf, subjectOf, testSuffixOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { mostCommon, remembered } from "../../util/collections.js";
import type { Layout } from "../style/layout.js";
import type { TestScope } from "./test-scope.js";

const NOT_UNIT = /(^|[/.])(e2e|integration|playwright|accuracy|evals?)[/.]/;

/**
 * Gives the path for a tool file's test: where the repo keeps such tests, if
 * its runner looks there, and else wherever it does look.
 */
export function testPlacer(
  project: Project,
  layout: Pick<Layout, "siblings">,
  scope: TestScope,
  extension = ".ts",
): (toolFile: string) => string | undefined {
  const existing = project.files.tests.filter(
    (path) =>
      path.endsWith(extension) &&
      testSuffixOf(path) &&
      !NOT_UNIT.test(path) &&
      scope.finds(path),
  );

  const siblingStems = new Set(layout.siblings.map(stemOf));
  const ofTools = existing.filter(
    (path) => siblingStems.has(subjectOf(path)) || path.includes("tools/"),
  );
  const models = ofTools.length > 0 ? ofTools : existing;
  const suffixes = [
    mostCommon(models.map(testSuffixOf)) ?? `.test${extension}`,
    `.test${extension}`,
    `.spec${extension}`,
  ];
  // A test among sources shows that tests sit beside what they test.
  const sourceFolders = new Set(
    project.files
      .withRole("source")
      .filter((path) => path.endsWith(extension))
      .map(posix.dirname),
  );
  const testFolders = models.map(posix.dirname);
  const usual = new Map<string, string>();
  const usualFolder = (beside: string): string =>
    remembered(
      usual,
      beside,
      () =>
        mostCommon(
          testFolders.map((folder) =>
            sourceFolders.has(folder)
              ? beside
              : mirrored(folder, beside, sourceFolders),
          ),
        ) ?? beside,
    );
  const globs = [...scope.globs].sort(
    (a, b) => Number(NOT_UNIT.test(a)) - Number(NOT_UNIT.test(b)),
  );

  return (toolFile) => {
    const stem = stemOf(toolFile);
    const beside = posix.dirname(toolFile);
    const within = (folders: string[]): string[] =>
      folders.flatMap((folder) =>
        suffixes.map((suffix) => posix.join(folder, stem + suffix)),
      );
    const { testsDir } = project.config;
    if (testsDir !== undefined)
      return within([testsDir]).find(scope.finds) ?? within([testsDir])[0];
    return [
      ...within([usualFolder(beside), beside, `${beside}/__tests__`]).filter(
        (path) => !NOT_UNIT.test(path) || path.includes(beside),
      ),
      ...globs.flatMap((glob) => [
        instanceOf(glob, stem, extension),
        ...within([posix.dirname(instanceOf(glob, stem, extension))]),
      ]),
      ...within(["test", "tests"]),
    ].find(
      (path) =>
        path.endsWith(extension) &&
        !/^\.\.|[*?{}()[\]]/.test(path.replace(beside, "")) &&
        path !== toolFile &&
        scope.finds(path),
    );
  };
}

/** A test folder that is named after a source folder next to `beside` stands for the one named after `beside`. */
function mirrored(
  testFolder: string,
  beside: string,
  sourceFolders: ReadonlySet<string>,
): string {
  const steps = testFolder.split("/");
  const at = steps.findLastIndex((step) =>
    sourceFolders.has(posix.join(beside, "..", step)),
  );
  return at < 0 ? testFolder : steps.with(at, posix.basename(beside)).join("/");
}

/** The simplest path that a glob matches, with `stem` as the file's name. */
function instanceOf(glob: string, stem: string, extension: string): string {
  return glob
    .replaceAll("**/", "")
    .replace(
      /\{([^}]*)\}/g,
      (_all, choices: string) =>
        choices.split(",").find((each) => `.${each}` === extension) ??
        choices.split(",")[0] ??
        "",
    )
    .replace(/\*(?=[^/]*$)/, stem);
}
