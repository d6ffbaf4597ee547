import { posix } from "node:path";
import { ownedFilesOf } from "../../forms/guarded/revisions.js";
import { runtimeFingerprint } from "../../forms/guarded/runtime-fingerprint.js";
import {
  allRuntimeModules,
  isVerbatim,
  outputName,
} from "../../forms/guarded/runtime.js";
import { FRAMEWORKS } from "../../frameworks/index.js";
import type { Inventory } from "../../inventory/inventory.js";
import { RUN_SYNC } from "../../model/finding.js";
import { CONFIG_FILE } from "../../project/config.js";
import { packageOf } from "../../project/frameworks.js";
import type { Project } from "../../project/project.js";
import {
  packageFault,
  packageImporter,
  packageRequirement,
  runtimeOf,
} from "../../project/runtime-package.js";
import { assertKnownRevision, readStamp } from "../../project/stamp.js";
import {
  type BrokenLink,
  brokenLinks,
  spansOfLinks,
} from "../../typescript/modules/broken-links.js";
import { graphOf } from "../../typescript/modules/graph.js";
import {
  fingerprintOfFile,
  sourcesOf,
} from "../../typescript/modules/sources.js";
import { quote } from "../../util/text.js";
import {
  onDemand,
  type RepairableFinding,
  type RepairOptions,
  repairWith,
} from "../repair.js";
import { report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

const repairRuntime = onDemand(
  async () => (await import("../repairs/runtime.js")).repairRuntime,
);

export interface Runtime {
  /** Where it is, or should be. */
  folder: string | undefined;
  files: string[];
}

export function findRuntime(project: Project): Runtime {
  const stamped = project.files.production.filter((path) =>
    readStamp(project.draft.text(path)),
  );
  // A runtime that was moved, imports and all, is where its stamps are.
  const folders = stamped.map(posix.dirname);
  const { runtimeDir } = project.config;
  const folder =
    folders.find((each) => each === runtimeDir) ?? folders[0] ?? runtimeDir;
  const unstamped = project.files.production.filter(
    (path) => posix.dirname(path) === folder && runtimeModuleFor(project, path),
  );
  return { folder, files: [...new Set([...stamped, ...unstamped])] };
}

/** The module that lands under a file's name. Of several, the project's packages choose. */
export function runtimeModuleFor(
  project: Project,
  path: string,
): string | undefined {
  const runtimeModules = allRuntimeModules().filter(
    (runtimeModule) => outputName(runtimeModule) === posix.basename(path),
  );
  if (runtimeModules.length < 2) return runtimeModules[0];
  const imported = project.files.production.flatMap((each) =>
    graphOf(project).links(each),
  );
  return Object.values(FRAMEWORKS)
    .map((framework) => {
      const link = imported.find(({ specifier }) =>
        framework.packages.some(({ name }) => specifier.startsWith(name)),
      );
      return packageOf(framework, project.packages, link?.specifier)?.adapter;
    })
    .find((adapter) =>
      runtimeModules.some((runtimeModule) => runtimeModule === adapter),
    );
}

export async function checkRuntime(
  { project }: Inventory,
  { force }: RepairOptions,
): Promise<RepairableFinding[]> {
  const runtime = findRuntime(project);
  if (runtimeOf(project) === "package")
    return [
      ...mixed(
        runtime.files[0],
        "This is a copy of the runtime, and the project uses the package.",
      ),
      ...(await checkPackage(project)),
    ];
  return [
    ...mixed(
      packageImporter(project),
      "It imports the runtime's package, and the project uses a copy.",
    ),
    ...changedRuntime(project, runtime, force),
    ...missingRuntime(project, runtime, brokenLinks(project)),
  ];
}

function mixed(file: string | undefined, message: string): RepairableFinding[] {
  return file === undefined
    ? []
    : [
        report(PROJECT_RULES.runtimeMixed, {
          file,
          line: 1,
          message,
          fix: `${RUN_SYNC}.`,
        }),
      ];
}

async function checkPackage(project: Project): Promise<RepairableFinding[]> {
  const fault = packageFault(project);
  if (!fault) return [];
  const need = packageRequirement();
  const { installLine } = await import("../../project/upgrades.js");
  const [rule, problem] =
    fault === "missing"
      ? [PROJECT_RULES.runtimeMissing, "is not a dependency"]
      : [PROJECT_RULES.runtimeOutdated, `is older than ${need.least}`];
  return [
    report(rule, {
      file: "package.json",
      line: 1,
      message: `The runtime comes from ${need.name}, which ${problem}.`,
      fix: `Run: ${await installLine(project, [need])}`,
    }),
  ];
}

/** The copies that differ from this release's. With `force`, one need not parse. */
export function changedRuntime(
  project: Project,
  { files }: Runtime,
  force: boolean,
): RepairableFinding[] {
  const owned = ownedFilesOf(project);
  return files.flatMap((file): RepairableFinding[] => {
    if (owned.includes(file)) return [];
    const stamp = readStamp(project.draft.text(file));
    assertKnownRevision(file, stamp);
    const runtimeModule =
      allRuntimeModules().find((each) => each === stamp?.runtimeModule) ??
      runtimeModuleFor(project, file);
    if (runtimeModule && isVerbatim(runtimeModule, project.draft.text(file)))
      return [];
    if (!force) sourcesOf(project).getValid(file);
    const actual = fingerprintOfFile(project, file);
    if (
      runtimeModule !== undefined &&
      actual === runtimeFingerprint(runtimeModule)
    )
      return [];
    const state = actual === stamp?.fingerprint ? "outdated" : "edited";
    const finding =
      state === "outdated"
        ? report(PROJECT_RULES.runtimeOutdated, {
            file,
            line: 1,
            message: "It is older than this release's runtime.",
            fix: `${RUN_SYNC}.`,
          })
        : report(PROJECT_RULES.runtimeEdited, {
            file,
            line: 1,
            message: "This copy of the runtime was edited.",
            fix: `Run \`create-agent-tool sync --force\` to restore it, or keep the edit: add ${quote(file)} to "ownedFiles" in ${CONFIG_FILE}.`,
          });
    return [
      {
        ...finding,
        repair: repairWith(repairRuntime, { path: file, state, runtimeModule }),
      },
    ];
  });
}

/** The runtime file that a link means, wherever it wrongly looks for it. */
export function runtimeFileOf(
  { folder }: Runtime,
  { stem }: BrokenLink,
): string | undefined {
  if (folder === undefined) return undefined;
  const [parent, name] = stem.replace(/^#/, "").split("/").slice(-2);
  const home = posix.basename(folder);
  if ((name ?? parent) === home) return `${folder}/index.ts`;
  return parent === home ? `${folder}/${name}.ts` : undefined;
}

function missingRuntime(
  project: Project,
  runtime: Runtime,
  links: readonly BrokenLink[],
): RepairableFinding[] {
  const { folder } = runtime;
  if (folder === undefined) return [];
  const isAbsent = (path: string | undefined): path is string =>
    path !== undefined && !project.draft.exists(path);
  const wanted = links.map((link) => runtimeFileOf(runtime, link));
  const absent = [...new Set([`${folder}/index.ts`, ...wanted])].filter(
    isAbsent,
  );
  const misdirected = links.filter(
    (_link, index) => wanted[index] !== undefined && !isAbsent(wanted[index]),
  );
  return [
    ...absent.map((file): RepairableFinding => {
      const runtimeModule = runtimeModuleFor(project, file);
      return report(PROJECT_RULES.runtimeMissing, {
        file,
        line: 1,
        message: "This file of the runtime is missing.",
        fix: runtimeModule
          ? `${RUN_SYNC}.`
          : "Restore it from git: this release has no such file.",
        repair: runtimeModule
          ? repairWith(repairRuntime, {
              path: file,
              state: "missing",
              runtimeModule,
            })
          : undefined,
      });
    }),
    ...spansOfLinks(project, misdirected).map(([link, at]) =>
      report(PROJECT_RULES.runtimeMissing, {
        ...at,
        message: `There is no runtime at ${quote(link.specifier)}.`,
        fix: `Point the import at ${runtimeFileOf(runtime, link)}.`,
      }),
    ),
  ];
}
