import { posix } from "node:path";
import type { RuntimeRepair } from "../check/runtime.js";
import type { Change } from "../plan/draft.js";
import { renderPart } from "../render/runtime.js";
import { copyRuntime } from "./copy-runtime.js";
import type { Setting } from "./setting.js";

/** Restores and upgrades the runtime. Returns the changes that only `--force` would make. */
export async function repairRuntime(
  setting: Setting,
  repairs: readonly RuntimeRepair[],
): Promise<Change[]> {
  const { project, options, style, layout, warnings } = setting;
  const isBlocked =
    !options.force && repairs.some(({ state }) => state === "edited");
  const withheld: Change[] = [];
  for (const { path, state, part } of repairs) {
    // Files of two revisions may not fit together, so all go up or none.
    if (isBlocked && state === "outdated") continue;
    const after = part && (await renderPart(part, style));
    if (isBlocked && state === "edited") {
      const before = project.draft.read(path);
      withheld.push({ path, action: "update", before, after });
      continue;
    }
    project.draft.write(path, after);
    const beside = { ...layout, runtimeDir: posix.dirname(path) };
    if (part) await copyRuntime({ ...setting, layout: beside }, [part]);
  }
  if (repairs.some(({ state }) => state === "outdated")) {
    const owned = project.config.ownedFiles ?? [];
    if (isBlocked)
      warnings.push(
        "The runtime was not upgraded, since a file of it was edited.",
      );
    else if (owned.length > 0)
      warnings.push(
        `The runtime was upgraded, but not ${owned.join(", ")}: see that it still fits.`,
      );
  }
  return withheld;
}
