import { posix } from "node:path";
import { renderRepoTest } from "../../forms/repo/test.js";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import { fileOf } from "../../model/contract.js";
import { CASES } from "../../model/name.js";
import { caseOf } from "../../model/renaming.js";
import { isTypeScript, stemOf, subjectOf } from "../../project/files.js";
import { discoveryFolder } from "../../typescript/definitions/discovery.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import type { Style } from "../../typescript/style/style.js";
import {
  JS_MAPPING,
  mapJsImports,
} from "../../typescript/testing/jest-mapper.js";
import { reachOf } from "../../typescript/testing/reach.js";
import { testPlacer } from "../../typescript/testing/test-path.js";
import {
  detectMocha,
  detectRunner,
  VITEST_RUNNER,
} from "../../typescript/testing/test-runner.js";
import { readTestScope } from "../../typescript/testing/test-scope.js";

/** Drafts a test that pins the tool's name and flags. Where there can be none, returns a note that says why. */
export async function writeRepoTest(
  tool: Footprint,
  siblingFiles: string[],
  isWanted: boolean,
  style: Style,
): Promise<string[]> {
  const { project, name } = tool;
  const none = (why: string): string[] => [`No test was written: ${why}.`];
  const runner =
    detectRunner(project) ??
    detectMocha(project) ??
    (isWanted ? VITEST_RUNNER : undefined);
  if (!runner)
    return none(
      "the project has no unit-test runner. Pass --test for a vitest one",
    );
  const framework = KNOWN_FRAMEWORKS.find(
    ({ id }) => id === tool.tool.framework,
  );
  const reach = reachOf(tool, framework);
  if (!reach)
    return none(
      "no export gives a test this tool alone, without the app around it",
    );

  const toolFile = fileOf(tool.tool);
  const extension = isTypeScript(toolFile) ? ".ts" : posix.extname(toolFile);
  const scope = readTestScope(project, runner.id);
  const stem =
    CASES[
      caseOf(project.files.tests.map(subjectOf)) ??
        caseOf([...tool.ownFiles].map(stemOf)) ??
        "kebab"
    ](name);
  // Tests that share a folder cannot all be `tool.test.ts`.
  const named = posix.join(posix.dirname(toolFile), stem + extension);
  const scanned = framework && discoveryFolder(project, framework);
  const place = testPlacer(
    project,
    { siblings: siblingFiles },
    {
      ...scope,
      finds: (path) =>
        scope.finds(path) &&
        !(scanned && (path.startsWith(scanned) || !path.includes("/"))),
    },
    extension,
  );
  const usual = tool.ownFiles.has(toolFile) ? place(toolFile) : undefined;
  const isGeneric =
    usual !== undefined &&
    tool.isOwnFolder(posix.dirname(toolFile)) &&
    posix.dirname(usual) !== posix.dirname(toolFile);
  const file = usual === undefined || isGeneric ? place(named) : usual;
  if (file === undefined)
    return none(`the test runner's patterns take no ${extension} file for it`);
  if (project.draft.exists(file)) return none(`${file} is there already`);
  if (
    isTypeScript(file) &&
    style.importExtension === ".js" &&
    !scope.resolvesJs &&
    !mapJsImports(project, scope, style)
  )
    return none(
      `jest cannot resolve ".js" imports. Add ${JS_MAPPING} to its moduleNameMapper`,
    );
  const others = project.files.tests
    .slice(0, 20)
    .map((path) => project.draft.text(path));
  const isFlat =
    others.some((text) => /^test\(/m.test(text)) &&
    !others.some((text) => /\bdescribe\(/.test(text));
  project.draft.write(
    file,
    await renderRepoTest(
      name,
      reach,
      { file, toolFile, runner, isFlat },
      style,
    ),
  );
  return runner.id === "vitest" && !project.packages.has("vitest")
    ? ["The test needs vitest, which the project lacks."]
    : [];
}
