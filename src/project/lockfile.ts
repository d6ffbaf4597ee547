import { join, posix } from "node:path";
import type { Draft } from "../files/draft.js";
import { foldersUp } from "../files/folders.js";
import { toProjectPath } from "../files/paths.js";
import { orNothing } from "../util/errors.js";
import { isRecord, parseJsonObject } from "../util/json.js";
import { loadLibrary } from "../util/load-library.js";

/** What an install will put in a package's manifest, as far as a lockfile says. */
interface Locked {
  version: unknown;
  peerDependencies: unknown;
}

interface Query {
  name: string;
  /** The range that the project asks for, if it does. */
  range: string | undefined;
  /** The project's folder and those above it, as from the lockfile, whose own is "". */
  folders: string[];
}

interface Format {
  file: string;
  manager: string;
  parser(): (text: string, path: string) => unknown;
  find(lock: unknown, query: Query): Locked | undefined;
}

const FORMATS: Format[] = [
  {
    file: "bun.lock",
    manager: "bun",
    parser: () => parseJsonObject,
    find: inBun,
  },
  {
    file: "pnpm-lock.yaml",
    manager: "pnpm",
    parser() {
      const { loadAll } = loadLibrary("js-yaml");
      // A first document may lock pnpm itself.
      return (text) => loadAll(text).at(-1);
    },
    find: inPnpm,
  },
  {
    file: "yarn.lock",
    manager: "yarn",
    parser: () => loadLibrary("@yarnpkg/parsers").parseSyml,
    find: inYarn,
  },
  ...["npm-shrinkwrap.json", "package-lock.json"].map((file) => ({
    file,
    manager: "npm",
    parser: () => parseJsonObject,
    find: inNpm,
  })),
];

export type Lockfile = (
  name: string,
  range: string | undefined,
) => Locked | undefined;

/** Reads the nearest lockfile. Of several there, `packageManager` chooses. */
export function readLockfile(
  draft: Draft,
  packageManager = "",
): Lockfile | undefined {
  const isNamed = ({ manager }: Format): number =>
    Number(packageManager.startsWith(`${manager}@`));
  const all = foldersUp(draft.root);
  for (const [depth, top] of all.entries()) {
    for (const format of FORMATS.toSorted((a, b) => isNamed(b) - isNamed(a))) {
      const path = toProjectPath(draft.root, join(top, format.file));
      const text = draft.read(path);
      if (text === undefined) continue;
      const lock = parsed(format, text, path);
      const folders = [
        ...all.slice(0, depth).map((folder) => toProjectPath(top, folder)),
        "",
      ];
      return (name, range) => format.find(lock, { name, range, folders });
    }
  }
  return undefined;
}

// Every package of a workspace asks for the same one.
let last: { text: string; lock: unknown } | undefined;

function parsed(format: Format, text: string, path: string): unknown {
  if (last?.text !== text) {
    const parse = format.parser();
    // One in mid-merge tells nothing, and Yarn's parser has no error class to say so.
    // The ranges then decide, and `add` notes any doubt.
    last = { text, lock: orNothing(() => parse(text, path), Error) };
  }
  return last.lock;
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (inner, key) => (isRecord(inner) ? inner[key] : undefined),
    value,
  );
}

function lockedBy(entry: unknown, version = at(entry, "version")): Locked {
  return { version, peerDependencies: at(entry, "peerDependencies") };
}

function inNpm(lock: unknown, { name, folders }: Query): Locked {
  const entry = folders
    .map((each) => at(lock, "packages", posix.join(each, "node_modules", name)))
    .find(Boolean);
  // Its first format has no `packages`.
  return lockedBy(entry ?? at(lock, "dependencies", name));
}

function inPnpm(lock: unknown, { name, folders }: Query): Locked | undefined {
  // Before format 9, a lone project is the top level itself.
  const importers = at(lock, "importers") ?? { ".": lock };
  const entry = folders
    .flatMap((folder) =>
      ["dependencies", "devDependencies", "optionalDependencies"].map(
        (section) => at(importers, folder || ".", section, name),
      ),
    )
    .find(Boolean);
  const reference = at(entry, "version") ?? entry;
  if (typeof reference !== "string") return undefined;
  // The versions of its peers follow its own.
  const version = reference.replace(/[(_].*/, "");
  return lockedBy(at(lock, "packages", `${name}@${version}`), version);
}

function inYarn(lock: unknown, { name, range }: Query): Locked | undefined {
  const own = Object.entries(isRecord(lock) ? lock : {})
    .filter(([key]) => key.startsWith(`${name}@`))
    .map(([key, entry]) => ({ asked: key.split(/, */), ...lockedBy(entry) }));
  const wanted = [`${name}@${range}`, `${name}@npm:${range}`];
  // It does not record which of several versions is hoisted.
  const isSole = new Set(own.map(({ version }) => version)).size === 1;
  return (
    own.find(({ asked }) => asked.some((each) => wanted.includes(each))) ??
    (isSole ? own[0] : undefined)
  );
}

function inBun(lock: unknown, { name, folders }: Query): Locked | undefined {
  const entry = folders
    .map((folder) =>
      folder
        ? `${String(at(lock, "workspaces", folder, "name"))}/${name}`
        : name,
    )
    .map((key) => at(lock, "packages", key))
    .find(Boolean);
  if (!Array.isArray(entry)) return undefined;
  return lockedBy(entry[2], String(entry[0]).split("@").at(-1));
}
