// create-agent-tool runtime: surroundings.ts revision 1 5837d2556e17331a
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { layer, Refusal } from "./errors.js";
import type {
  Awaitable,
  Env,
  Lazy,
  Runnable,
  RunOptions,
  ToolCall,
} from "./types.js";

export function resolve<T, Args extends unknown[]>(
  value: Lazy<T, Args>,
  ...args: Args
): Awaitable<T> {
  return typeof value === "function"
    ? (value as (...args: Args) => Awaitable<T>)(...args)
    : value;
}

/** Builds the second argument of the hooks and `call`. */
export function readSurroundings(
  { tool, settings }: Runnable,
  options: RunOptions,
  signal: AbortSignal,
): Promise<ToolCall<unknown, string>> {
  return layer("call", async () => ({
    signal,
    callId: options.callId,
    env: pickEnv(tool.env, settings.env, await resolve(options.env)),
    context: await resolve(settings.context ?? options.context),
    progress: options.onProgress ?? (() => undefined),
  }));
}

function pickEnv(
  names: readonly string[],
  configured: Env | undefined,
  given: Env | undefined,
): Record<string, string> {
  // Values given for one user never fall back on the process's own secrets.
  const ambient: Env =
    given ?? (typeof process === "undefined" ? {} : process.env);
  const env: Record<string, string> = {};
  const missing: string[] = [];
  for (const declared of names) {
    const name = declared.replace(/\?$/, "");
    const value = configured?.[name] || ambient[name];
    if (value) {
      env[name] = value;
    } else if (name === declared) {
      missing.push(name);
    }
  }
  if (missing.length === 0) {
    return env;
  }
  throw new Refusal(
    "call",
    "missing_env",
    `Not set: ${missing.join(", ")}. Nothing was done. Ask the user to set it in the tool's environment, never in the chat.`,
  );
}
