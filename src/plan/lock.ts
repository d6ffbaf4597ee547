import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { errnoOf, messageOf, refused } from "../errors.js";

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
    await release().catch(() => undefined);
  }
}

async function acquire(root: string): Promise<() => Promise<void>> {
  const giveUpAt = Date.now() + WAIT_MS;
  for (;;) {
    try {
      return await lock(root, {
        lockfilePath: join(root, LOCK_NAME),
        stale: STALE_MS,
        update: 1000,
        // `apply` compares each file before it writes, so nothing is lost.
        onCompromised: () => undefined,
      });
    } catch (error) {
      // The library's own retries would also wait out a read-only folder.
      if (errnoOf(error) !== "ELOCKED") {
        throw refused(
          "write_failed",
          `Cannot write in ${root}: ${messageOf(error)}`,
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
