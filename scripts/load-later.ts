import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Plugin } from "esbuild";

const require = createRequire(import.meta.url);
const LIB_FILES = "./lib-files.json";

type Edit = [from: string | RegExp, to: string] | ((source: string) => string);

const onFirstUse = (name: string): string =>
  `new Proxy({}, { get: (_, key) => require("${name}")[key] })`;

const GRACEFUL_FS: Edit = ["require('graceful-fs')", onFirstUse("graceful-fs")];

/**
 * Work that a library does as it loads, put off until it is needed or done
 * more cheaply. Nothing is removed, and no edit here may change a result.
 * One that no longer matches fails the build.
 */
const EDITS: Record<string, Edit[]> = {
  "@ts-morph/common/dist/typescript.js": [
    // A second table of all 2,000 exports, whose one reader is tsserver's
    // plugin loader. That reader now fills it.
    [
      "__export(ts_exports2, {",
      "var fillExports = () => __export(ts_exports2, {",
    ],
    [
      "{ typescript: ts_exports2 }",
      "{ typescript: (ts_exports2.version || fillExports(), ts_exports2) }",
    ],
    // ts-morph, the first table's one reader, copies it to a frozen object
    // with no prototype. This edit and the next make it that object instead.
    exportValues,
  ],
  "@ts-morph/common/dist/ts-morph-common.js": [
    [
      "_interopNamespaceCompat(ts);",
      "Object.freeze(Object.assign(ts, { default: ts }));",
    ],
    // Nearly every test of a node reads this, and a getter would be slower.
    [
      /Object\.defineProperty\(exports, "SyntaxKind", \{[^]*?\}\);/,
      "exports.SyntaxKind = ts.SyntaxKind;",
    ],
    // Only its asynchronous methods use this, and the wrapper would load it.
    ["/*#__PURE__*/_interopNamespaceCompat(fsp);", "fsp;"],
    // Only its glob methods use these two, and each now loads on first use.
    ["var minimatch = require('minimatch');", ""],
    [
      "/*#__PURE__*/_interopNamespaceCompat(minimatch);",
      `${onFirstUse("minimatch")};`,
    ],
    ["require('tinyglobby');", `${onFirstUse("tinyglobby")};`],
    // The 3 MB of lib.*.d.ts texts are read through this function alone.
    [
      /^const libFiles = \[[^]*?^function getLibFiles\(\) \{\s*return libFiles;/m,
      `function getLibFiles() { return require("${LIB_FILES}");`,
    ],
  ],
  // The default of its `fs` option.
  "proper-lockfile/lib/lockfile.js": [GRACEFUL_FS],
  "proper-lockfile/lib/adapter.js": [GRACEFUL_FS],
  "fast-wrap-ansi/lib/main.js": [
    // A segmenter has no state, and making one loads ICU's tables.
    [
      "new Intl.Segmenter()",
      "{ segment: (text) => new Intl.Segmenter().segment(text) }",
    ],
  ],
};

/** Applies the edits, and writes the lib files to `dist`. */
export function loadLater(dist: string): Plugin {
  return {
    name: "load-later",
    setup(bundler) {
      for (const [file, edits] of Object.entries(EDITS)) {
        const filter = new RegExp(`${file.replaceAll("/", ".")}$`);
        bundler.onLoad({ filter }, ({ path }) => ({
          contents: edits.reduce(applyEdit, readFileSync(path, "utf8")),
        }));
      }
      bundler.onResolve({ filter: /^\.\/lib-files\.json$/ }, () => ({
        external: true,
      }));
      bundler.onEnd(() => {
        const common = require("@ts-morph/common") as { getLibFiles(): object };
        writeFileSync(
          `${dist}/${LIB_FILES}`,
          JSON.stringify(common.getLibFiles()),
        );
      });
    },
  };
}

/** Exports TypeScript's constants as values, once they are set, where it has a getter for each. */
function exportValues(source: string): string {
  const [table = ""] =
    /^__export\(typescript_exports, \{[^]*?^\}\);/m.exec(source) ?? [];
  const assigned = new Set(
    source.match(/(?<![\w.$]|(var|let|const) )\w+(?= [|&?+-]*= |\+\+|--)/g),
  );
  const members = [...table.matchAll(/(\w+): \(\) => (\w+)/g)].map(
    ([, name, local = ""]) =>
      assigned.has(local)
        ? `get ${name}() { return ${local}; }`
        : `${name}: ${local}`,
  );
  const edits: Edit[] = [
    [table, ""],
    ["module.exports = __toCommonJS(typescript_exports);", ""],
    [
      "\n0 && (module.exports = {",
      `\nmodule.exports = { __proto__: null, ${members.join()} };\n0 && (module.exports = {`,
    ],
  ];
  return edits.reduce(applyEdit, source);
}

function applyEdit(source: string, edit: Edit): string {
  if (typeof edit === "function") return edit(source);
  const [from, to] = edit;
  const parts = source.split(from);
  if (parts.length !== 2) throw new Error(`Expected one match of ${from}`);
  return parts.join(to);
}

/**
 * Puts one ES module in front of ts-morph, which is CommonJS. Without it,
 * esbuild copies its 600 exports once for each file that imports it. Every
 * export is passed on as it is, and ts-morph never reassigns one.
 */
export const shareTsMorphExports: Plugin = {
  name: "share-ts-morph-exports",
  setup(bundler) {
    bundler.onResolve(
      { filter: /^ts-morph$/, namespace: "file" },
      ({ path }) => ({ path, namespace: "shared" }),
    );
    bundler.onLoad({ filter: /./, namespace: "shared" }, () => {
      const lines = Object.keys(require("ts-morph") as object).map(
        (name) => `export const ${name} = /* @__PURE__ */ get("${name}");`,
      );
      return {
        contents: `const all = require("ts-morph"), get = (name) => all[name];${lines.join("")}`,
        resolveDir: ".",
      };
    });
  },
};
