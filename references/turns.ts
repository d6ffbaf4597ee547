/// <reference types="node" />
import { AsyncLocalStorage } from "node:async_hooks";
import { race } from "./deadline.js";
import type { AnyTool, Runnable, RunOptions } from "./types.js";

/** One call's place in the call queue. */
export interface Place {
  /** Resolves once every earlier unsafe call has settled. */
  wait(): Promise<void>;
  /** Runs `work`. The calls that it makes queue inside this place. */
  hold<T>(work: () => Promise<T>): Promise<T>;
  /** Holds the place while a person decides, and lets reads go past. */
  holdForApproval<T>(work: () => Promise<T>): Promise<T>;
  /** Gives up the place, once the work and the calls it made have settled. */
  leave(): void;
}

interface Call {
  tool: AnyTool;
  key: unknown;
  state: "open" | "asking" | "closed";
}

/** Under each key, its calls in order of arrival, each with what starts it. */
const callQueues = new Map<unknown, Map<Call, () => void>>();
/** The unsafe calls that the running code is inside, innermost first. */
const enclosing = new AsyncLocalStorage<Call[]>();

const BUSY =
  "An earlier call is still running or awaiting approval, so nothing was done. Try again later.";

export function joinCallQueue(
  { tool, definition }: Runnable,
  { conversation, signal, maxWaitMs = 60_000 }: RunOptions,
): Place {
  const call: Call = { tool, key: conversation ?? definition, state: "open" };
  const outers = enclosing.getStore() ?? [];
  const parent = outers.find(({ state }) => state !== "closed");
  // A nested call waits for its siblings first, then for its own key, unless
  // an outer call holds that: behind it, it would wait for ever.
  const holders = parent ? outers.slice(outers.indexOf(parent)) : [];
  const isKeyFree = parent && holders.every(({ key }) => key !== call.key);
  const first = parent ?? call.key;
  const started = enter(first, call);
  let settled: Promise<unknown> = Promise.resolve();

  async function wait(stop: AbortSignal): Promise<void> {
    await started;
    if (isKeyFree && !stop.aborted) {
      await enter(call.key, call);
    }
  }

  function hold<T>(work: () => Promise<T>): Promise<T> {
    const inside = tool.isConcurrencySafe ? holders : [call, ...holders];
    const result = enclosing.run(inside, work);
    settled = Promise.allSettled([settled, result]);
    return result;
  }

  return {
    wait: () => race(wait, signal, [maxWaitMs, "busy", BUSY]),
    hold,
    holdForApproval(work) {
      // After a tick, so that an answer that comes at once lets nothing past.
      const timer = setTimeout(() => {
        call.state = "asking";
        [first, call.key].forEach(advance);
      });
      return hold(work).finally(() => {
        clearTimeout(timer);
        call.state = "open";
      });
    },
    async leave() {
      await settled;
      call.state = "closed";
      // Last in its own queue, it outlasts the calls that it made.
      await enter(call, call);
      for (const key of [call, first, call.key]) {
        if (callQueues.get(key)?.delete(call)) {
          advance(key);
        }
      }
    },
  };
}

/** Runs `work` as no part of any call, as a client in this process is. */
export function outsideCalls<T>(work: () => T): T {
  return enclosing.run([], work);
}

function enter(key: unknown, call: Call): Promise<void> {
  return new Promise((start) => {
    callQueues.set(key, (callQueues.get(key) ?? new Map()).set(call, start));
    advance(key);
  });
}

/** Starts the calls that nothing holds back. A safe call keeps no place. */
function advance(key: unknown): void {
  const queue = callQueues.get(key);
  let holder: Call | undefined;
  for (const [call, start] of queue ?? []) {
    const { isConcurrencySafe, isReadOnly } = call.tool;
    if (holder && holder.state !== "asking") {
      return;
    }
    if (isConcurrencySafe && (isReadOnly || !holder)) {
      queue?.delete(call);
      start();
    } else if (!holder) {
      holder = call;
      start();
    }
  }
  if (!holder) {
    callQueues.delete(key);
  }
}
