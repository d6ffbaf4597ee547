// create-agent-tool runtime: middleware.ts revision 3 6fe8990af778de47
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { toJson } from "./cap.js";
import { race } from "./deadline.js";
import { failure, MAY_HAVE_RUN, refusal, ToolError } from "./errors.js";
import type { Parsed } from "./input.js";
import { COMPLETED, failureAfterWrite, presentAgain } from "./output.js";
import type {
  Failure,
  Middleware,
  Runnable,
  RunOptions,
  ToolResult,
} from "./types.js";

/** Runs `layers` inside the middleware of `use`, the first outermost. */
export function runMiddleware(
  runnable: Runnable,
  parsed: Parsed,
  options: RunOptions,
  contextOf: () => Promise<unknown>,
  layers: (signal: AbortSignal | undefined) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { tool } = runnable;
  const { maxResultChars: max, timeoutMs } = tool;
  const use = [...(options.use ?? [])];
  /** What the model must hear of a write, whatever failure is put in its place. */
  let advice = "";

  async function from(
    index: number,
    signal?: AbortSignal,
  ): Promise<ToolResult> {
    if (index < use.length) {
      return around(use[index] as Middleware, signal, (inner) =>
        from(index + 1, inner),
      );
    }
    advice = tool.isReadOnly ? "" : MAY_HAVE_RUN;
    const result = await layers(signal);
    if (result.ok !== false || result.stage === "output") {
      advice &&= COMPLETED;
    } else if (result.code !== "timeout") {
      advice = "";
    }
    return result;
  }

  function advised(given: Failure): Failure {
    const { code, message } = given;
    const stage = advice === COMPLETED ? "output" : given.stage;
    const text = message.includes(advice) ? message : `${advice} ${message}`;
    return { ...given, ...failure(max, stage, refusal(code, text)) };
  }

  async function around(
    middleware: Middleware,
    outer: AbortSignal | undefined,
    rest: (signal: AbortSignal) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    const stop = new AbortController();
    const forward = (): void => stop.abort(outer?.reason);
    const expire = (): void =>
      stop.abort(refusal("timeout", `Timed out after ${timeoutMs} ms.`));
    // The clock stops during `next`, which has its own and may wait for a person.
    const startClock = () => timeoutMs && setTimeout(expire, timeoutMs);
    let timer = startClock();
    let state = "ready" as "ready" | "running" | "spent" | "over";
    let seen: { text: string; data: string } | undefined;
    let interrupt: unknown;

    async function runRest(): Promise<ToolResult> {
      if (state !== "ready") {
        throw new Error(
          "A middleware called next() again, or too late. Only a read-only tool may be retried, one try at a time.",
        );
      }
      state = "running";
      clearTimeout(timer);
      try {
        const result = await rest(stop.signal);
        seen = result.ok
          ? { text: result.text, data: toJson(result.data) }
          : undefined;
        return result;
      } catch (error) {
        interrupt = options.isInterrupt?.(error) ? error : undefined;
        throw error;
      } finally {
        if (state === "running") {
          state = tool.isReadOnly ? "ready" : "spent";
          timer = startClock();
        }
      }
    }
    function next(): Promise<ToolResult> {
      const result = runRest();
      // Left unawaited, a rejection would end the process.
      Promise.allSettled([result]);
      return result;
    }

    try {
      outer?.throwIfAborted();
      outer?.addEventListener("abort", forward);
      const result = await race(async () => {
        const context = await contextOf();
        stop.signal.throwIfAborted();
        const { input } = parsed;
        const { callId } = options;
        const call = { tool, input, context, signal: stop.signal, callId };
        return middleware(call, next);
      }, stop.signal);
      if (interrupt) {
        throw interrupt;
      }
      if (result?.ok === false) {
        return advised(result);
      }
      if (result?.ok !== true || state === "running") {
        throw new Error(
          "A middleware must return a result: its own, or the one that it awaited from next().",
        );
      }
      // The model reads `text`, so a change to `data` alone must reach that too.
      const isStale =
        result.text === seen?.text && toJson(result.data) !== seen?.data;
      const text = isStale ? undefined : result.text;
      return await presentAgain(runnable, { ...result, text }, parsed);
    } catch (error) {
      if (interrupt || outer?.aborted) {
        throw interrupt ?? error;
      }
      if (error instanceof ToolError) {
        const stage = error.code === "timeout" ? "call" : "permission";
        return advised(failure(Infinity, stage, error));
      }
      if (advice === COMPLETED) {
        return failureAfterWrite(max, error);
      }
      throw error;
    } finally {
      if (state === "running") {
        stop.abort();
      }
      state = "over";
      clearTimeout(timer);
      outer?.removeEventListener("abort", forward);
    }
  }

  return from(0, options.signal);
}
