import type { Project } from "../../project/project.js";
import { mostCommon } from "../../util/collections.js";
import type { TestRunner } from "../style/style.js";

export interface Runner {
  id: TestRunner;
  /** The module that `describe` comes from, unless it is a global. */
  module: string | undefined;
}

const SIGNS: { id: TestRunner; module: string; script: RegExp }[] = [
  { id: "vitest", module: "vitest", script: /\bvitest\b/ },
  { id: "jest", module: "@jest/globals", script: /\bjest\b/ },
  { id: "bun", module: "bun:test", script: /\bbun test\b/ },
  { id: "node", module: "node:test", script: /\b(node|tsx)\b[^&|]* --test\b/ },
];

export const VITEST_RUNNER: Runner = { id: "vitest", module: "vitest" };

/** The unit-test runner, by what tests import, then scripts, then packages. */
export function detectRunner(project: Project): Runner | undefined {
  const { files, draft, packages } = project;
  const imported = mostCommon(
    files.tests.slice(0, 50).flatMap((path) => {
      const text = draft.text(path);
      return SIGNS.filter(({ module }) =>
        new RegExp(`(from\\s+|require\\()["']${module}["']`).test(text),
      );
    }),
  );
  if (imported) return { id: imported.id, module: imported.module };

  const sign =
    SIGNS.find(({ script }) =>
      testScripts(packages.scripts()).some((line) => script.test(line)),
    ) ??
    SIGNS.find(
      ({ id }) =>
        (id === "vitest" || id === "jest") &&
        packages.declared(id) !== undefined,
    ) ??
    // It may be installed only for another package of the workspace.
    SIGNS.find(
      ({ id }) => id === "vitest" && packages.has(id) && !detectMocha(project),
    );
  if (!sign) return undefined;
  const usesGlobals =
    sign.id === "jest" &&
    (packages.has("@types/jest") ||
      (files.production.length === 0 && files.tests.length > 0));
  return { id: sign.id, module: usesGlobals ? undefined : sign.module };
}

/** Only a tool in the repo's form gets a test for it. */
export function detectMocha({ packages }: Project): Runner | undefined {
  return testScripts(packages.scripts()).some((line) =>
    /\bmocha\b/.test(line),
  ) || packages.declared("mocha") !== undefined
    ? { id: "mocha", module: undefined }
    : undefined;
}

/** The scripts that run tests, `test` first. */
export function testScripts(scripts: Record<string, string>): string[] {
  return Object.entries(scripts)
    .filter(([name]) => /^test\b/.test(name))
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([, line]) => line);
}

function rank(script: string): number {
  if (script === "test") return 0;
  return script.includes("unit") ? 1 : 2;
}
