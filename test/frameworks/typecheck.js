// Compiles the runtime, the adapters and types/ against every set of versions.
import { spawnSync } from "node:child_process";
import console from "node:console";
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import process from "node:process";
import { root, sets, stage } from "./stage.js";

const FLAVOURS = {
  module: {},
  commonjs: {
    strict: false,
    exactOptionalPropertyTypes: false,
    noUncheckedIndexedAccess: false,
    verbatimModuleSyntax: false,
  },
};

const tsc = join(root, "node_modules/typescript/bin/tsc");
for (const set of sets) {
  for (const [type, compilerOptions] of Object.entries(FLAVOURS)) {
    const folder = stage(set, type, type);
    const config = {
      extends: join(root, "../../references/tsconfig.json"),
      compilerOptions,
      include: ["references", "types"],
      exclude: [],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const { status } = spawnSync(process.execPath, [tsc, "-p", folder], {
      stdio: "inherit",
    });
    console.log(status === 0 ? "ok  " : "FAIL", relative(root, folder));
    if (status !== 0) process.exitCode = 1;
  }
}
