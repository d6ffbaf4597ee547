import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { expect, it } from "vitest";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");

it.each(["tsconfig.json", "tsconfig.loose.json"])(
  "accepts right uses and refuses wrong ones under %s",
  (config) => {
    const { status, stdout } = spawnSync(
      process.execPath,
      [tsc, "-p", config],
      {
        cwd: new URL("types", import.meta.url),
        encoding: "utf8",
      },
    );
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
  },
);
