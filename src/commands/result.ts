import type { Backup } from "../files/backup.js";
import type { Committed } from "../files/commit.js";
import type { Action } from "../files/draft.js";

/** What a writing command did, or with a dry run would do. */
export interface Outcome extends Committed {
  warnings: string[];
}

export interface WriteResult {
  ok: true;
  /** In a dry run, each has its unified diff. */
  changes: { path: string; action: Action; diff?: string }[];
  /** The copies of what was overwritten or deleted, and that git could not bring back. */
  backups: Backup[];
  warnings: string[];
}

export function toWriteResult({
  changes,
  backups,
  warnings,
}: Outcome): WriteResult {
  return {
    ok: true,
    changes: changes.map(({ path, action, diff }) => ({
      path,
      action,
      ...(diff !== undefined && { diff }),
    })),
    backups,
    warnings,
  };
}
