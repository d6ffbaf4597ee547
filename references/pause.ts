import { type AdapterOptions, type FrameworkCall, invoke } from "./adapter.js";
import type { Tool } from "./types.js";

/**
 * Whether a framework should pause its run to ask about a call. It should not
 * when the app decides by itself, or when a layer would refuse the call anyway.
 */
export async function shouldPause<Context, Request, Needs>(
  tool: Tool<Context>,
  rawArguments: unknown,
  options: AdapterOptions<Context, Request, Needs> | undefined,
  call: Pick<FrameworkCall<Request>, "request" | "callId" | "conversation">,
): Promise<boolean> {
  if (!tool.isDestructive || options?.approve || options?.approval === "host") {
    return false;
  }
  // Left unpaused, such a call would run on trust if its hooks came to pass.
  if (options?.approval === "ask-or-host") {
    return true;
  }
  // With no approver, this stops short of `call`. The real run reports errors.
  const quiet = { ...options, onError: () => undefined };
  const result = await invoke<Context, Request, Needs>(
    tool,
    rawArguments,
    quiet,
    call,
  );
  return result.ok === false && /^(approval_required|busy)$/.test(result.code);
}
