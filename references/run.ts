import { race } from "./deadline.js";
import { failure, MAY_HAVE_RUN, refusal, ToolError } from "./errors.js";
import { type Parsed, parseInput } from "./input.js";
import { runMiddleware } from "./middleware.js";
import { failureAfterWrite, present, rejectErrors } from "./output.js";
import { readCallContext, resolve } from "./surroundings.js";
import { joinCallQueue } from "./turns.js";
import type {
  Failure,
  Runnable,
  RunOptions,
  Stage,
  ToolResult,
} from "./types.js";

const REFUSALS = {
  rejected: "The input was refused and nothing was done. Try other values.",
  permission_denied:
    "This call is not permitted and nothing was done. Tell the user.",
};

/** The pipeline: parse, middleware, validate, permissions, approve, call, present. */
export async function run(
  runnable: Runnable,
  rawArguments: unknown,
  options: RunOptions,
): Promise<ToolResult> {
  const { tool, definition, settings } = runnable;
  // Joined before any await, so that calls keep the order they came in.
  const place = joinCallQueue(runnable, options);
  let stage: Stage = "input";
  let context: Promise<unknown> | undefined;
  const contextOf = async () =>
    (context ??= Promise.resolve(resolve(settings.context ?? options.context)));

  /** Runs the hooks, then `work`, within the tool's timeout. */
  function afterHooks(
    input: unknown,
    outer: AbortSignal | undefined,
    work?: typeof definition.call,
  ) {
    const hooks = [
      ["validate", "validateInput", "rejected"],
      ["permission", "checkPermissions", "permission_denied"],
    ] as const;
    async function steps(signal: AbortSignal): Promise<unknown> {
      const call = await readCallContext(runnable, options, signal, contextOf);
      for (const [layer, name, code] of hooks) {
        stage = layer;
        const hook = settings[name] ?? definition[name];
        const verdict = hook ? await hook(input, call) : true;
        // A call that was given up on must not go on to the next layer.
        signal.throwIfAborted();
        if (verdict !== true) {
          const reason = typeof verdict === "string" && verdict;
          throw refusal(code, reason || REFUSALS[code]);
        }
      }
      stage = "call";
      return rejectErrors(await work?.call(definition, input, call));
    }
    stage = "call";
    const advice = tool.isReadOnly
      ? "Try again, or ask for less."
      : MAY_HAVE_RUN;
    const message = `Timed out after ${tool.timeoutMs} ms. ${advice}`;
    const held = (signal: AbortSignal) => place.hold(() => steps(signal));
    return race(held, outer, [tool.timeoutMs, "timeout", message]);
  }

  /** All that comes after the middleware. */
  async function layers(parsed: Parsed, signal: AbortSignal | undefined) {
    const input = definition.paging?.request(parsed.input) ?? parsed.input;
    const hostApproves = options.approval === "host" && !options.approve;
    if (tool.isDestructive && !hostApproves) {
      // Nobody is asked about a call that would be refused anyway.
      await afterHooks(input, signal);
      stage = "permission";
      await place.holdForApproval(() =>
        askApproval(runnable, input, { ...options, signal }),
      );
      // Rights may have changed while a person decided.
      context = undefined;
    }
    const work = settings.call ?? definition.call;
    const returned = await afterHooks(input, signal, work);
    stage = "output";
    return present(runnable, returned, parsed);
  }

  function toFailure(error: unknown): Failure {
    if (stage === "output" && !tool.isReadOnly) {
      return failureAfterWrite(tool.maxResultChars, error);
    }
    if (error instanceof ToolError) {
      const isLate = error.code === "busy" || error.code === "timeout";
      return failure(tool.maxResultChars, isLate ? "call" : stage, error);
    }
    throw error;
  }

  try {
    let parsed: Parsed;
    try {
      parsed = await parseInput(tool, rawArguments);
      await place.wait();
    } catch (error) {
      return toFailure(error);
    }
    // Held, so that a tool which a middleware runs does not wait for this call.
    return await place.hold(() =>
      runMiddleware(runnable, parsed, options, contextOf, (signal) =>
        layers(parsed, signal).catch(toFailure),
      ),
    );
  } finally {
    place.leave();
  }
}

async function askApproval(
  { tool }: Runnable,
  input: unknown,
  { approve, approval, signal }: RunOptions,
): Promise<void> {
  const ask = approve ?? (() => approveUnasked(tool.name, approval));
  if ((await race(async () => ask(tool, input), signal)) !== true) {
    const message = `${tool.name} was not approved, so nothing was done. Do not retry unless the user asks.`;
    throw refusal("approval_denied", message);
  }
}

/** The answer where nobody can be asked: a refusal, unless the host is trusted. */
export function approveUnasked(name: string, approval: unknown): true {
  if (approval === "ask-or-host") {
    return true;
  }
  const message = `${name} is destructive and nobody could be asked to approve this call, so nothing was done. Tell the user. Its developer can register it with { approval: "ask-or-host" } to trust the host's own prompt, or with { approve }.`;
  throw refusal("approval_required", message);
}
