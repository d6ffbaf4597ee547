import { readImportStamp } from "../../forms/guarded/import-stamp.js";
import { findTool } from "../../inventory/find-tool.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { siblingsOf } from "../../inventory/siblings.js";
import {
  addressOfLine,
  fileOf,
  isUnknown,
  labelOf,
} from "../../model/contract.js";
import {
  type InventoryEntry,
  toInventoryEntry,
} from "../../model/inventory-entry.js";
import { Respelling } from "../../model/respelling.js";
import { CONFIG_FILE } from "../../project/config.js";
import { isGenerated } from "../../project/generated.js";
import { openProject, type Project } from "../../project/project.js";
import {
  type Moves,
  movesOf,
  ownTestsOf,
} from "../../typescript/rename/moves.js";
import { ownCodeOf } from "../../typescript/rename/own-code.js";
import { renameInCode } from "../../typescript/rename/rename-code.js";
import { keepFormatted } from "../../typescript/style/keep-formatted.js";
import { refused } from "../../util/errors.js";
import { styleBeside } from "../add-repo/follow.js";
import { isCatalog, updateCatalog } from "../catalog.js";
import { renameInConfig } from "./config.js";
import { renameInDocument } from "./documents.js";
import { newNameOf } from "./new-name.js";
import { leftNotes, patternNotes, safetyNotes } from "./notes.js";
import { factsOf, readBack } from "./read-back.js";
import {
  foreignImporter,
  foreignLoader,
  type Scope,
  scopeOf,
} from "./scope.js";

/** Drafts a tool's new name in all that names it, and moves the files that are named after it. */
export async function renameTool(
  project: Project,
  old: string,
  given: string,
): Promise<{ tool: InventoryEntry; notes: string[] }> {
  const { draft } = project;
  const inventory = inventoryOf(project);
  inventory.assertGuardedParse();
  const { tools } = inventory;
  const tool = findTool(inventory, old);
  if (tool.name === undefined || isUnknown(tool, "name"))
    throw refused(
      "cannot_rename",
      `Source does not show the name of the tool at ${addressOfLine(tool.source.definition)}.`,
      "Rename it by hand.",
    );
  const spelling = new Respelling(
    tool.name,
    newNameOf(inventory, tool, given),
    tools.filter((each) => each !== tool).map(labelOf),
  );
  const { from, to } = spelling;
  const facts = factsOf(inventory);
  const style = await styleBeside(project, fileOf(tool));
  const scope = scopeOf(project, from);
  const siblings = tool.form === "repo" ? siblingsOf(project) : undefined;
  const own = ownCodeOf(project, tool, tools, spelling, siblings);
  const tests = ownTestsOf(project, own, spelling);
  const { moves, notes } = possibleMoves(
    project,
    scope,
    movesOf(project, own, tests, spelling),
  );

  const code = renameInCode(project, {
    own,
    spelling,
    paths: scope.code,
    tests,
    moves,
    isGenerated: (path) =>
      readImportStamp(draft.text(path))
        ? !tests.includes(path)
        : isGenerated(project, path),
    importerOf: (name) => foreignImporter(project, scope, name),
  });
  await keepFormatted(draft, style);
  renameInConfig(project, spelling);
  for (const path of scope.documents)
    if (
      path !== CONFIG_FILE &&
      !isCatalog(draft.text(path)) &&
      !isGenerated(project, path)
    )
      renameInDocument(project, path, spelling, code, moves);
  for (const [path, next] of moves) {
    draft.write(next, draft.text(path));
    draft.write(path, undefined);
  }

  const renamed = openProject(project, draft);
  const result = readBack(renamed, spelling, facts);
  updateCatalog(renamed);
  const paths = [...scope.code, ...scope.documents, ...scope.outside].map(
    (path) => moves.get(path) ?? path,
  );
  return {
    tool: toInventoryEntry(result, inventoryOf(renamed).isRegistered(result)),
    notes: [
      ...(to === given
        ? []
        : [`It is named ${to}, in the case that the old name had.`]),
      ...notes,
      ...code.notes,
      ...leftNotes(renamed, paths, spelling, [
        ...code.names,
        ...code.symbols.keys(),
      ]),
      ...patternNotes(renamed, paths, spelling),
      ...safetyNotes(result, spelling),
      `Clients will see a breaking change: calls to ${from}, and the prompts and permissions that name it, stop working.`,
    ],
  };
}

/** Throws if a new path is taken. No file moves if another package imports one by its path. */
function possibleMoves(
  project: Project,
  scope: Scope,
  moves: Moves,
): { moves: Moves; notes: string[] } {
  for (const [path, next] of moves) {
    const loader = foreignLoader(project, scope, path);
    if (loader)
      return {
        moves: new Map(),
        notes: [`The files keep their names: ${loader} imports ${path}.`],
      };
    if (project.draft.exists(next))
      throw refused(
        "file_exists",
        `${path} would become ${next}, which exists.`,
        "Choose another name, or move that file first.",
      );
  }
  return { moves, notes: [] };
}
