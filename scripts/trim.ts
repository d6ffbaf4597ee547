import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import { shakeableTypeScript } from "./trim-typescript.js";

/** Edits to libraries as they are bundled. One that no longer applies fails the build. */
const EDITS: [file: RegExp, from: RegExp, to: string][] = [
  // A project always makes a language service, which we never ask anything.
  [
    /dist.ts-morph\.js$/,
    /common\.ts\.createLanguageService\(.*\);/,
    "{ cleanupSemanticCache() {} };",
  ],
  // Making a segmenter loads the ICU tables, and only an over-long word needs one.
  [
    /fast-wrap-ansi.lib.main\.js$/,
    /new Intl\.Segmenter\(\)/,
    "{ segment: (text) => new Intl.Segmenter().segment(text) }",
  ],
  // Sorting files by locale would load the ICU tables.
  [
    /ts-morph-common\.js$/,
    /a\.localeCompare\(b, "en-us-u-kf-upper"\)/,
    "a < b ? -1 : Number(a > b)",
  ],
  // Nothing is type-checked, so 3 MB of lib.d.ts would never be read.
  [
    /ts-morph-common\.js$/,
    /^const libFiles = \[[^]*?\n(?=\s*function getLibFiles)/m,
    "const libFiles = [];\n",
  ],
  [
    /zod.v4.(classic.external|core.index)\.js$/,
    /^export \* as locales .*/m,
    "",
  ],
  // Prettier's main entry is there to resolve configs, which may be JavaScript.
  [/prettier.index\.mjs$/, /(?<=await |return )import\(/g, "__importOutside("],
];

export const trim: Plugin = {
  name: "trim",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/plugins\/\w+\.mjs$/ }, ({ path }) => ({
      path,
      external: true,
    }));
    // Imported directly, a CommonJS module's exports are copied once per importer.
    bundler.onResolve(
      { filter: /^ts-morph$/, namespace: "file" },
      ({ path }) => ({ path, namespace: "once" }),
    );
    bundler.onLoad({ filter: /./, namespace: "once" }, () => ({
      contents:
        'export const { Node, Project, SyntaxKind, ts } = require("ts-morph");',
      resolveDir: ".",
    }));

    bundler.onLoad({ filter: /common.dist.typescript\.js$/ }, ({ path }) => ({
      contents: shakeableTypeScript(readFileSync(path, "utf8")),
    }));
    for (const [filter] of EDITS) {
      bundler.onLoad({ filter }, ({ path }) => {
        let contents = readFileSync(path, "utf8");
        for (const [, from, to] of EDITS.filter(([file]) => file.test(path))) {
          if (contents.search(from) < 0)
            throw new Error(`${from} is no longer in ${path}.`);
          contents = contents.replace(from, to);
        }
        return { contents };
      });
    }
  },
};
