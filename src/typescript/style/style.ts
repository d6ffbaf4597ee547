import type { Options } from "prettier";

export interface FormatOptions extends Options {
  /** Unlike prettier, keeps single quotes around a string that holds one. */
  forcesSingleQuotes?: boolean;
  /** The project's own prettier, where its release may format unlike ours. */
  formatWith?: (code: string, options: Options) => string | Promise<string>;
}

export type TestRunner = "vitest" | "jest" | "node" | "bun" | "mocha";

/** How a project writes its code, as plain values. */
export interface Style {
  format: FormatOptions;
  /** Whether a formatter will be run over what we write. */
  isEnforced: boolean;
  /** What relative imports end in: `.js`, `.ts` or nothing. */
  importExtension: string;
  /** Where the zod 4 API is imported from. */
  zod: string;
  /** The licence comment that opens each file, if any. */
  header: string;
  /** The team's own copy of a template, where it keeps one. */
  templates?: (name: string) => { path: string; text: string } | undefined;
}
