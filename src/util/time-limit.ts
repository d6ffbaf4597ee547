import { createContext, Script } from "node:vm";
import { cancelled, errnoOf } from "./errors.js";

const CALL = new Script("work()");
let context: object | undefined;

/** What synchronous work gives, or nothing if it had to be stopped. */
export function withinTime<T>(ms: number, work: () => T): T | undefined {
  const scope = Object.assign((context ??= createContext()), { work });
  try {
    return CALL.runInContext(scope, { timeout: ms, breakOnSigint: true }) as T;
  } catch (error) {
    if (errnoOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw errnoOf(error) === "ERR_SCRIPT_EXECUTION_INTERRUPTED"
      ? cancelled()
      : error;
  }
}
