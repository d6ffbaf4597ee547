import { dirname, join, relative } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import minVersion from "semver/ranges/min-version.js";
import validRange from "semver/ranges/valid.js";
import type { Draft } from "../files/draft.js";
import { foldersUp } from "../files/folders.js";
import { readIfPresent } from "../files/read.js";
import { once, remembered } from "../util/collections.js";
import { isRecord, parseJsonObject } from "../util/json.js";
import { readLockfile } from "./lockfile.js";

const SECTIONS = [
  "peerDependencies",
  "optionalDependencies",
  "devDependencies",
  "dependencies",
];

/** What `package.json` declares, and what is really installed or locked. */
export class Packages {
  readonly #draft: Draft;
  readonly #installed = new Map<string, Record<string, unknown>>();
  readonly #locked = new Map<string, Record<string, unknown>>();
  readonly #lockfile = once(() =>
    readLockfile(
      this.#draft,
      this.#manifests
        .map((each) => stringsOf(each).packageManager)
        .find(Boolean),
    ),
  );
  /** The project's own manifest, then those of the workspace around it. */
  readonly #manifests: Record<string, unknown>[];

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#manifests = foldersUp(draft.root).map((folder) => {
      const path = relative(draft.root, join(folder, "package.json"));
      return parseJsonObject(draft.read(path) ?? "{}", path);
    });
  }

  get manifest(): Record<string, unknown> {
    return this.#manifests[0] ?? {};
  }

  /** Whether a package around this one may have others that import its files by path. */
  get isOpenToSiblings(): boolean {
    return (
      this.manifest.exports === undefined &&
      this.#manifests.slice(1).some((each) => Object.keys(each).length > 0)
    );
  }

  hasField(name: string): boolean {
    return this.#manifests.some((manifest) => name in manifest);
  }

  scripts(): Record<string, string> {
    return stringsOf(this.manifest.scripts);
  }

  /** The range that the project, or else its workspace, asks for. */
  declared(name: string): string | undefined {
    return this.#manifests
      .flatMap((manifest) =>
        SECTIONS.map((section) => stringsOf(manifest[section])[name]),
      )
      .find((range) => range !== undefined);
  }

  /** Whether the project's own manifest lists it, and not just its workspace's. */
  declaresItself(name: string): boolean {
    return SECTIONS.some(
      (section) => name in stringsOf(this.manifest[section]),
    );
  }

  /** Whether shipped code may import it. Under pnpm, what the workspace declares is not a package's own. */
  mayImport(name: string): boolean {
    if (this.declaresItself(name)) return true;
    return (
      this.declared(name) !== undefined &&
      !foldersUp(this.#draft.root).some((folder) =>
        this.#draft.exists(
          relative(this.#draft.root, join(folder, "pnpm-workspace.yaml")),
        ),
      )
    );
  }

  /** All that the project or its workspace asks for. */
  names(): string[] {
    return this.#manifests.flatMap((manifest) =>
      SECTIONS.flatMap((section) => Object.keys(stringsOf(manifest[section]))),
    );
  }

  /** The version that an import from the project would get. */
  installed(name: string): string | undefined {
    return stringsOf(this.#manifestOf(name)).version;
  }

  /** The installed version; before an install, the locked one. */
  resolved(name: string): string | undefined {
    return stringsOf(this.#resolvedManifest(name)).version;
  }

  /** As `resolved`, with a prerelease counted as the release that it leads to. */
  resolvedRelease(name: string): string | undefined {
    return this.resolved(name)?.replace(/-.*/, "");
  }

  /** The peer ranges of an installed or locked package. */
  peersOf(name: string): Record<string, string> {
    return stringsOf(this.#resolvedManifest(name).peerDependencies);
  }

  #resolvedManifest(name: string): Record<string, unknown> {
    return this.installed(name)
      ? this.#manifestOf(name)
      : remembered(this.#locked, name, () => this.#lookUpLocked(name));
  }

  #lookUpLocked(name: string): Record<string, unknown> {
    const range = this.declared(name);
    // An install has already shown what comes along unasked.
    if (
      range === undefined &&
      this.names().some((each) => this.installed(each))
    )
      return {};
    const locked = { ...this.#lockfile()?.(name, range) };
    // An install replaces a version that package.json has moved on from.
    const isCurrent = satisfies(
      stringsOf(locked).version ?? "",
      validRange(range) ?? "*",
      { includePrerelease: true },
    );
    return isCurrent ? locked : {};
  }

  #manifestOf(name: string): Record<string, unknown> {
    const manifest = this.#installed.get(name) ?? this.#lookUp(name);
    this.#installed.set(name, manifest);
    return manifest;
  }

  #lookUp(name: string): Record<string, unknown> {
    for (let folder = this.#draft.root; ; folder = dirname(folder)) {
      const file = join(folder, "node_modules", name, "package.json");
      const text = readIfPresent(file, file);
      if (text !== undefined) return parseJsonObject(text, file);
      if (dirname(folder) === folder) return {};
    }
  }

  has(name: string): boolean {
    return (this.declared(name) ?? this.resolved(name)) !== undefined;
  }

  /** The installed version, else the locked one, else the least that the range allows. */
  version(name: string): string | undefined {
    const resolved = this.resolvedRelease(name);
    if (resolved) return resolved;
    const range = validRange(this.declared(name) ?? "*");
    return range && range !== "*"
      ? minVersion(range)?.version.replace(/-.*/, "")
      : undefined;
  }
}

function stringsOf(value: unknown): Record<string, string> {
  const entries = Object.entries(isRecord(value) ? value : {});
  return Object.fromEntries(
    entries.filter(
      (entry): entry is [string, string] => typeof entry[1] === "string",
    ),
  );
}
