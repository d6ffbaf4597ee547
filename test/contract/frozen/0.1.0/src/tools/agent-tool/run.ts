// create-agent-tool runtime: run.ts revision 1 dc0639b917daa2e7
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { capMessage } from "./cap.js";
import { race, timeoutOf } from "./deadline.js";
import { layer, Refusal } from "./errors.js";
import { parseInput } from "./input.js";
import { present } from "./output.js";
import { readSurroundings } from "./surroundings.js";
import { joinQueue } from "./turns.js";
import type {
  AnyTool,
  Awaitable,
  Runnable,
  RunOptions,
  ToolCall,
  ToolResult,
} from "./types.js";

/** The pipeline: parse, validate, check permissions, call, present. */
export async function run(
  runnable: Runnable,
  rawArguments: unknown,
  options: RunOptions,
): Promise<ToolResult> {
  const { tool, definition } = runnable;
  // Joined before any await, so that calls keep the order they came in.
  let turn = joinQueue(runnable, options);
  try {
    const asked = await layer("input", () => parseInput(tool, rawArguments));
    const input = definition.paging?.request(asked) ?? asked;

    const afterHooks = async <T>(
      work: (call: ToolCall<unknown, string>) => Awaitable<T>,
    ): Promise<T> => {
      const layers = async (signal: AbortSignal): Promise<T> => {
        const call = await readSurroundings(runnable, options, signal);
        await runHook("validate", definition.validateInput, input, call);
        await runHook("permission", definition.checkPermissions, input, call);
        return layer("call", () => work(call));
      };
      await turn.wait();
      return race(
        (signal) => turn.hold(() => layers(signal)),
        options.signal,
        timeoutOf(tool),
      );
    };

    const hostApproves = options.approval === "host" && !options.approve;
    if (tool.isDestructive && !hostApproves) {
      // Nobody is asked about a call that would be refused anyway.
      await afterHooks(() => undefined);
      turn.leave();
      await requireApproval(tool, input, options);
      turn = joinQueue(runnable, options);
    }

    const returned = await afterHooks((call) => definition.call(input, call));
    return await present(runnable, returned, asked);
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    const message = capMessage(error.message, tool.maxResultChars);
    return { ok: false, stage: error.stage, code: error.code, message };
  } finally {
    turn.leave();
  }
}

const REFUSALS = {
  validate: {
    code: "rejected",
    message: "The input was refused and nothing was done. Try other values.",
  },
  permission: {
    code: "permission_denied",
    message: "This call is not permitted and nothing was done. Tell the user.",
  },
};

async function runHook(
  stage: keyof typeof REFUSALS,
  hook: Runnable["definition"]["validateInput"],
  input: unknown,
  call: ToolCall<unknown, string>,
): Promise<void> {
  const verdict = hook ? await layer(stage, () => hook(input, call)) : true;
  // A call that was given up on must not go on to the next layer.
  call.signal.throwIfAborted();
  if (verdict === true) {
    return;
  }
  const { code, message } = REFUSALS[stage];
  const reason = typeof verdict === "string" && verdict ? verdict : message;
  throw new Refusal(stage, code, reason);
}

async function requireApproval(
  tool: AnyTool,
  input: unknown,
  { approve, signal }: RunOptions,
): Promise<void> {
  if (!approve) {
    throw new Refusal(
      "permission",
      "approval_required",
      `${tool.name} is destructive and nobody could be asked to approve this call, so nothing was done. Tell the user.`,
    );
  }
  const verdict = await race(
    () => layer("permission", () => approve(tool, input)),
    signal,
  );
  if (verdict !== true) {
    throw new Refusal(
      "permission",
      "approval_denied",
      `${tool.name} was not approved, so nothing was done. Do not retry unless the user asks.`,
    );
  }
}
