// create-agent-tool runtime: adapter.ts revision 3 2307cc58b34cf841
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { toJson } from "./cap.js";
import { failure, MAY_HAVE_RUN, refusal } from "./errors.js";
import { resolve } from "./surroundings.js";
import type {
  AnyTool,
  Env,
  JsonObject,
  Lazy,
  Middleware,
  OptionsFor,
  RunOptions,
  Tool,
} from "./types.js";

type Key = string | number | object;
type PerCall = Omit<RunOptions, "context" | "env">;

/** What every adapter takes. `Request` is the framework's own per-call object. */
export interface AdapterOptions<
  Context = unknown,
  Request = unknown,
  Needs = unknown,
> {
  use?: RunOptions<Context, Needs>["use"];
  approve?: RunOptions["approve"];
  approval?: RunOptions["approval"];
  maxWaitMs?: RunOptions["maxWaitMs"];
  context?:
    | Lazy<Context & NoInfer<Needs>, [Request]>
    // One object literal may serve tools that each read a part of it.
    | (Context & NoInfer<Needs> & JsonObject)
    | undefined;
  env?: Lazy<Env, [Request]> | undefined;
  /** Calls with the same value (objects by identity) share a call queue. */
  conversation?: Key | ((request: Request) => unknown) | undefined;
  /** Gets the system errors that the model is not shown. Default: stderr. */
  onError?: ((error: unknown, tool: AnyTool) => void) | undefined;
}

/** The options, required where the tool or its middleware needs a context. */
export type AdapterArguments<Context, Request, Needs> = OptionsFor<
  Context & Needs,
  AdapterOptions<NoInfer<Context>, Request, Needs>
>;

/** What a framework knows about one call. The app's own options overrule it. */
export interface FrameworkCall<Request> extends PerCall {
  request: Request;
}

/** Runs a tool for a framework. Only aborts and interrupts are thrown. */
export async function invoke<Context, Request, Needs>(
  tool: Tool<Context>,
  rawArguments: unknown,
  options: AdapterOptions<Context, Request, Needs> | undefined,
  { request, ...call }: FrameworkCall<Request>,
): ReturnType<Tool["run"]> {
  const { context, env, conversation, approve, approval, use } = options ?? {};
  const report = (error: unknown): void => {
    const log = (): void => console.error(`${tool.name} failed:`, error);
    detach(() => (options?.onError ?? log)(error, tool), log);
  };
  try {
    const result = await (tool as Tool).run(rawArguments, {
      ...call,
      use: use && [...(call.use ?? []), ...(use as Middleware[])],
      approve: approve ?? (approval === "host" ? undefined : call.approve),
      approval: call.approval ?? approval,
      onProgress: (update) => detach(() => call.onProgress?.(update), report),
      context: () => resolve(context, request),
      env: env && (() => resolve(env, request)),
      conversation: (await resolve(conversation, request)) ?? call.conversation,
      maxWaitMs: options?.maxWaitMs,
    });
    if (result.ok || !("cause" in result)) {
      return result;
    }
    const { cause, ...shown } = result;
    report(cause);
    return shown;
  } catch (error) {
    if (call.signal?.aborted || call.isInterrupt?.(error)) {
      throw error;
    }
    report(error);
    const advice = tool.isReadOnly ? "Tell the user." : MAY_HAVE_RUN;
    const message = `The tool failed internally. ${advice}`;
    const told = refusal("internal_error", message);
    return failure(tool.maxResultChars, "call", told);
  }
}

/** Runs a listener, whose failure must not become the failure of the call. */
function detach(listener: () => unknown, report: (e: unknown) => void): void {
  new Promise((done) => done(listener())).catch(report);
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
  const parts = [tool.description, tool.prompt, examples.join("\n")];
  return parts.filter(Boolean).join("\n\n");
}
