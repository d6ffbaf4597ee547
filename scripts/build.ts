import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bundle } from "./bundle.js";
import { noticesFor } from "./notices.js";
import { writeSchemas } from "./schemas.js";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const inputs = await bundle("dist");
chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));
writeSchemas("dist/schemas");

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});
// The types describe index.mjs, though the folder above is CommonJS.
writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
