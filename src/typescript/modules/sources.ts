import { posix } from "node:path";
import type { Node, SourceFile } from "ts-morph";
import type { Draft } from "../../files/draft.js";
import type { Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { UserError } from "../../util/errors.js";
import { fingerprint } from "../syntax/fingerprint.js";
import {
  assertParses,
  depthProblem,
  parseSource,
  pathOf,
} from "../syntax/parse.js";
import {
  javaScriptFiles,
  stemsOf,
  typeScriptFiles,
  workspaceResolver,
} from "./resolve.js";
import { Tracer } from "./trace.js";
import { readTsSettings, type TsSettings } from "./tsconfig.js";

/** Longer code is generated or bundled, and would take seconds to read. */
export const MAX_CODE_CHARS = 1_000_000;

// By draft, so that a project opened again on it parses nothing twice.
const parsed = new WeakMap<
  Draft,
  Map<string, { text: string; file: SourceFile }>
>();
const opened = new WeakMap<Project, Sources>();

// A tree is far larger than its text.
const MAX_SHARED_CHARS = 5_000_000;
let shared: { files: Map<string, SourceFile>; chars: number } | undefined;

/** While `work` runs, a file is parsed once for all the revisions that have it alike. */
export function sharingParses<Result>(work: () => Result): Result {
  shared = { files: new Map(), chars: 0 };
  try {
    return work();
  } finally {
    shared = undefined;
  }
}

function parseShared(path: string, text: string): SourceFile {
  const key = shared ? `${path}\0${text}` : "";
  const known = shared?.files.get(key);
  if (known) return known;
  const file = parseSource(path, text);
  if (shared && (shared.chars += text.length) < MAX_SHARED_CHARS)
    shared.files.set(key, file);
  return file;
}

export function sourcesOf(project: Project): Sources {
  return remembered(opened, project, () => new Sources(project));
}

/** The project's code as the draft has it, parsed on demand and never run. */
export class Sources {
  #tsconfig: TsSettings | undefined;
  readonly #project: Project;
  readonly #files: Map<string, { text: string; file: SourceFile }>;
  readonly #inWorkspace: (specifier: string) => string[];
  #memo = { revision: 0, values: new Map<unknown, unknown>() };

  constructor(project: Project) {
    this.#project = project;
    this.#files = remembered(parsed, project.draft, () => new Map());
    this.#inWorkspace = workspaceResolver(project);
  }

  get tsconfig(): TsSettings {
    return (this.#tsconfig ??= readTsSettings(this.#project));
  }

  /** For a command that only reads: goes on without a tsconfig that does not parse, and returns its error. */
  excuseTsconfig(): UserError | undefined {
    try {
      this.#tsconfig = this.tsconfig;
      return undefined;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#tsconfig = {
        options: {},
        resolution: undefined,
        expandAlias: () => [],
      };
      return error;
    }
  }

  /** Follows names through the TypeScript that we may edit. */
  get trace(): Tracer {
    return this.untilChanged("trace", () =>
      this.#tracer((from, to) => this.resolve(from, to)),
    );
  }

  /** Also through JavaScript, JSON and the workspace's other packages. */
  get wideTrace(): Tracer {
    return this.untilChanged("wideTrace", () =>
      this.#tracer((from, to) => this.resolveWide(from, to)),
    );
  }

  /** Keeps what was worked out from the files for as long as the draft stays the same. */
  untilChanged<Value>(key: unknown, make: () => Value): Value {
    const { revision } = this.#project.draft;
    if (this.#memo.revision !== revision)
      this.#memo = { revision, values: new Map() };
    return remembered(this.#memo.values, key, make) as Value;
  }

  /** The files that have been parsed so far. */
  get opened(): SourceFile[] {
    return [...this.#files.values()].map(({ file }) => file);
  }

  get(path: string): SourceFile {
    return this.parse(path, this.#project.draft.text(path));
  }

  /** A text that a file has, or is about to have. */
  parse(path: string, text: string): SourceFile {
    let known = this.#files.get(path);
    if (known?.text !== text) {
      known = { text, file: parseShared(path, text) };
      this.#files.set(path, known);
    }
    return known.file;
  }

  /** As `get`, for a command that cannot go on with a file that does not parse. */
  getValid(path: string): SourceFile {
    const file = this.get(path);
    assertParses(file);
    return file;
  }

  /** The user's files whose text matches. Only those are worth parsing. */
  matching(
    pattern: Pick<RegExp, "test">,
    paths: readonly string[] = this.#project.files.production,
  ): SourceFile[] {
    const { draft, files } = this.#project;
    return paths
      .filter(
        (path) => pattern.test(draft.text(path)) && !files.isRuntime(path),
      )
      .map((path) => this.get(path));
  }

  /** The TypeScript file that an import names, through path aliases too. */
  resolve(from: string, specifier: string): string | undefined {
    return this.untilChanged(`${from}\n${specifier}`, () =>
      this.#first(
        stemsOf(this.#project, this.tsconfig, from, specifier),
        typeScriptFiles,
      ),
    );
  }

  resolveWide(from: string, specifier: string): string | undefined {
    const isRelative = specifier.startsWith(".");
    return this.untilChanged(
      `${isRelative ? posix.dirname(from) : ""}\0${specifier}`,
      () => {
        const stems = stemsOf(this.#project, this.tsconfig, from, specifier);
        const path =
          this.findCode(stems) ??
          (isRelative
            ? undefined
            : this.findCode(this.#inWorkspace(specifier)));
        return path !== undefined &&
          this.#project.draft.text(path).length <= MAX_CODE_CHARS
          ? path
          : undefined;
      },
    );
  }

  /** The first file of code that one of these paths names. */
  findCode(stems: readonly string[]): string | undefined {
    return (
      this.#first(stems, typeScriptFiles) ?? this.#first(stems, javaScriptFiles)
    );
  }

  #first(
    stems: readonly string[],
    filesOf: (stem: string) => string[],
  ): string | undefined {
    return stems
      .flatMap(filesOf)
      .map(posix.normalize)
      .find(
        (path) =>
          !path.includes("node_modules/") && this.#project.draft.exists(path),
      );
  }

  #tracer(
    resolve: (from: string, specifier: string) => string | undefined,
  ): Tracer {
    return new Tracer(
      (from, specifier) => {
        const path = resolve(pathOf(from), specifier);
        const file = path === undefined ? undefined : this.get(path);
        return file && this.untilChanged(file, () => !depthProblem(file))
          ? file
          : undefined;
      },
      ({ file, specifier }) => {
        const path = resolve(pathOf(file), specifier);
        return path !== undefined && this.#project.files.isRuntime(path);
      },
    );
  }
}

/** The innermost node that a span covers exactly. The span must be of the draft as it is now. */
export function nodeAt(project: Project, { file, start, end }: Span): Node {
  let node: Node = sourcesOf(project).get(file);
  for (;;) {
    const child: Node | undefined = node.forEachChild((each) =>
      each.getStart() <= start && each.getEnd() >= end ? each : undefined,
    );
    if (!child) return node;
    node = child;
  }
}

export function fingerprintOfFile(project: Project, path: string): string {
  return fingerprint(sourcesOf(project).get(path));
}
