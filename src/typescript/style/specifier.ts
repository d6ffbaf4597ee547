import { posix } from "node:path";
import type { Imported } from "../../model/function-call.js";
import {
  isInPackage,
  packageSpecifier,
} from "../../project/runtime-package.js";
import { literal } from "../../util/literal.js";
import type { Style } from "./style.js";

/** How the file at `from` imports the one at `to`. Both are project paths. */
export function specifier(
  from: string,
  to: string,
  { importExtension }: Pick<Style, "importExtension">,
): string {
  if (isInPackage(to)) return packageSpecifier(to);
  const path = posix
    .relative(posix.dirname(from), to)
    .replace(/\.([cm]?)([jt])sx?$/, (own, kind: string, language: string) =>
      // A module of a fixed kind is named with its extension, and JavaScript never as TypeScript.
      importExtension === ".ts" && language === "j"
        ? own
        : kind
          ? `.${kind}${importExtension.slice(1) || "js"}`
          : importExtension,
    );
  const relative = path.startsWith("../") ? path : `./${path}`;
  return importExtension ? relative : relative.replace(/(?<=\w)\/index$/, "");
}

/** The statement by which the file at `into` takes a name. */
export function importStatement(
  { name, exported, from }: Imported,
  into: string,
  style: Pick<Style, "importExtension">,
  kind: "value" | "type" | "require" = "value",
): string {
  const module = literal(
    "file" in from ? specifier(into, from.file, style) : from.module,
  );
  const isRequire = kind === "require";
  const clause =
    { "*": isRequire ? name : `* as ${name}`, default: name }[exported] ??
    `{ ${exported === name ? name : `${exported}${isRequire ? ":" : " as"} ${name}`} }`;
  return isRequire
    ? `const ${clause} = require(${module});`
    : `import ${kind === "type" ? "type " : ""}${clause} from ${module};`;
}

/** The statements by which a new file takes values and types: one for each module, where they can share it. */
export function importStatements(
  values: readonly Imported[],
  types: readonly Imported[],
  into: string,
  style: Pick<Style, "importExtension">,
): string[] {
  const statements = new Map<string, string>();
  const names = new Set<string>();
  for (const each of [...values, ...types]) {
    if (names.has(each.name)) continue;
    names.add(each.name);
    const isType = types.includes(each);
    const own = importStatement(each, into, style, isType ? "type" : "value");
    const [, clause, module = own] = /\{ (.*) \}( from .*)/.exec(own) ?? [];
    const earlier = statements.get(module);
    const prefix = isType && !earlier?.startsWith("import type") ? "type " : "";
    statements.set(
      module,
      earlier?.replace(" }", () => `, ${prefix}${clause} }`) ?? own,
    );
  }
  const moduleOf = (statement: string): string =>
    statement.replace(/.* from ./, "").replace(/^\./, "~");
  // Packages come first.
  return [...statements.values()].sort((a, b) =>
    moduleOf(a) < moduleOf(b) ? -1 : 1,
  );
}
