// create-agent-tool runtime: errors.ts revision 1 04ce1f376915e739
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { preview } from "./cap.js";
import type { Awaitable, Stage } from "./types.js";

/**
 * A failure that the model should read. Say what was got, what is needed and
 * what to try. Any other thrown error is kept from the model.
 *
 * @example throw new ToolError(`No stock "${symbol}". Try stock_list_symbols.`);
 */
export class ToolError extends Error {
  override readonly name = "ToolError";
  readonly code: string;

  constructor(message: string, options: { code?: string } = {}) {
    super(message);
    this.code = options.code ?? "tool_error";
  }
}

/** What a fresh `call` throws. The context is taken only so that it is used. */
export function notImplemented(input: unknown, context?: unknown): ToolError;
export function notImplemented(input: unknown): ToolError {
  return new ToolError(
    `This tool is not implemented yet, so nothing was done with ${preview(input)}. Tell the user; a retry will not help.`,
    { code: "not_implemented" },
  );
}

/** How a layer stops the layers after it. */
export class Refusal extends ToolError {
  readonly stage: Stage;

  constructor(stage: Stage, code: string, message: string) {
    super(message, { code });
    this.stage = stage;
  }
}

/** Runs one layer, so that a `ToolError` from it carries that layer's name. */
export async function layer<T>(
  stage: Stage,
  work: () => Awaitable<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ToolError && !(error instanceof Refusal)) {
      throw new Refusal(stage, error.code, error.message);
    }
    throw error;
  }
}
