import type { FormOptions } from "../../importers/flags/options.js";
import { addressOfLine } from "../../model/contract.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import type { Piece } from "../../typescript/footprint/footprint.js";
import { allowlistAt } from "../../typescript/footprint/mirrors.js";
import { ALLOWS } from "../../typescript/mentions/mentions.js";
import { hiddenByGate, listsNamedBy } from "../add/gates.js";

/** The sibling's entries in the allowlists that the user chose to widen, and a note for each of the rest. */
export function chosenEntries(
  project: Project,
  entries: readonly Piece[],
  spec: ToolSpec,
  { allowIn = [] }: FormOptions,
): { chosen: Piece[]; notes: string[] } {
  const lists = entries.map((piece) => ({ piece, ...allowlistAt(piece) }));
  const hiding = lists.filter(({ hides }) => hides);
  if (hiding.length > 0 && allowIn.length === 0)
    throw hiddenByGate(
      [spec],
      hiding,
      lists,
      hiding.some(({ label }) => ALLOWS.test(label)),
    );
  // Pre-approved, a destructive tool would run with nobody asked.
  const chosen = listsNamedBy(project, allowIn, lists).filter(
    ({ hides }) => hides || !spec.isDestructive,
  );
  return {
    chosen: chosen.map(({ piece }) => piece),
    notes: lists
      .filter((list) => !chosen.includes(list))
      .map(({ at, hides, label }) =>
        hides && !ALLOWS.test(label)
          ? `The list at ${addressOfLine(at)} was left alone. It may admit or leave out the tools that it names, so see which.`
          : hides
            ? `The allowlist at ${addressOfLine(at)} was left alone. The tool is not offered where that list applies.`
            : `${addressOfLine(at)} skips approval, and the tool was not added to it.`,
      ),
  };
}
