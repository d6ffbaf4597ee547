import { EXIT, UserError } from "../../errors.js";
import { inert } from "../findings.js";

/** Others' text with its lines and tabs, but unable to steer a terminal or CI. */
export function inertLines(text: string): string {
  return text.replace(/[^\n\t]+/g, inert);
}

/** Standard output is the result's, or the protocol's; all else goes here. */
export function printNote(text: string): void {
  process.stderr.write(`${inertLines(text)}\n`);
}

/** For `catch`: these commands' errors quote what a server or a tool said. */
export function throwInert(error: unknown): never {
  if (!(error instanceof UserError)) throw error;
  const { code, message, hint, exitCode } = error;
  throw new UserError(
    { code, message: inert(message), hint: inertLines(hint) },
    exitCode,
  );
}

/** As `throwInert`, where an interrupt cannot promise that nothing changed. */
export function throwAfterCalls(signal: AbortSignal): typeof throwInert {
  const hint = "A call that had started may have taken effect.";
  const problem = { code: "cancelled", message: "Cancelled.", hint };
  return (error) =>
    throwInert(signal.aborted ? new UserError(problem, EXIT.cancelled) : error);
}
