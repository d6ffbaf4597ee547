import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(
  globalIgnores([
    "**/dist/",
    "**/coverage/",
    "**/.scratch/",
    "demo/",
    "test/contract/frozen/",
    "test/fixtures/*/{input,expected}/",
  ]),
  js.configs.recommended,

  tseslint.configs.recommended,
  { files: [".*.cjs"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["src/**", "references/**", "scripts/**", "bench/**"],
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
    },
  },
  {
    // The runtime lands in repos whose own rules are often stricter.
    files: ["references/**"],
    extends: [tseslint.configs.stylistic],
    rules: { curly: "error", "no-void": "error" },
  },
  {
    // A catch that cannot see its error would hide a fault of ours too.
    files: ["src/**", "references/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CatchClause[param=null]",
          message: "Catch only the error that is expected.",
        },
        {
          selector:
            "CallExpression[callee.property.name='catch'] > :function[params.length=0]",
          message: "Catch only the error that is expected.",
        },
      ],
    },
  },
  {
    // Only the command line prints or exits.
    files: ["src/**"],
    ignores: ["src/cli/**", "src/runner/tool-process/main.ts"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        { object: "process", property: "exit" },
        { object: "process", property: "exitCode" },
      ],
    },
  },
);
