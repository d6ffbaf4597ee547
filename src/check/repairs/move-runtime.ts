import { posix } from "node:path";
import { ATTRIBUTES, copyRuntime } from "../../forms/guarded/copy-runtime.js";
import {
  fingerprintOf,
  readImportStamp,
} from "../../forms/guarded/import-stamp.js";
import { ownedFilesOf } from "../../forms/guarded/revisions.js";
import { allRuntimeModules, outputName } from "../../forms/guarded/runtime.js";
import type { RuntimeKind } from "../../model/choices.js";
import {
  CONFIG_FILE,
  CONFIG_VERSION,
  setConfig,
} from "../../project/config.js";
import { RULESET } from "../../project/config-keys.js";
import type { Project } from "../../project/project.js";
import {
  devOnlyNotes,
  packageSpecifier,
  RUNTIME_PACKAGE,
} from "../../project/runtime-package.js";
import { readStamp } from "../../project/stamp.js";
import { repointImports } from "../../typescript/edit/repoint.js";
import { stemsOf, typeScriptFiles } from "../../typescript/modules/resolve.js";
import { sourcesOf } from "../../typescript/modules/sources.js";
import { keepFormatted } from "../../typescript/style/keep-formatted.js";
import { readLayout } from "../../typescript/style/layout.js";
import { readStyle } from "../../typescript/style/read-style.js";
import { specifier } from "../../typescript/style/specifier.js";
import type { Style } from "../../typescript/style/style.js";
import { refused } from "../../util/errors.js";
import { PROJECT_RULES } from "../project/rules.js";
import {
  changedRuntime,
  findRuntime,
  runtimeModuleFor,
} from "../project/runtime.js";
import type { Repaired, RepairOptions } from "../repair.js";

/** Leaves the project with only this kind of runtime: its imports, its files and its config. */
export async function moveRuntime(
  project: Project,
  to: RuntimeKind,
  { force }: RepairOptions,
): Promise<Repaired> {
  const { draft } = project;
  const layout = readLayout(project, undefined, undefined, "copy");
  const style = await readStyle(project, layout, undefined);
  const isPackage = to === "package";
  if (isPackage) toPackage(project, layout.runtimeDir, force);
  else await toCopy(project, layout.runtimeDir, style);
  await keepFormatted(draft, style);
  restampImported(project);
  if (!draft.exists(CONFIG_FILE))
    draft.write(
      CONFIG_FILE,
      `${JSON.stringify({ version: CONFIG_VERSION, ruleset: RULESET }, null, 2)}\n`,
    );
  setConfig(draft, ["runtime"], isPackage ? to : undefined);
  setConfig(draft, ["runtimeDir"], isPackage ? undefined : layout.runtimeDir);
  return { notes: isPackage ? devOnlyNotes(project) : [] };
}

function importFor(runtimeModule: string): string {
  return packageSpecifier(`${RUNTIME_PACKAGE}/${runtimeModule}`);
}

function codeOf({ files }: Project): string[] {
  return files.withRole("source", "aside", "test", "test-support");
}

function toPackage(project: Project, folder: string, force: boolean): void {
  const { draft } = project;
  const runtime = findRuntime(project);
  const own = [
    ...ownedFilesOf(project).filter((path) => runtime.files.includes(path)),
    ...changedRuntime(project, runtime, true)
      .filter(({ rule }) => rule === PROJECT_RULES.runtimeEdited.id)
      .map(({ file }) => file),
  ];
  if (own.length > 0 && !force)
    throw refused(
      "runtime_edited",
      `The package does not have your changes to ${own.join(", ")}.`,
      "Move them into a middleware or a tool, or keep the copy with --runtime copy. --force deletes them.",
    );

  // By path, so that the imports of a copy that was deleted by hand are found too.
  const names = allRuntimeModules().map(outputName);
  const paths = new Set([
    ...runtime.files,
    ...names.map((name) => posix.join(folder, name)),
  ]);
  const modules = new Map(
    [...paths].map((path) => [
      path,
      allRuntimeModules().find(
        (each) => each === readStamp(draft.text(path))?.runtimeModule,
      ) ?? runtimeModuleFor(project, path),
    ]),
  );
  const { tsconfig } = sourcesOf(project);
  for (const path of codeOf(project).filter((each) => !paths.has(each)))
    repointImports(project, path, (given) => {
      const runtimeModule = stemsOf(project, tsconfig, path, given)
        .flatMap(typeScriptFiles)
        .map((each) => modules.get(posix.normalize(each)))
        .find(Boolean);
      return runtimeModule && importFor(runtimeModule);
    });
  for (const path of runtime.files) draft.write(path, undefined);
  const attributes = posix.join(folder, ATTRIBUTES.name);
  if (draft.text(attributes).trim() === ATTRIBUTES.text.trim())
    draft.write(attributes, undefined);
  setConfig(draft, ["ownedFiles"], undefined);
}

async function toCopy(
  project: Project,
  folder: string,
  style: Style,
): Promise<void> {
  const modules = new Map(
    allRuntimeModules().map((each) => [importFor(each), each]),
  );
  const used = new Set(["index.ts"]);
  for (const path of codeOf(project))
    repointImports(project, path, (given) => {
      const runtimeModule = modules.get(given);
      if (runtimeModule === undefined) return undefined;
      const name = outputName(runtimeModule);
      const copied = readStamp(project.draft.text(posix.join(folder, name)));
      const rival = [...used, copied?.runtimeModule ?? runtimeModule].find(
        (each) => each !== runtimeModule && outputName(each) === name,
      );
      if (rival)
        throw refused(
          "runtime_mixed",
          `${path} imports ${given}, and other code uses ${rival}. A copy holds only one ${name}.`,
          "Keep the package with --runtime package, or use one version of the SDK.",
        );
      used.add(runtimeModule);
      return specifier(path, posix.join(folder, name), style);
    });
  await copyRuntime({ project, style }, folder, [...used]);
}

/** An imported tool's fingerprint covers its imports, and a move is no edit by hand. */
function restampImported({ draft }: Project): void {
  for (const { path, before = "", after } of draft.changes()) {
    const print = readImportStamp(before)?.fingerprint;
    if (after && print && print === fingerprintOf(before))
      draft.write(path, after.replace(print, fingerprintOf(after)));
  }
}
