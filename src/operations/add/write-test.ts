import { renderTest } from "../../forms/guarded/test.js";
import { testsNamedAfter } from "../../inventory/tests.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { localCommand } from "../../project/bin-commands.js";
import { CONFIG_FILE } from "../../project/config.js";
import {
  JS_MAPPING,
  mapJsImports,
} from "../../typescript/testing/jest-mapper.js";
import { testPlacer } from "../../typescript/testing/test-path.js";
import {
  detectMocha,
  detectRunner,
  type Runner,
  VITEST_RUNNER,
} from "../../typescript/testing/test-runner.js";
import { readTestScope } from "../../typescript/testing/test-scope.js";
import type { AddContext } from "./add-context.js";
import { writeOwn, type WrittenTool } from "./write-tool.js";

export interface Testing {
  runner: Runner;
  pathFor(toolFile: string): string | undefined;
}

/** How this project's tests are written; nothing, with the reason as a note, if they cannot be. */
export async function readTesting({
  project,
  options,
  layout,
  style,
  isEmpty,
}: AddContext): Promise<{ testing?: Testing; notes: string[] }> {
  if (options.test === false) return { notes: [] };
  const runner =
    detectRunner(project) ??
    (isEmpty || options.test ? VITEST_RUNNER : undefined);
  if (!runner)
    return {
      notes: [
        `No test was written: ${detectMocha(project) ? "a guarded tool gets none for mocha" : "the project has no unit-test runner"}. Pass --test for a vitest one.`,
      ],
    };

  const scope = readTestScope(project, runner.id);
  // Without the mapping, every test that loads the registry would break too.
  const resolves =
    style.importExtension !== ".js" ||
    scope.resolvesJs ||
    mapJsImports(project, scope, style);
  if (!resolves && !options.test) {
    const note = `No test was written: jest cannot resolve the tool's ".js" imports, in any test. Add ${JS_MAPPING} to its moduleNameMapper, then run this again.`;
    return { notes: [note] };
  }
  const lacksRunner =
    runner.id === "vitest" &&
    !project.packages.has("vitest") &&
    project.draft.exists("package.json");
  return {
    testing: { runner, pathFor: testPlacer(project, layout, scope) },
    notes: lacksRunner
      ? [
          `Once vitest is installed, run the test with: ${await localCommand(project.root, "vitest")} run`,
        ]
      : [],
  };
}

/** Drafts a tool's test, where the runner will find it. Returns notes. */
export async function writeTest(
  addContext: AddContext,
  { runner, pathFor }: Testing,
  spec: ToolSpec,
  tool: WrittenTool,
): Promise<string[]> {
  const { project, options, style } = addContext;
  const [existing] = testsNamedAfter(project, tool.file);
  if (tool.isRepeat && existing !== undefined) return [];

  const found = (options.force ? existing : undefined) ?? pathFor(tool.file);
  const file = found ?? tool.file.replace(/\.ts$/, ".test.ts");
  if (!tool.isRepeat || !project.draft.exists(file))
    writeOwn(
      addContext,
      file,
      await renderTest(
        spec,
        {
          file,
          toolFile: tool.file,
          runner,
          sample: await sampleFor(spec),
          takesContext: Boolean(options.context?.length),
        },
        style,
      ),
    );
  return found === undefined
    ? [
        `The test runner's include patterns miss ${file}. Add it there, or set testsDir in ${CONFIG_FILE}.`,
      ]
    : [];
}

/** An input for a destructive tool's test: its first example, or else one made from its schema. */
export async function sampleFor({
  isDestructive,
  examples,
  inputSchema,
}: ToolSpec): Promise<object | undefined> {
  if (!isDestructive) return undefined;
  if (examples[0]) return examples[0].input;
  const { requiredSample } =
    await import("../../importers/json-schema/sample.js");
  return requiredSample(inputSchema);
}
