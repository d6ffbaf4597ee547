import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { transformSync } from "esbuild";

const FORMATS = { esm: "module", cjs: "commonjs" } as const;

/**
 * Writes the runtime as a package, a module for each file of `references/`, so that
 * an app loads only what it imports. `types` holds their declarations, and is used up.
 */
export function writeRuntime(folder: string, types: string): void {
  // This path has the zod 4 API in zod 3.25 too.
  const read = (path: string): string =>
    readFileSync(path, "utf8").replace(/(?<=from |import\()"zod"/g, '"zod/v4"');
  const names = readdirSync("references").flatMap(
    (file) => /^(.*)\.ts$/.exec(file)?.[1] ?? [],
  );
  for (const format of ["esm", "cjs"] as const) {
    mkdirSync(`${folder}/${format}`, { recursive: true });
    const manifest = { type: FORMATS[format], sideEffects: false };
    writeFileSync(
      `${folder}/${format}/package.json`,
      `${JSON.stringify(manifest)}\n`,
    );
    for (const name of names) {
      const stem = `${folder}/${format}/${name.replace(".", "-")}`;
      const options = {
        loader: "ts",
        format,
        platform: "node",
        target: "es2022",
      } as const;
      writeFileSync(
        `${stem}.js`,
        transformSync(read(`references/${name}.ts`), options).code,
      );
      writeFileSync(`${stem}.d.ts`, read(`${types}/${name}.d.ts`));
    }
  }
  rmSync(types, { recursive: true });
}
