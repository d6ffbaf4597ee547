import {
  mkdirSync,
  realpathSync,
  rmdirSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lockSync } from "proper-lockfile";
import { errnoOf, orNothing, refused } from "../util/errors.js";
import { reasonOf } from "./apply.js";

const LOCK_NAME = ".agent-tool.lock";
// A lock this long untouched was left by a killed process.
const STALE_MS = 10_000;
const WAIT_MS = 120_000;

/** Runs `work` while no other command writes to the project. */
export async function withLock<T>(
  root: string,
  work: () => Promise<T>,
): Promise<T> {
  const release = await acquire(root);
  try {
    return await work();
  } finally {
    // It may have been taken over as stale, and be no longer ours to remove.
    orNothing(release, "ERELEASED", "ENOTACQUIRED");
  }
}

async function acquire(root: string): Promise<() => void> {
  const giveUpAt = Date.now() + WAIT_MS;
  for (;;) {
    try {
      // Synchronous, so that an exit on a signal always finds it to remove.
      return lockSync(root, {
        lockfilePath: join(root, LOCK_NAME),
        // Its default, graceful-fs, is slow to load and adds nothing to these calls.
        fs: { mkdirSync, realpathSync, rmdirSync, statSync, utimesSync },
        stale: STALE_MS,
        update: 1000,
        // `apply` compares each file before it writes, so nothing is lost.
        onCompromised: () => undefined,
      });
    } catch (error) {
      // The library's own retries would also wait out a read-only folder.
      if (errnoOf(error) === undefined) throw error;
      if (errnoOf(error) !== "ELOCKED") {
        throw refused(
          "write_failed",
          `Cannot write in ${root}: ${reasonOf(error)}.`,
          "Nothing was changed. Check its permissions and the free space.",
        );
      }
      if (Date.now() > giveUpAt) {
        throw refused(
          "locked",
          "Another create-agent-tool command is still writing to this project.",
          "Wait for it to end, then run the command again.",
        );
      }
      await setTimeout(25 + Math.random() * 50);
    }
  }
}
