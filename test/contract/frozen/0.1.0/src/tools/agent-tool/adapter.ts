// create-agent-tool runtime: adapter.ts revision 1 98c5c1759892ce6b
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { capMessage, toJson } from "./cap.js";
import { resolve } from "./surroundings.js";
import type {
  AnyTool,
  Env,
  Lazy,
  RunOptions,
  Tool,
  ToolResult,
} from "./types.js";

type Key = string | number | object;
type PerCall = Omit<RunOptions, "context" | "env">;

/** What every adapter takes. `Request` is the framework's own per-call object. */
export interface AdapterOptions<Context = unknown, Request = unknown> {
  approve?: RunOptions["approve"];
  approval?: RunOptions["approval"];
  maxWaitMs?: RunOptions["maxWaitMs"];
  context?: Lazy<Context, [Request]> | undefined;
  env?: Lazy<Env, [Request]> | undefined;
  /** Calls with the same value (objects by identity) take turns. */
  conversation?: Key | ((request: Request) => unknown) | undefined;
  /** Gets the system errors that the model is not shown. Default: stderr. */
  onError?: ((error: unknown, tool: AnyTool) => void) | undefined;
}

/** What a framework knows about one call. The app's own options overrule it. */
export interface FrameworkCall<Request> extends PerCall {
  request: Request;
  /** Recognises errors that the framework throws to pause a run. */
  isInterrupt?: (error: unknown) => boolean;
}

/** Runs a tool for a framework. Only aborts and interrupts are thrown. */
export async function invoke<Context, Request>(
  tool: Tool<Context>,
  rawArguments: unknown,
  options: AdapterOptions<Context, Request> | undefined,
  { request, isInterrupt, ...call }: FrameworkCall<Request>,
): Promise<ToolResult> {
  const { context, env, conversation, approve, approval } = options ?? {};
  const report = (error: unknown): void =>
    reportError(error, tool, options?.onError);
  try {
    const result = await (tool as Tool).run(rawArguments, {
      ...call,
      ...((approve || approval) && { approve, approval }),
      context: () => resolve(context, request),
      env: env && (() => resolve(env, request)),
      conversation: (await resolve(conversation, request)) ?? call.conversation,
      maxWaitMs: options?.maxWaitMs,
    });
    if (result.ok || !("cause" in result)) {
      return result;
    }
    const { cause, ...failure } = result;
    report(cause);
    return failure;
  } catch (error) {
    if (call.signal?.aborted || isInterrupt?.(error)) {
      throw error;
    }
    report(error);
    const advice = tool.isReadOnly
      ? "Tell the user."
      : "It may have taken effect: check before repeating it.";
    const message = `The tool failed internally. ${advice}`;
    return {
      ok: false,
      stage: "call",
      code: "internal_error",
      message: capMessage(message, tool.maxResultChars),
    };
  }
}

function reportError(
  error: unknown,
  tool: AnyTool,
  onError: AdapterOptions["onError"],
): void {
  const log = (): void => console.error(`${tool.name} failed:`, error);
  if (!onError) {
    log();
    return;
  }
  // What a broken `onError` throws must not reach the model either.
  new Promise((done) => done(onError(error, tool))).catch(log);
}

/** The description, with the guidance that a framework has no field for. */
export function describeTool(
  tool: AnyTool,
  { hasNativeExamples = false } = {},
): string {
  const examples = (hasNativeExamples ? [] : tool.examples).map(
    ({ description, input, output }) =>
      `Example${description ? ` (${description})` : ""}: ${toJson(input)}` +
      (output === undefined ? "" : ` returns ${toJson(output)}`),
  );
  return [tool.description, tool.prompt, examples.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}
