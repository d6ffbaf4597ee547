import { posix } from "node:path";
import { copyAbsent } from "../../forms/guarded/copy-runtime.js";
import { ownedFilesOf, ownedMisfit } from "../../forms/guarded/revisions.js";
import { renderRuntimeModule } from "../../forms/guarded/runtime.js";
import type { Inventory } from "../../inventory/inventory.js";
import { readAddContext } from "../../operations/add/add-context.js";
import type { Repaired, RepairOptions } from "../repair.js";

export interface RuntimeRepair {
  path: string;
  state: "missing" | "edited" | "outdated";
  /** The file in `references/`; none if this release has dropped it. */
  runtimeModule: string | undefined;
}

/** Restores and upgrades the runtime. An edited file is only overwritten by force. */
export async function repairRuntime(
  { project }: Inventory,
  repairs: RuntimeRepair[],
  { force }: RepairOptions,
): Promise<Repaired> {
  const context = await readAddContext(project, { register: false });
  const folder = posix.dirname(repairs[0]?.path ?? "");
  const isUpgrade = repairs.some(({ state }) => state === "outdated");
  const misfit = isUpgrade ? ownedMisfit(project, folder) : undefined;
  const isEdited = repairs.some(({ state }) => state === "edited");
  const isBlocked = !force && (isEdited || misfit !== undefined);
  // Files of two revisions may not fit together, so all go up or none.
  const due = isBlocked
    ? repairs.filter(({ state }) => state === "missing" && !isUpgrade)
    : repairs;
  for (const { path, runtimeModule } of due) {
    project.draft.write(
      path,
      runtimeModule &&
        (await renderRuntimeModule(runtimeModule, context.style)),
    );
    if (runtimeModule)
      await copyAbsent(context, posix.dirname(path), [runtimeModule]);
  }
  const owned = ownedFilesOf(project);
  const note = !isBlocked
    ? owned.length > 0 &&
      `The runtime was upgraded, but not ${owned.join(", ")}: see that it still fits.`
    : isEdited
      ? "The runtime was not upgraded, since a file of it was edited."
      : `The runtime was not upgraded, since your own ${misfit} may not fit it. Upgrade with --force, then port that file.`;
  return { notes: [...context.notes, ...(isUpgrade && note ? [note] : [])] };
}
