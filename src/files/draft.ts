import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { remembered } from "../util/collections.js";
import { invalid } from "../util/errors.js";
import { onDisk } from "./disk.js";
import { assertInside } from "./paths.js";
import { bytesIfPresent } from "./read.js";
import type { FileSource } from "./source.js";

export type Action = "create" | "update" | "delete";

export interface Change {
  /** Relative to the project, with `/`. */
  path: string;
  action: Action;
  before: string | undefined;
  after: string | undefined;
}

/** The project's files with the planned changes laid over them, in memory. */
export class Draft implements FileSource {
  readonly root: string;
  /** Goes up with each change of text, so that what was worked out from it can be dropped. */
  revision = 0;
  readonly #base: FileSource;
  readonly #originals = new Map<string, string | undefined>();
  readonly #planned = new Map<string, string | undefined>();
  #listed: readonly string[] | undefined;

  constructor(root: string, base = onDisk(root)) {
    this.root = root;
    this.#base = base;
  }

  list(from = "."): readonly string[] {
    if (from !== ".") return this.#base.list(from);
    this.#listed ??= [
      ...new Set([...this.#base.list(), ...this.#planned.keys()]),
    ]
      .filter((path) => !this.#planned.has(path) || this.exists(path))
      .sort();
    return this.#listed;
  }

  read(path: string): string | undefined {
    return this.#planned.has(path)
      ? this.#planned.get(path)
      : this.#original(path);
  }

  /** As `read`, with a missing file as an empty one. */
  text(path: string): string {
    return this.read(path) ?? "";
  }

  exists(path: string): boolean {
    return this.read(path) !== undefined;
  }

  /** Plans a file's new text, or with `undefined` its deletion. */
  write(path: string, text: string | undefined): void {
    assertInside(this.root, path);
    const mayBeDamaged = this.#original(path)?.includes("\uFFFD");
    const bytes = mayBeDamaged && bytesIfPresent(join(this.root, path), path);
    if (bytes && !isUtf8(bytes)) {
      throw invalid(
        "unreadable_file",
        `${path} is not UTF-8, so it can be neither edited nor copied without damage.`,
        "Save it as UTF-8 and run the command again.",
      );
    }
    if (this.exists(path) !== (text !== undefined)) this.#listed = undefined;
    if (this.read(path) !== text) this.revision += 1;
    // Applied in the order last written, so a file lands after what it imports.
    this.#planned.delete(path);
    this.#planned.set(path, text);
  }

  /** Forgets every planned change. */
  discard(): void {
    if (this.#planned.size === 0) return;
    this.#planned.clear();
    this.#listed = undefined;
    this.revision += 1;
  }

  changes(): Change[] {
    return [...this.#planned].flatMap(([path, after]): Change[] => {
      const before = this.#original(path);
      if (before === after) return [];
      const kept = after === undefined ? "delete" : "update";
      return [
        { path, action: before === undefined ? "create" : kept, before, after },
      ];
    });
  }

  #original(path: string): string | undefined {
    return remembered(this.#originals, path, () => this.#base.read(path));
  }
}
