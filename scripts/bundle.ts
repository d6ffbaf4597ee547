import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { asScript } from "./as-script.js";
import { loadLater, shareTsMorphExports } from "./load-later.js";
import { precompile } from "./precompile.js";

const COMMON = {
  bundle: true,
  platform: "node",
  target: "node20.12",
  minify: true,
  // The UMD build of jsonc-parser hides its `require` calls from esbuild.
  mainFields: ["module", "main"],
  metafile: true,
  logLevel: "warning",
  // The loader passes on whatever options an `import()` was given.
  logOverride: { "unsupported-dynamic-import": "silent" },
} satisfies BuildOptions;

// What src/util/load-library.ts loads.
const LIBRARY_FILES = {
  "js-yaml": "./yaml.js",
  "@yarnpkg/parsers": "./yarn-parsers.js",
};

/** Writes the bundle, and returns the files that went into it. */
export async function bundle(dist: string): Promise<string[]> {
  const { entries, inputs } = await writeChunks(dist, {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
  });
  // CommonJS starts faster than an ES module does.
  writeFileSync(`${dist}/package.json`, '{ "type": "commonjs" }\n');
  const results = await Promise.all([
    ...Object.entries(LIBRARY_FILES).map(([name, file]) =>
      build({ ...COMMON, entryPoints: [name], outfile: `${dist}/${file}` }),
    ),
    build({
      ...COMMON,
      define: { ENTRY_CHUNK: JSON.stringify(entries.cli) },
      entryPoints: ["src/bin/cli.ts"],
      outfile: `${dist}/cli.js`,
      banner: { js: "#!/usr/bin/env node" },
    }),
    build({
      ...COMMON,
      define: { ENTRY_CHUNK: JSON.stringify(entries.index) },
      entryPoints: ["src/bin/library.ts"],
      outfile: `${dist}/index.mjs`,
      format: "esm",
    }),
    // It runs the user's code, which needs Node's own loader.
    build({
      ...COMMON,
      entryPoints: ["src/runner/tool-process/main.ts"],
      outfile: `${dist}/tool-process.js`,
      define: { "import.meta.url": "__url" },
      banner: {
        js: 'const __url = require("node:url").pathToFileURL(__filename).href;',
      },
    }),
  ]);
  return [
    ...inputs,
    ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  ];
}

/**
 * Each `import()` becomes a chunk that only the commands which need it load.
 * esbuild splits only ES modules, and V8 caches only scripts, so each is converted.
 */
export async function writeChunks<Entry extends string>(
  dist: string,
  entryPoints: Record<Entry, string>,
): Promise<{ entries: Record<Entry, string>; inputs: string[] }> {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints,
    outdir: dist,
    entryNames: "[name].[hash]",
    outExtension: { ".js": ".chunk" },
    splitting: true,
    format: "esm",
    write: false,
    define: {
      "import.meta.url": "__url",
      LIBRARY_FILES: JSON.stringify(LIBRARY_FILES),
    },
    plugins: [loadLater(dist), shareTsMorphExports, precompile],
  });
  await Promise.all(
    outputFiles.map(async ({ path, text }) =>
      writeFileSync(path, await asScript(text, COMMON.target)),
    ),
  );
  const names = outputFiles.map(({ path }) => basename(path));
  const entries = Object.keys(entryPoints).map((entry) => [
    entry,
    names.find((name) => name.startsWith(`${entry}.`)),
  ]);
  return {
    entries: Object.fromEntries(entries) as Record<Entry, string>,
    inputs: Object.keys(metafile.inputs),
  };
}
