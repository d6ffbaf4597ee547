import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { apply } from "./apply.js";
import { type Backup, saveCopies } from "./backup.js";
import { type Change, Draft } from "./draft.js";
import { withLock } from "./lock.js";
import { realTarget, toProjectPath } from "./paths.js";
import { recover, type Recovered } from "./staging.js";

export interface Committed {
  /** In a dry run, each has its unified diff. */
  changes: (Change & { diff?: string })[];
  backups: Backup[];
}

/**
 * Lets `plan` draft its changes, then applies all or none, under one lock.
 * A dry run is the same plan, left in memory.
 */
export async function commit<T extends { warnings: string[] }>(
  root: string,
  { dryRun = false }: { dryRun?: boolean | undefined },
  plan: (draft: Draft, recovered: Recovered[]) => Promise<T>,
): Promise<T & Committed> {
  const run = async (): Promise<T & Committed> => {
    const recovered = dryRun ? [] : recover(root);
    const draft = new Draft(root);
    const planned = {
      ...(await plan(draft, recovered)),
      changes: draft.changes(),
      backups: [] as Backup[],
    };
    if (recovered.length > 0)
      planned.warnings.unshift(
        `An interrupted command was completed first. It changed ${recovered.map(({ path }) => path).join(", ")}.`,
      );
    // Lets a Ctrl-C that came during planning be seen before the first write.
    // One turn of the event loop may skip the phase that delivers signals.
    await setImmediate();
    await setImmediate();
    if (dryRun) {
      const { diffOf } = await import("./diff.js");
      const changes = planned.changes.map((each) => ({
        ...each,
        diff: diffOf(each),
      }));
      return { ...planned, changes };
    }
    planned.backups = saveCopies(root, planned.changes);
    planned.warnings.push(...linkNotes(root, planned.changes));
    apply(root, planned.changes);
    return planned;
  };
  return dryRun ? run() : withLock(root, run);
}

/** A write through a link changes a file under another name. */
function linkNotes(root: string, changes: readonly Change[]): string[] {
  const top = realTarget(root);
  return changes.flatMap(({ path }) => {
    const real = toProjectPath(top, realTarget(join(root, path)));
    return real === path
      ? []
      : `${path} is a link: the change was made to ${real}.`;
  });
}
