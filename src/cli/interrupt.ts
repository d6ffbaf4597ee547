const controller = new AbortController();
let isTaken = false;

/**
 * For a command with processes to stop: the first Ctrl-C aborts this signal and
 * lets the command unwind. A second one ends it at once.
 */
export function takeInterrupt(): AbortSignal {
  isTaken = true;
  return controller.signal;
}

/** Hands an interrupt to the command, if it asked for one and has had none. */
export function passInterrupt(): boolean {
  if (!isTaken || controller.signal.aborted) return false;
  controller.abort();
  return true;
}

export function wasInterrupted(): boolean {
  return controller.signal.aborted;
}
