import { dirname, join, relative } from "node:path";
import minVersion from "semver/ranges/min-version.js";
import validRange from "semver/ranges/valid.js";
import type { Draft } from "../files/draft.js";
import { foldersUp } from "../files/folders.js";
import { readIfPresent } from "../files/read.js";
import { isRecord, parseJsonObject } from "../util/json.js";

const SECTIONS = [
  "peerDependencies",
  "optionalDependencies",
  "devDependencies",
  "dependencies",
];

/** What `package.json` declares and what is really installed. */
export class Packages {
  readonly #draft: Draft;
  readonly #installed = new Map<string, Record<string, unknown>>();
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

  /** As `installed`, with a prerelease counted as the release that it leads to. */
  installedRelease(name: string): string | undefined {
    return this.installed(name)?.replace(/-.*/, "");
  }

  /** The peer ranges of an installed package. */
  peersOf(name: string): Record<string, string> {
    return stringsOf(this.#manifestOf(name).peerDependencies);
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
    return (this.declared(name) ?? this.installed(name)) !== undefined;
  }

  /** The installed version; before an install, the least that the range allows. */
  version(name: string): string | undefined {
    const installed = this.installedRelease(name);
    if (installed) return installed;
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
