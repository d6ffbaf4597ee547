import { nearestFile, type Project } from "./project.js";

/** What the project's linter and compiler say of a stub. Their configs are searched, never run. */
export interface LintRules {
  unusedParameters: "allowed" | "underscored" | "forbidden";
  /** An `async` function must await something. */
  requiresAwait: boolean;
  /** A string is in single quotes even if it holds one. */
  forcesSingleQuotes: boolean;
}

const ESLINT = [
  ...["js", "mjs", "cjs", "ts", "mts"].map(
    (ending) => `eslint.config.${ending}`,
  ),
  ...["", ".js", ".cjs", ".json", ".yml", ".yaml"].map(
    (ending) => `.eslintrc${ending}`,
  ),
];
const OTHERS = ["biome.json", "biome.jsonc", ".oxlintrc.json", "deno.json"];

export function readLintRules(project: Project): LintRules {
  const textOf = (...names: string[]): string | undefined => {
    const path = nearestFile(project, ...names);
    return path === undefined ? undefined : project.draft.text(path);
  };
  const [eslint, other, tsconfig = ""] = [
    textOf(...ESLINT),
    textOf(...OTHERS),
    textOf("tsconfig.json"),
  ];
  const isForbidden = eslint !== undefined && !/argsIgnorePattern/.test(eslint);
  const isChecked =
    (eslint ?? other) !== undefined ||
    /"(noUnusedParameters"\s*:\s*true|extends")/.test(tsconfig);
  return {
    unusedParameters: isForbidden
      ? "forbidden"
      : isChecked
        ? "underscored"
        : "allowed",
    forcesSingleQuotes:
      /quotes\W+(error|warn|[12])\W+single/.test(eslint ?? "") &&
      !/avoidEscape|prettier/.test(eslint ?? ""),
    requiresAwait: /require-await|useAwait|ultracite|type-?check(ed|ing)/i.test(
      `${eslint}${other}`,
    ),
  };
}
