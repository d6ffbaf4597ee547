import { cancelled } from "../errors.js";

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
