import * as z from "zod";
import { commit } from "../files/commit.js";
import type { InventoryEntry } from "../model/inventory-entry.js";
import { renameTool } from "../operations/rename/rename.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import { assertOptions } from "../util/validate.js";
import type { Outcome } from "./result.js";

export interface RenameOptions {
  /** The tool's name now. */
  name: string;
  newName: string;
  cwd?: string | undefined;
  dryRun?: boolean | undefined;
}

// A misspelt `dryRun` must not write.
const optionsSchema = z.strictObject({
  name: z.string(),
  newName: z.string(),
  cwd: z.string().optional(),
  dryRun: z.boolean().optional(),
});

export async function rename(
  options: RenameOptions,
): Promise<Outcome & { tools: InventoryEntry[] }> {
  assertOptions(optionsSchema, options);
  const location = locate(options.cwd);
  return commit(location.root, options, async (draft) => {
    const { tool, notes } = await renameTool(
      openProject(location, draft),
      options.name,
      options.newName,
    );
    return { tools: [tool], warnings: notes };
  });
}
