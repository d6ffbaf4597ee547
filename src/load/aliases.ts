import { existsSync } from "node:fs";
import { join } from "node:path";
import { ts } from "ts-morph";
import type { Project } from "../project/project.js";

/** The file behind each path alias that these files import, however indirectly. */
export function aliasesFrom(
  { root, draft, sources, tsconfig }: Project,
  entries: readonly string[],
): Record<string, string> {
  const aliases = new Map<string, string>();
  const reached = new Set(entries);
  for (const from of reached) {
    const text = draft.read(from) ?? "";
    const { importedFiles } = ts.preProcessFile(text, true, true);
    for (const { fileName: specifier } of importedFiles) {
      const path = sources.resolve(from, specifier);
      if (path !== undefined) reached.add(path);
      if (specifier.startsWith(".")) continue;
      const file =
        path === undefined
          ? tsconfig.expandAlias(specifier).flatMap(asScript).find(existsSync)
          : join(root, path);
      if (file !== undefined) aliases.set(specifier, file);
    }
  }
  return Object.fromEntries(aliases);
}

/** An alias may also stand for JavaScript or JSON. */
function asScript(stem: string): string[] {
  return /\.([cm]?jsx?|json)$/.test(stem)
    ? [stem]
    : [`${stem}.js`, `${stem}.json`, join(stem, "index.js")];
}
