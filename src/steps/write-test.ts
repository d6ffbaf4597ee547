import { posix } from "node:path";
import { specifiersOf } from "../project/habits.js";
import { testPlacer } from "../project/test-path.js";
import {
  detectRunner,
  type Runner,
  VITEST_RUNNER,
} from "../project/test-runner.js";
import { readTestScope } from "../project/test-scope.js";
import { styleAt } from "../registry/insert-entries.js";
import { insertInList } from "../registry/insert-list.js";
import { applyEdits } from "../registry/splice.js";
import { renderTest } from "../render/test.js";
import type { ToolSpec } from "../spec/tool-spec.js";
import type { Setting } from "./setting.js";
import { type WrittenTool, writeOwn } from "./write-tool.js";

const JS_MAPPING = String.raw`"^(\\.{1,2}/.*)\\.js$": "$1"`;

export interface Testing {
  runner: Runner;
  pathFor(toolFile: string): string | undefined;
}

/** How this project's tests are written; nothing, with the reason said, if they cannot be. */
export function readTesting({
  project,
  options,
  layout,
  style,
  warnings,
}: Setting): Testing | undefined {
  if (options.test === false) return undefined;
  const isFresh = project.files.production.length === 0;
  const runner =
    detectRunner(project) ??
    (isFresh || options.test ? VITEST_RUNNER : undefined);
  if (!runner) {
    warnings.push(
      "No test was written: the project has no unit-test runner. Pass --test for a vitest one.",
    );
    return undefined;
  }
  const { packages, draft } = project;
  if (
    runner.id === "vitest" &&
    !packages.has("vitest") &&
    draft.exists("package.json")
  )
    warnings.push(
      "Once vitest is installed, run the test with: npx vitest run",
    );
  const scope = readTestScope(project, runner.id);
  if (style.importExtension === ".js" && !scope.resolvesJs) {
    // Without the mapping, every test that loads the registry would break too.
    if (scope.mapper) {
      const { format } = styleAt(scope.mapper, style);
      const code = format.singleQuote
        ? JS_MAPPING.replaceAll('"', "'")
        : JS_MAPPING;
      applyEdits(project, [
        insertInList(scope.mapper, [{ code, sortKey: "~" }], format),
      ]);
    } else if (!options.test) {
      warnings.push(
        `No test was written: jest cannot resolve the tool's ".js" imports, in any test. Add ${JS_MAPPING} to its moduleNameMapper, then run this again.`,
      );
      return undefined;
    }
  }
  return { runner, pathFor: testPlacer(project, layout, scope) };
}

/** Drafts a tool's test, where the runner will find it. */
export async function writeTest(
  setting: Setting,
  { runner, pathFor }: Testing,
  spec: ToolSpec,
  tool: WrittenTool,
): Promise<void> {
  const { project, options, style, warnings } = setting;
  const existing = testsOf(setting, tool.file)[0];
  if (tool.isRepeat && existing !== undefined) return;
  const found = (options.force ? existing : undefined) ?? pathFor(tool.file);
  const file = found ?? tool.file.replace(/\.ts$/, ".test.ts");
  if (found === undefined) {
    warnings.push(
      `The test runner's include patterns miss ${file}. Add it there, or set testsDir in agent-tools.json.`,
    );
  }
  if (tool.isRepeat && project.draft.exists(file)) return;
  writeOwn(
    setting,
    file,
    await renderTest(spec, { file, toolFile: tool.file, runner }, style),
  );
}

/** The tests that are named after a tool's file and import it. */
function testsOf({ project }: Setting, toolFile: string): string[] {
  const stem = posix.basename(toolFile, ".ts");
  return project.files.tests.filter(
    (test) =>
      posix.basename(test).startsWith(`${stem}.`) &&
      specifiersOf(project.sources.get(test)).some(
        (each) => project.sources.resolve(test, each) === toolFile,
      ),
  );
}
