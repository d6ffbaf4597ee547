import { Modules } from "../check/modules.js";
import { packagesHint } from "../check/packages-hint.js";
import { padded } from "../check/table.js";
import {
  byLabel,
  entryOf,
  labelOf,
  readTools,
  SAFETY_HEADINGS,
  safetyCells,
} from "../check/tools.js";
import { Draft } from "../plan/draft.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import type { ToolEntry } from "../spec/summary.js";

export interface Listed {
  tools: ToolEntry[];
  /** The safety table, headings first, each cell padded to its column. */
  table: string[][];
  /** Where else tools may be. */
  hint: string | undefined;
}

export function list({ cwd }: { cwd?: string | undefined }): Listed {
  const location = locate(cwd);
  const project = openProject(location, new Draft(location.root));
  const tools = readTools(project, new Modules(project)).sort(byLabel);
  return {
    tools: tools.map(entryOf),
    hint: packagesHint(project),
    table: padded([
      ["Tool", ...SAFETY_HEADINGS, "File"],
      ...tools.map((tool) => [labelOf(tool), ...safetyCells(tool), tool.file]),
    ]),
  };
}
