import { posix } from "node:path";
import type { Draft } from "../files/draft.js";
import { remembered } from "../util/collections.js";
import { type Config, registryFileOf } from "./config.js";
import { isRuntimeFile } from "./stamp.js";

/**
 * What a file of code is for. `source` ships, `aside` is a script, an example,
 * a config or vendored code, and `test-support` is a helper or a fixture.
 */
export type FileRole = "source" | "aside" | "test" | "test-support";

const CODE = /(?<!\.d|\.min|\.bundle)\.[cm]?[jt]sx?$/;
const BUILT = /^(dist|build|out|coverage)\//;
const TEST_SUFFIX = /([._-])(test|spec)\.[cm]?[jt]sx?$/;
const TEST_FOLDER =
  /(^|\/)(e2e|(__)?(tests?|mocks|fixtures)(__)?|test[-_]?([hH]elpers?|[uU]tils?|data)|(unit|integration|e2e|eval)[-_]tests?)\//;
const ASIDE =
  /^(examples?|samples?|demos?|scripts|evals?|bench(marks?)?|docs)\/|(^|\/)(examples|vendor|third[-_]party)\/|\.(config|stories|bench|eval|example)\.[cm]?[jt]sx?$/;

export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

/** What a folder's name says of the files below it. */
export function roleByPath(path: string): FileRole {
  if (TEST_FOLDER.test(path)) return "test-support";
  return ASIDE.test(path) ? "aside" : "source";
}

/** The end of a test's name that marks it as one, such as `.test.ts`. */
export function testSuffixOf(test: string): string | undefined {
  return TEST_SUFFIX.exec(test)?.[0];
}

/** A file's name without its extension. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(/\.[cm]?[jt]sx?$/, "");
}

/** The stem of the file that a test is named after. */
export function subjectOf(test: string): string {
  return stemOf(test.replace(TEST_SUFFIX, ".ts"));
}

/** The project's code by role, as the draft has it now. */
export class ProjectFiles {
  readonly #draft: Draft;
  readonly #config: Config;
  readonly #roles = new Map<string, FileRole>();
  readonly #lists = new WeakMap<readonly string[], Map<string, string[]>>();

  constructor(draft: Draft, config: Config) {
    this.#draft = draft;
    this.#config = config;
  }

  /** Folders that are packages of their own, and so other projects. */
  get nestedPackages(): string[] {
    return this.#list("packages", (all) =>
      all
        .filter((path) => path.endsWith("/package.json") && !BUILT.test(path))
        .map(posix.dirname),
    );
  }

  /** All TypeScript, whatever it is for. */
  get typescript(): string[] {
    return this.#list("typescript", () => this.#code.filter(isTypeScript));
  }

  /** The TypeScript that ships, the runtime included. */
  get production(): string[] {
    return this.#list("production", () =>
      this.withRole("source").filter(isTypeScript),
    );
  }

  get tests(): string[] {
    return this.withRole("test");
  }

  /** TypeScript and JavaScript. */
  withRole(...roles: FileRole[]): string[] {
    return this.#list(roles.join(), () =>
      this.#code.filter((path) => roles.includes(this.roleOf(path))),
    );
  }

  roleOf(path: string): FileRole {
    return remembered(this.#roles, path, () => {
      if (this.#isTest(path)) return "test";
      const { toolsDir, runtimeDir } = this.#config;
      if (path === registryFileOf(this.#config)) return "source";
      // Where the config says that tools are, they ship, whatever the folder is called.
      const home = [toolsDir, runtimeDir].find(
        (folder) => folder && path.startsWith(`${folder}/`),
      );
      if (home === undefined) return roleByPath(path);
      return TEST_FOLDER.test(path.slice(home.length))
        ? "test-support"
        : "source";
    });
  }

  /** Whether a file is a copy of the runtime, which scans pass over. */
  isRuntime(path: string): boolean {
    return isRuntimeFile(this.#draft.text(path));
  }

  #isTest(path: string): boolean {
    const separator = TEST_SUFFIX.exec(path)?.[1];
    if (separator === "." || /(^|\/)__tests__\//.test(path)) return true;
    // `api-get-spec.ts` is a tool.
    return (
      separator !== undefined &&
      /^\s*(describe|it|test)[.(]/m.test(this.#draft.text(path))
    );
  }

  get #code(): string[] {
    return this.#list("code", (all) => {
      const others = this.nestedPackages.map((folder) => `${folder}/`);
      return all.filter(
        (path) =>
          CODE.test(path) &&
          !BUILT.test(path) &&
          !/(^|\/)\./.test(path) &&
          !others.some((folder) => path.startsWith(folder)),
      );
    });
  }

  #list(key: string, select: (all: readonly string[]) => string[]): string[] {
    const all = this.#draft.list();
    return remembered(
      remembered(this.#lists, all, () => new Map<string, string[]>()),
      key,
      () => select(all),
    );
  }
}
