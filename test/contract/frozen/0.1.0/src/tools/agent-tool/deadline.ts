// create-agent-tool runtime: deadline.ts revision 1 14dba32688fd6d1f
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { Refusal } from "./errors.js";
import type { AnyTool } from "./types.js";

export interface Deadline {
  afterMs: number | undefined;
  refusal: () => Refusal;
}

/**
 * Settles with `work`, or as soon as `signal` aborts or the deadline passes.
 * The signal that `work` gets aborts in both cases.
 */
export async function race<T>(
  work: (signal: AbortSignal) => Promise<T>,
  signal: AbortSignal | undefined,
  deadline?: Deadline,
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const stopped = new Promise<never>((_resolve, reject) => {
    const own = controller.signal;
    own.addEventListener("abort", () => reject(own.reason));
  });
  const forward = (): void => controller.abort(signal?.reason);
  signal?.addEventListener("abort", forward);
  const timer =
    deadline?.afterMs === undefined
      ? undefined
      : setTimeout(
          () => controller.abort(deadline.refusal()),
          deadline.afterMs,
        );
  try {
    return await Promise.race([stopped, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", forward);
  }
}

export function timeoutOf(tool: AnyTool): Deadline {
  const advice = tool.isReadOnly
    ? "Try again, or ask for less."
    : "It may have taken effect: check before repeating it.";
  return {
    afterMs: tool.timeoutMs,
    refusal: () =>
      new Refusal(
        "call",
        "timeout",
        `Timed out after ${tool.timeoutMs} ms. ${advice}`,
      ),
  };
}
