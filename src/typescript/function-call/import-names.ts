import type { SourceFile } from "ts-morph";
import type { Imported } from "../../model/function-call.js";
import { isTypeScript } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { formatEntry } from "../edit/entry.js";
import { styleAt } from "../edit/insert-entries.js";
import { insertImports } from "../edit/insert-imports.js";
import { placeLines, usesRequire } from "../edit/native-entry.js";
import { applyEdits } from "../edit/splice.js";
import { declarationBehind } from "../modules/bindings.js";
import { sourcesOf } from "../modules/sources.js";
import { importStatement } from "../style/specifier.js";
import type { Style } from "../style/style.js";
import { pathOf } from "../syntax/parse.js";
import { bindingsOf } from "../syntax/scope.js";

/** Drafts the imports that a file lacks, in the way that it writes its own. */
export async function importNames(
  project: Project,
  path: string,
  { values, types = [] }: { values: Imported[]; types?: Imported[] },
  projectStyle: Style,
): Promise<void> {
  for (const each of [...values, ...types]) {
    const file = sourcesOf(project).get(path);
    const { name, exported, from } = each;
    if (bindingsOf(file).has(name)) continue;
    const style = styleAt(file, projectStyle);
    const isType = types.includes(each);
    if (
      isTypeScript(path) &&
      "file" in from &&
      !/^(default|\*)$/.test(exported)
    ) {
      const code = name === exported ? name : `${exported} as ${name}`;
      const wanted = { names: [isType ? `type ${code}` : code], ...from };
      applyEdits(project, await insertImports(project, file, [wanted], style));
      continue;
    }
    const isCommonJs =
      usesRequire(file) || /\bmodule\.exports\b/.test(file.getFullText());
    const code = await formatEntry(
      importStatement(
        each,
        path,
        isCommonJs ? { importExtension: "" } : style,
        isCommonJs ? "require" : isType ? "type" : "value",
      ),
      "statement",
      style.format.printWidth ?? 80,
      style.format,
    );
    const sortKey = /["'](.*)["']/.exec(code)?.[1] ?? "";
    applyEdits(project, [placeLines(file, [{ code, sortKey }])]);
  }
}

/** What a file can call an export by: its own name, unless that means something else there. `taken` are names that the file is about to get. */
export function localName(
  project: Project,
  file: SourceFile | undefined,
  { name, from }: Imported & { from: { file: string } },
  taken: readonly string[],
): string {
  const bound = file && bindingsOf(file).get(name);
  const target =
    bound &&
    (declarationBehind(
      project,
      bound.getFirstDescendant((each) => each.getText() === name) ?? bound,
    ) ??
      bound);
  const isOther = target !== undefined && pathOf(target) !== from.file;
  return isOther || taken.includes(name) ? `${name}Fn` : name;
}
