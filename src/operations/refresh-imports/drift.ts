import {
  copyRuntime,
  upgradeRuntime,
} from "../../forms/guarded/copy-runtime.js";
import {
  fingerprintOf,
  hasOwnComments,
  type ImportedKind,
  readImportStamp,
} from "../../forms/guarded/import-stamp.js";
import {
  renderTest,
  type TestPlace,
  testTemplate,
  testView,
} from "../../forms/guarded/test.js";
import {
  renderTool,
  runtimeModulesOf,
  toolView,
} from "../../forms/guarded/tool.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import type { Style } from "../../typescript/style/style.js";
import {
  detectRunner,
  VITEST_RUNNER,
} from "../../typescript/testing/test-runner.js";
import { fill } from "../../util/template.js";
import type { AddContext } from "../add/add-context.js";

/** The paths of a tool's files that still bear our stamp. */
export type Owned = Partial<Record<ImportedKind, string>>;

/** A file of ours that differs from what would be generated now. */
export interface Drift {
  kind: ImportedKind;
  path: string;
  toolFile: string;
  /** What was changed by hand, and regenerating would lose. */
  edited?: "code" | "comments" | undefined;
  /** A test that an earlier release or another runner wrote, and that still holds. */
  isHarmless?: boolean;
}

/** By tool name. Files are found by their stamps, so they may be moved. */
export function findOwned({ files, draft }: Project): Map<string, Owned> {
  const owned = new Map<string, Owned>();
  for (const path of files.typescript) {
    const stamp = readImportStamp(draft.text(path));
    if (stamp)
      owned.set(stamp.tool, { [stamp.kind]: path, ...owned.get(stamp.tool) });
  }
  return owned;
}

// Fingerprints are blind to style, so the project's own need not be read.
const ANY_STYLE: Style = {
  format: {},
  isEnforced: false,
  importExtension: "",
  zod: "zod",
  header: "",
};

const runners = new WeakMap<Project, TestPlace["runner"]>();

function placeOf(
  project: Project,
  { path, toolFile }: Pick<Drift, "path" | "toolFile">,
): TestPlace {
  const runner = runners.get(project) ?? detectRunner(project) ?? VITEST_RUNNER;
  runners.set(project, runner);
  return { file: path, toolFile, runner };
}

export function driftOf(
  project: Project,
  spec: ToolSpec,
  owned: Owned & { tool: string },
): Drift[] {
  const { runtimeDir = "" } = spec.http ?? {};
  const drifts = (["tool", "test"] as const).flatMap((kind): Drift[] => {
    const path = owned[kind];
    if (path === undefined) return [];
    const place = placeOf(project, { path, toolFile: owned.tool });
    const fresh =
      kind === "tool"
        ? fill("tool.ts", toolView(spec, { file: path, runtimeDir }, ANY_STYLE))
        : fill(testTemplate(place), testView(spec, place, ANY_STYLE));
    const text = project.draft.text(path);
    const actual = fingerprintOf(text);
    if (actual === fingerprintOf(fresh)) return [];
    const drift: Drift = { kind, path, toolFile: owned.tool };
    if (actual !== readImportStamp(text)?.fingerprint) drift.edited = "code";
    else if (hasOwnComments(text, fresh)) drift.edited = "comments";
    return [drift];
  });
  const [first] = drifts;
  if (first?.kind !== "test" || first.edited === "code") return drifts;
  return first.edited ? [] : [{ ...first, isHarmless: true }];
}

export async function regenerate(
  addContext: AddContext,
  spec: ToolSpec,
  drifts: readonly Drift[],
): Promise<void> {
  const { project, style, layout } = addContext;
  if (drifts.length > 0) {
    await upgradeRuntime(addContext, layout.runtimeDir);
    await copyRuntime(addContext, layout.runtimeDir, runtimeModulesOf(spec));
  }
  for (const drift of drifts) {
    const { kind, path } = drift;
    project.draft.write(
      path,
      kind === "tool"
        ? await renderTool(
            spec,
            { file: path, runtimeDir: layout.runtimeDir },
            style,
          )
        : await renderTest(spec, placeOf(project, drift), style),
    );
  }
}
