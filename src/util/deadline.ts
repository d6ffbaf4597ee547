import { setImmediate } from "node:timers/promises";
import { cancelled } from "./errors.js";

export const DEFAULT_TIMEOUT_MS = 20_000;
// Timers overflow above this and fire at once.
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Settles as `work` does, unless the time runs out first. */
export async function within<T>(
  ms: number,
  work: Promise<T>,
  late: () => T,
): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise((done) => (timer = setTimeout(done, ms)));
  try {
    return await Promise.race([work, expiry.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}

/** Settles as `work` does, unless the user cancels first. */
export function unlessCancelled<T>(
  signal: AbortSignal,
  work: Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(cancelled());
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    work
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", cancel));
  });
}

/** After synchronous work: a signal that came meanwhile is handled when the event loop next polls, which is between two turns. */
export async function handlePendingSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
