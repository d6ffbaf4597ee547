import { posix } from "node:path";
import { FRAMEWORKS, packageOf } from "../frameworks/index.js";
import { CONFIG_FILE } from "../project/config.js";
import { assertKnownRevision, readStamp } from "../project/stamp.js";
import { partFingerprint } from "../render/part-fingerprint.js";
import { allParts, isVerbatim, landedName } from "../render/runtime.js";
import { PROJECT_RULES, RUN_SYNC } from "../rules/project.js";
import { report } from "../rules/rule.js";
import { fingerprint } from "../syntax/fingerprint.js";
import { assertParses } from "../syntax/parse.js";
import { quote } from "../text.js";
import { type BrokenLink, statementsOf } from "./broken-links.js";
import { placeOf } from "./place.js";
import type { Fault, Survey } from "./survey.js";

export interface RuntimeRepair {
  path: string;
  state: "missing" | "edited" | "outdated";
  /** The file in `references/`; none if this release has dropped it. */
  part: string | undefined;
}

export interface Runtime {
  /** Where it is, or should be. */
  folder: string | undefined;
  files: string[];
}

export function findRuntime(found: Survey): Runtime {
  const { project, modules } = found;
  const stamped = modules.shipped.filter((path) =>
    readStamp(modules.text(path)),
  );
  // A runtime that was moved, imports and all, is where its stamps are.
  const folders = stamped.map(posix.dirname);
  const { runtimeDir } = project.config;
  const folder =
    folders.find((each) => each === runtimeDir) ?? folders[0] ?? runtimeDir;
  const unstamped = modules.shipped.filter(
    (path) => posix.dirname(path) === folder && partFor(found, path),
  );
  return { folder, files: [...new Set([...stamped, ...unstamped])] };
}

/** The part that lands under a file's name. Of several, the project's packages choose. */
function partFor(
  { project, modules }: Survey,
  path: string,
): string | undefined {
  const parts = allParts().filter(
    (part) => landedName(part) === posix.basename(path),
  );
  if (parts.length < 2) return parts[0];
  const imported = modules.shipped.flatMap((each) => modules.links(each));
  return Object.values(FRAMEWORKS)
    .map((framework) => {
      const link = imported.find(({ specifier }) =>
        framework.packages.some(({ name }) => specifier.startsWith(name)),
      );
      return packageOf(framework, project.packages, link?.specifier)?.adapter;
    })
    .find((adapter) => parts.some((part) => part === adapter));
}

/** The copies that differ from this release's. With `force`, one need not parse. */
export function changedRuntime(
  found: Survey,
  { files }: Runtime,
  force: boolean,
): Fault<RuntimeRepair>[] {
  const { config, sources } = found.project;
  const owned = (config.ownedFiles ?? []).map((path) =>
    posix.normalize(path.replaceAll("\\", "/")),
  );
  return files.flatMap((file): Fault<RuntimeRepair>[] => {
    if (owned.includes(file)) return [];
    const stamp = readStamp(found.modules.text(file));
    assertKnownRevision(file, stamp);
    const part =
      allParts().find((each) => each === stamp?.part) ?? partFor(found, file);
    if (part && isVerbatim(part, found.modules.text(file))) return [];
    if (!force) assertParses(sources.get(file));
    const actual = fingerprint(sources.get(file));
    if (part !== undefined && actual === partFingerprint(part)) return [];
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
    return [{ finding, repair: { path: file, state, part } }];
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

export function missingRuntime(
  found: Survey,
  runtime: Runtime,
  links: readonly BrokenLink[],
): Fault<RuntimeRepair>[] {
  const { folder } = runtime;
  if (folder === undefined) return [];
  const isAbsent = (path: string | undefined): path is string =>
    path !== undefined && !found.project.draft.exists(path);
  const wanted = links.map((link) => runtimeFileOf(runtime, link));
  const absent = [...new Set([`${folder}/index.ts`, ...wanted])].filter(
    isAbsent,
  );
  const misdirected = links.filter(
    (_link, index) => wanted[index] !== undefined && !isAbsent(wanted[index]),
  );
  return [
    ...absent.map((file): Fault<RuntimeRepair> => {
      const part = partFor(found, file);
      return {
        finding: report(PROJECT_RULES.runtimeMissing, {
          file,
          line: 1,
          message: "This file of the runtime is missing.",
          fix: part
            ? `${RUN_SYNC}.`
            : "Restore it from git: this release has no such file.",
        }),
        repair: part ? { path: file, state: "missing", part } : undefined,
      };
    }),
    ...statementsOf(found, misdirected).map(([link, statement]) => ({
      finding: report(PROJECT_RULES.runtimeMissing, {
        ...placeOf(statement),
        message: `There is no runtime at ${quote(link.specifier)}.`,
        fix: `Point the import at ${runtimeFileOf(runtime, link)}.`,
      }),
    })),
  ];
}
