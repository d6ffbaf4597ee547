import { runRules } from "../check/run-rules.js";
import { commit } from "../files/commit.js";
import { addressOfLine } from "../model/contract.js";
import type { Finding } from "../model/finding.js";
import type { InventoryEntry } from "../model/inventory-entry.js";
import { editTool } from "../operations/edit/edit.js";
import {
  checkEditOptions,
  type EditOptions,
} from "../operations/edit/options.js";
import { commandLine } from "../project/package-manager.js";
import { openProject, type Project } from "../project/project.js";
import { locate, type Location } from "../project/root.js";
import type { Outcome } from "./result.js";

export interface EditOutcome extends Outcome {
  tools: InventoryEntry[];
}

export async function edit(options: EditOptions): Promise<EditOutcome> {
  checkEditOptions(options);
  const location = locate(options.cwd);
  return commit(location.root, options, async (draft) => {
    const project = openProject(location, draft);
    const { tool, notes, installs } = await editTool(project, options);
    return {
      tools: [tool],
      warnings: [
        ...notes,
        ...(await newFindings(project, location)),
        ...(installs.length > 0
          ? [`Install what is missing: ${commandLine(installs, location)}`]
          : []),
      ],
    };
  });
}

/** What `check` will report in the changed files, and did not before: an example that no longer fits, or a guard that is now missing. */
async function newFindings(
  project: Project,
  location: Location,
): Promise<string[]> {
  const changed = new Set(project.draft.changes().map(({ path }) => path));
  if (changed.size === 0) return [];
  const findingsIn = async (each: Project): Promise<Finding[]> =>
    (await runRules(each, { force: false })).filter(
      ({ tool, file = "" }) => tool !== undefined || changed.has(file),
    );
  // A message may cite a line, and lines have moved.
  const keyOf = ({ rule, tool, message }: Finding): string =>
    [rule, tool, message.replace(/:\d+/g, "")].join();
  const after = await findingsIn(openProject(location, project.draft));
  const before =
    after.length > 0 ? await findingsIn(openProject(location)) : [];
  const known = new Set(before.map(keyOf));
  return after
    .filter((finding) => !known.has(keyOf(finding)))
    .map(
      ({ rule, file = "", line = 1, message, fix }) =>
        `${addressOfLine({ file, line })}: ${message} ${fix} (${rule})`,
    );
}
