import { findTool } from "../../inventory/find-tool.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { addressOfLine, fileOf, labelOf } from "../../model/contract.js";
import {
  type InventoryEntry,
  toInventoryEntry,
} from "../../model/inventory-entry.js";
import type { Project } from "../../project/project.js";
import {
  ownDescriptionOf,
  setDescription,
} from "../../typescript/revise/description.js";
import { clearUnused } from "../../typescript/revise/uses.js";
import { importCalledAsValues } from "../../typescript/edit/value-imports.js";
import { keepFormatted } from "../../typescript/style/keep-formatted.js";
import { cannotParse } from "../../typescript/syntax/parse.js";
import { describeInRows } from "../add-repo/documents.js";
import { styleBeside } from "../add-repo/follow.js";
import { updateCatalog } from "../catalog.js";
import { Editor } from "./editor.js";
import { editImported } from "./imported.js";
import { paramNotes, safetyNotes, staleCopyNotes } from "./notes.js";
import type { EditOptions } from "./options.js";
import { editParams, type ParamEvent } from "./params.js";
import { registerGuarded, registerRepo } from "./register.js";
import {
  assertRepoCanHonour,
  editGuardedSafety,
  editRepoSafety,
} from "./safety.js";
import { type Pinned, pinnedOf, updateTests } from "./tests.js";

export interface Edited {
  /** The tool as it now is. */
  tool: InventoryEntry;
  /** The commands that install what the project still lacks. */
  installs: string[][];
  notes: string[];
}

/** Drafts a change to one tool, in either form, with all that must follow it. */
export async function editTool(
  project: Project,
  options: EditOptions,
): Promise<Edited> {
  // A file that cannot be read may hold the tool, or another that shares its fields.
  const [unparsed] = inventoryOf(project).unparsed;
  if (unparsed) throw cannotParse(unparsed);
  const found = findTool(inventoryOf(project), options.name);
  const style = await styleBeside(project, fileOf(found));
  const editor = new Editor(project, found, style);
  if (found.form === "repo") assertRepoCanHonour(editor, options);

  const before = pinnedOf(editor.subject);
  const events = (await editImported(editor, options))
    ? []
    : await editContract(editor, options, before);
  const isChanged = project.draft.changes().length > 0;
  let installs: string[][] = [];
  if ((options.registerIn ?? options.framework) !== undefined) {
    const { tool } = editor;
    if (tool.form === "repo") await registerRepo(editor, options);
    else installs = await registerGuarded(editor, tool, options);
  }
  importCalledAsValues(project);
  // A file that a formatter would leave alone stays so, whether or not one is set up.
  await keepFormatted(project.draft, { ...style, isEnforced: true });
  const unused = clearUnused(project);
  updateCatalog(project);

  const { tool } = editor;
  const notes = isChanged
    ? [
        ...paramNotes(editor, events),
        ...unused.map(
          ({ name, at }) =>
            `${name}, at ${addressOfLine(at)}, is no longer used.`,
        ),
        ...safetyNotes(editor, found, options.destructive),
        ...staleCopyNotes(editor, found, events),
      ]
    : [];
  return {
    tool: toInventoryEntry(tool, inventoryOf(project).isRegistered(tool)),
    installs,
    notes: [...new Set([...editor.notes, ...notes])],
  };
}

async function editContract(
  editor: Editor,
  options: EditOptions,
  before: Pinned,
): Promise<ParamEvent[]> {
  await editDescription(editor, options.description);
  const events = await editParams(editor, options);
  if (editor.tool.form === "repo") await editRepoSafety(editor, options);
  else await editGuardedSafety(editor, options);
  if (editor.project.draft.changes().length > 0)
    await updateTests(editor, before);
  return events;
}

async function editDescription(
  editor: Editor,
  text: string | undefined,
): Promise<void> {
  const { subject, tool, name, project } = editor;
  const own = ownDescriptionOf(subject) ?? tool.description;
  if (text === undefined || text === own) return;
  // A helper may add words of its own, or tidy the spaces.
  const squeezed = (each = ""): string => each.replace(/\s+/g, " ").trim();
  editor.apply(
    "its description",
    await setDescription(subject, text),
    (after) => squeezed(after.tool.description).includes(squeezed(text)),
  );
  if (!own) return;
  const all = inventoryOf(project).tools.map(labelOf);
  editor.notes.push(
    ...describeInRows(project, name, all, { before: own, after: text }),
  );
}
