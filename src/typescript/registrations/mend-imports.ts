import { Node } from "ts-morph";
import { fileOf } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { literal } from "../../util/literal.js";
import { removalOf } from "../edit/remove.js";
import { applyEdits, type Edit, type Splice } from "../edit/splice.js";
import { readersOf } from "../modules/references.js";
import { specifier } from "../style/specifier.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { camelKeysOf } from "./record-keys.js";
import { removeName } from "./remove-name.js";
import type { Cure } from "./stale-import.js";

/** Follows moved and renamed tools, and drops the entries of deleted ones. Returns notes. */
export function mendImports(
  project: Project,
  cures: readonly Cure[],
): string[] {
  const edit = (at: Node, splices: Splice[]): Edit => ({
    container: at.getSourceFile(),
    splices,
    added: 0,
  });
  const renames = cures.flatMap((cure) =>
    cure.kind === "rename" ? edit(cure.node, renaming(cure.node, cure.to)) : [],
  );
  // A name may lie within an entry that goes, so removals wait for the next round.
  if (renames.length > 0) {
    applyEdits(project, renames);
    return [];
  }

  const moves = cures.flatMap((cure) => {
    const from = cure.kind === "repoint" && cure.statement.getModuleSpecifier();
    if (!from) return [];
    const importExtension = /\.[jt]s$/.exec(from.getLiteralText())?.[0] ?? "";
    const to = specifier(pathOf(from), fileOf(cure.tool), { importExtension });
    // The file's own quotes stay, unless the path would need escaping.
    const quote = from.getText().charAt(0);
    const text = /['"\\]/.test(to) ? literal(to) : quote + to + quote;
    return edit(from, [{ start: from.getStart(), end: from.getEnd(), text }]);
  });
  const drops = cures.filter((cure) => cure.kind === "drop");
  const toRemove = drops.flatMap((cure) => cure.toRemove);
  const gone = drops
    .flatMap(({ names }) => names)
    .flatMap((name) => [name, ...camelKeysOf(toRemove, name)]);
  applyEdits(project, [...moves, ...removalOf(toRemove)]);
  const registries = [...new Set(toRemove.map(pathOf))];
  return gone.flatMap((name) => removeName({ project, registries }, name));
}

/** Imports an export by its new name; under the old one where other code may depend on that. */
function renaming(node: Node, renamedTo: string): Splice[] {
  const readers = readersOf(node);
  const put = (at: Node, text: string): Splice => ({
    start: at.getStart(),
    end: at.getEnd(),
    text,
  });
  if (!Node.isImportSpecifier(node) && !Node.isExportSpecifier(node))
    return [put(node, `{ ${renamedTo} as ${node.getText()} }`)];
  const alias = node.getAliasNode()?.getText();
  if (alias !== undefined)
    return [put(alias === renamedTo ? node : node.getNameNode(), renamedTo)];
  const old = node.getName();
  const isPrivate =
    Node.isImportSpecifier(node) &&
    renamedTo !== "default" &&
    [node, ...readers].every(
      (at) =>
        !declarationOf(at, renamedTo) &&
        !Node.isShorthandPropertyAssignment(at.getParent()),
    ) &&
    !node
      .getSourceFile()
      .getExportDeclarations()
      .some((each) => each.getText().includes(old));
  return isPrivate
    ? [node, ...readers].map((at) => put(at, renamedTo))
    : [put(node, `${renamedTo} as ${old}`)];
}
