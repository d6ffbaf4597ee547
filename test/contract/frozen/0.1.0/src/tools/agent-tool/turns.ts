// create-agent-tool runtime: turns.ts revision 1 05213f28e6b4688b
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

/// <reference types="node" />
import { AsyncLocalStorage } from "node:async_hooks";
import { race } from "./deadline.js";
import { Refusal } from "./errors.js";
import type { Runnable, RunOptions } from "./types.js";

/** One call's place in a queue. */
export interface Turn {
  /** Resolves once every earlier unsafe call has settled. */
  wait(): Promise<void>;
  /** Runs `work` in this turn. */
  hold<T>(work: () => Promise<T>): Promise<T>;
  /** Gives up the place, once the work and the calls it made have settled. */
  leave(): void;
}

interface Scope {
  isHeld: boolean;
  outer: Scope | undefined;
}

const lastUnsafe = new Map<unknown, Promise<unknown>>();
const scopes = new AsyncLocalStorage<Scope>();

export function joinQueue(
  { tool, definition }: Runnable,
  { conversation, signal, maxWaitMs = 60_000 }: RunOptions,
): Turn {
  // A call made inside an unsafe call queues under it: behind it, it would
  // wait for ever.
  let outer = scopes.getStore();
  while (outer && !outer.isHeld) {
    outer = outer.outer;
  }
  const key = outer ?? conversation ?? definition;
  const earlier = lastUnsafe.get(key);
  const release = tool.isConcurrencySafe ? undefined : block(key, earlier);
  const scope: Scope = { isHeld: false, outer };
  let settled: Promise<unknown> = Promise.resolve();

  return {
    async wait() {
      if (!earlier) {
        return;
      }
      await race(() => earlier, signal, { afterMs: maxWaitMs, refusal: busy });
    },
    hold(work) {
      if (!release) {
        return work();
      }
      scope.isHeld = true;
      const result = scopes.run(scope, work);
      settled = Promise.allSettled([result]).then(() => {
        scope.isHeld = false;
        return lastUnsafe.get(scope);
      });
      return result;
    },
    leave() {
      settled.then(release);
    },
  };
}

/** Makes later calls under `key` wait, and returns what lets them go. */
function block(key: unknown, earlier: unknown): () => void {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const done = Promise.all([earlier, released]).then(() => {
    if (lastUnsafe.get(key) === done) {
      lastUnsafe.delete(key);
    }
  });
  lastUnsafe.set(key, done);
  return release;
}

function busy(): Refusal {
  return new Refusal(
    "call",
    "busy",
    "An earlier call is still running, so nothing was done. Try again later.",
  );
}
