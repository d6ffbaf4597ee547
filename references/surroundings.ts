import { refusal } from "./errors.js";
import type { Env, Lazy, Runnable, RunOptions, ToolCall } from "./types.js";

type Variables = Record<string, string>;

export function resolve<T, Args extends unknown[]>(
  value: Lazy<T, Args>,
  ...args: Args
): T | Promise<T> {
  return typeof value === "function"
    ? (value as (...args: Args) => T | Promise<T>)(...args)
    : value;
}

/** Builds the call context: the second argument of the hooks and `call`. */
export async function readCallContext(
  runnable: Runnable,
  options: RunOptions,
  signal: AbortSignal,
  contextOf: () => Promise<unknown>,
): Promise<ToolCall<unknown, string>> {
  return {
    signal,
    callId: options.callId,
    env: pickEnv(runnable, await resolve(options.env)),
    context: await contextOf(),
    progress: options.onProgress ?? (() => undefined),
  };
}

function pickEnv({ tool, settings }: Runnable, given?: Env): Variables {
  // Values given for one user never fall back on the process's own secrets.
  const ambient: Env = given ?? globalThis.process?.env ?? {};
  const env: Variables = {};
  for (const name of tool.env.map((each) => each.replace(/\?$/, ""))) {
    const value = settings.env?.[name] || ambient[name];
    if (value) {
      env[name] = value;
    }
  }
  const missing = tool.env.filter((name) => !name.endsWith("?") && !env[name]);
  if (missing.length > 0) {
    const message = `Not set: ${missing.join(", ")}. Nothing was done. Ask the user to set it in the tool's environment, never in the chat.`;
    throw refusal("missing_env", message);
  }
  return env;
}
