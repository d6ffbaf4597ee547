import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type { CodeCache } from "./code-cache.js";

type Chunk = (...scope: unknown[]) => void;

// One run never compiles all that later ones need: a first `add` meets no earlier tool.
const RUNS_TO_SAVE = 2;

const isChunk = (id: string): boolean => /^\.\/[^/]+\.chunk$/.test(id);

// Libraries ask for these as they load, and most runs never use them.
const SLOW_TO_LOAD = /^(node:)?(crypto|child_process|fs\/promises)$/;

function onFirstUse(load: () => object): object {
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(load(), key),
      has: (_, key) => key in load(),
      ownKeys: () => Reflect.ownKeys(load()),
      getOwnPropertyDescriptor(_, key) {
        const own = Reflect.getOwnPropertyDescriptor(load(), key);
        return own && { ...own, configurable: true };
      },
    },
  );
}

/** Loads the bundle's chunks on demand, through the code cache if there is one. */
export class ChunkLoader {
  readonly #dist: string;
  readonly #distUrl: string;
  readonly #outside: NodeJS.Require;
  readonly #cache: CodeCache | undefined;
  readonly #loaded = new Map<string, { exports: unknown }>();
  readonly #toSave = new Map<string, { script: Script; runs: number }>();

  constructor(dist: string, cache?: CodeCache) {
    this.#dist = dist;
    this.#distUrl = pathToFileURL(dist).href;
    this.#cache = cache;
    this.#outside = createRequire(join(dist, "cli.js"));
  }

  /** A chunk's exports. It runs once, on the first call. */
  load(name: string): unknown {
    const known = this.#loaded.get(name);
    if (known) return known.exports;
    const module = { exports: {} };
    this.#loaded.set(name, module);

    const filename = join(this.#dist, name);
    const cached = this.#cache?.read(name);
    const bytes = readFileSync(filename);
    const script = new Script(
      bytes.toString(isAscii(bytes) ? "latin1" : "utf8"),
      { filename, cachedData: cached?.data },
    );
    const runs = cached && !script.cachedDataRejected ? cached.runs : 0;
    if (runs < RUNS_TO_SAVE) this.#toSave.set(name, { script, runs: runs + 1 });

    (script.runInThisContext() as Chunk)(
      module,
      this.#require,
      filename,
      this.#dist,
      `${this.#distUrl}/${name}`,
      this.#import,
    );
    return module.exports;
  }

  /** Called after a run, so that the functions it compiled are saved too. */
  save(): void {
    for (const [name, { script, runs }] of this.#toSave)
      this.#cache?.write(name, script, runs);
  }

  readonly #require = (id: string): unknown => {
    if (isChunk(id)) return this.load(id.slice(2));
    const load = (): object => this.#outside(id) as object;
    return SLOW_TO_LOAD.test(id) ? onFirstUse(load) : load();
  };

  // Code that comes from the cache cannot `import()` by itself.
  readonly #import = (id: string, options?: ImportCallOptions): unknown =>
    isChunk(id) ? Promise.resolve(id).then(this.#require) : import(id, options);
}
