import { readdirSync, readFileSync } from "node:fs";

interface Manifest {
  name: string;
  version: string;
  license?: string;
}

// Packages that others ship inside their own files.
const EMBEDDED = ["node_modules/typescript"];

/** The licence texts of every package that has code in the bundle. */
export function noticesFor(inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  );
  return [...new Set([...folders, ...EMBEDDED])]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(
        readFileSync(`${folder}/package.json`, "utf8"),
      ) as Manifest;
      const texts = readdirSync(folder)
        .filter((file) =>
          /^(licen[cs]e|notice|third-?party-?notice)/i.test(file),
        )
        .map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
      if (texts.length === 0 && !license)
        throw new Error(`${name} states no licence.`);
      return [`${name} ${version} (${license ?? "see below"})`, ...texts].join(
        "\n\n",
      );
    })
    .join(`\n\n${"=".repeat(78)}\n\n`);
}
