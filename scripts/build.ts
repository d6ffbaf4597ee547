import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bundle } from "./bundle.js";
import { noticesFor } from "./notices.js";
import { writeRuntime } from "./runtime.js";
import { writeSchemas } from "./schemas.js";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

const [inputs] = await Promise.all([
  bundle("dist"),
  writeTypes("scripts/tsconfig.types.json"),
  writeTypes("scripts/tsconfig.runtime.json"),
]);
// The types describe index.mjs, though the folder above is CommonJS.
writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
writeRuntime("dist/runtime", "dist/runtime/types");
chmodSync("dist/cli.js", 0o755);
writeSchemas("dist/schemas");
// Written last: the tests take its age for that of a finished build.
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor(inputs));

async function writeTypes(tsconfig: string): Promise<void> {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const args = [tsc, "-p", tsconfig];
  const child = spawn(process.execPath, args, { stdio: "inherit" });
  const [status] = (await once(child, "exit")) as [number | null];
  if (status !== 0) throw new Error("tsc could not write the types.");
}
