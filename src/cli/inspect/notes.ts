import { EXIT, UserError } from "../../errors.js";
import { inertLines } from "../../text.js";

/** Standard output is the result's, or the protocol's; all else goes here. */
export function printNote(text: string): void {
  process.stderr.write(`${inertLines(text)}\n`);
}

/** For `catch`, where an interrupt cannot promise that nothing changed. */
export function throwAfterCalls(
  signal: AbortSignal,
): (error: unknown) => never {
  const hint = "A call that had started may have taken effect.";
  const problem = { code: "cancelled", message: "Cancelled.", hint };
  return (error) => {
    throw signal.aborted ? new UserError(problem, EXIT.cancelled) : error;
  };
}
