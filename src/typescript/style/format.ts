import { invalid, messageOf } from "../../util/errors.js";
import type { FormatOptions } from "./style.js";

export async function formatCode(
  code: string,
  { formatWith, forcesSingleQuotes, ...options }: FormatOptions,
  parser: "babel-ts" | "json" | "json-stringify" = "babel-ts",
): Promise<string> {
  // The project's own plugins are not loaded.
  const { format, plugins } = formatWith
    ? { format: formatWith, plugins: [] }
    : await import("./standalone.js");
  try {
    const text = await format(code, {
      ...options,
      parser,
      // The extension tells it that `<T>` is no JSX.
      filepath: parser === "babel-ts" ? "file.ts" : "file.json",
      plugins,
      // Pragmas would skip our files.
      requirePragma: false,
      embeddedLanguageFormatting: "off",
    });
    return forcesSingleQuotes && parser === "babel-ts"
      ? singleQuoted(text)
      : text;
  } catch (error) {
    if (!/^Invalid \S+ value/.test(messageOf(error))) throw error;
    throw invalid(
      "invalid_config",
      `The formatter's config is not valid: ${messageOf(error)}`,
      "Fix it and run the command again.",
    );
  }
}

function singleQuoted(code: string): string {
  return code.replace(
    /\/\/.*|\/\*[^]*?\*\/|(['`])(?:\\.|(?!\1)[^\\])*\1|"((?:\\.|[^"\\\n])*)"/g,
    (token, _mark, inside?: string) =>
      inside === undefined
        ? token
        : `'${inside.replace(/\\.|'/g, (char) => (char === '\\"' ? '"' : char === "'" ? "\\'" : char))}'`,
  );
}

const DEFAULTS: Record<string, unknown> = {
  printWidth: 80,
  tabWidth: 2,
  useTabs: false,
  semi: true,
  singleQuote: false,
  trailingComma: "all",
  bracketSpacing: true,
  endOfLine: "lf",
};

export function isDefaultFormat(options: FormatOptions): boolean {
  return Object.entries(options).every(
    ([key, value]) => DEFAULTS[key] === value,
  );
}

export function eolOf({ endOfLine }: FormatOptions): string {
  return endOfLine === "crlf" ? "\r\n" : "\n";
}
