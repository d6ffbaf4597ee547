import type { Inventory } from "../../inventory/inventory.js";
import type { GuardedTool } from "../../model/contract.js";
import { entryOf } from "../../model/summary.js";
import { readAddContext } from "../../operations/add/add-context.js";
import { registerTools } from "../../operations/add/register-tools.js";
import { CONFIG_FILE, setConfig } from "../../project/config.js";
import { EXIT, UserError } from "../../util/errors.js";
import type { Repaired } from "../repair.js";

/** Registers tools as `add` would. A refusal becomes a note. */
export async function registerMissing(
  inventory: Inventory,
  tools: GuardedTool[],
): Promise<Repaired> {
  const { project } = inventory;
  const registrants = tools.map((tool) => ({
    ...entryOf(tool),
    description: tool.description ?? "",
  }));
  try {
    const context = await readAddContext(project, {});
    const { registry, notes } = await registerTools(
      context,
      registrants,
      inventory.outlines,
    );
    if (registry !== undefined && project.config.registry === undefined)
      setConfig(project.draft, ["registry"], registry);
    return { notes: [...context.notes, ...notes] };
  } catch (error) {
    const isRefusal =
      error instanceof UserError &&
      (error.exitCode === EXIT.refused || error.code === "no_registry");
    if (!isRefusal) throw error;
    return {
      notes: [
        `${error.message} Register by hand, or set "registry" in ${CONFIG_FILE} if the place is in doubt.`,
      ],
    };
  }
}
