import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build, type Plugin } from "esbuild";
import { writeSchemas } from "./schemas.js";

const require = createRequire(import.meta.url);

/** Prettier's main entry is there to resolve configs; its languages are not needed. */
const noPrettierLanguages: Plugin = {
  name: "no-prettier-languages",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/plugins\/\w+\.mjs$/ }, ({ path }) => ({
      path,
      external: true,
    }));
  },
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    "tool-process": "src/cli/inspect/tool-process.ts",
  },
  outdir: "dist",
  bundle: true,
  // Each `import()` becomes a chunk, loaded only by the command that needs it.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.12",
  minify: true,
  mainFields: ["module", "main"],
  alias: { handlebars: "handlebars/dist/cjs/handlebars.js" },
  plugins: [noPrettierLanguages],
  banner: {
    js: `import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url),__filename=import.meta.filename,__dirname=import.meta.dirname;`,
  },
  logLevel: "warning",
});
writeFileSync(
  "dist/cli.js",
  `#!/usr/bin/env node\n${readFileSync("dist/cli.js", "utf8")}`,
);
chmodSync("dist/cli.js", 0o755);

writeSchemas("dist/schemas");

execFileSync(
  process.execPath,
  [require.resolve("typescript/bin/tsc"), "-p", "scripts/tsconfig.types.json"],
  { stdio: "inherit" },
);
