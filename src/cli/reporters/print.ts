import { styleText } from "node:util";
import type { Outcome } from "../../commands/result.js";
import { EXIT, type UserError } from "../../util/errors.js";
import { indent, inertLines } from "../../util/text.js";
import { changeLines, listedChanges } from "./changes.js";
import { screenWidth, wrapped } from "./wrap.js";

type Colour = "red" | "green" | "yellow" | "cyan" | "dim" | "bold";

export function paint(
  colour: Colour,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && stream.hasColors() ? styleText(colour, text) : text;
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(""));
}

export function printJson(value: unknown): void {
  printLines([JSON.stringify(value, null, 2)]);
}

export function printFailure(error: UserError, isJson: boolean): void {
  if (isJson) return printJson(error.toResult());
  const label =
    error.exitCode === EXIT.cancelled
      ? ""
      : `${paint("red", "error", process.stderr)}  `;
  const text = label
    ? `${error.message}\n${indent(error.hint, "       ")}`
    : `${error.message} ${error.hint}`;
  process.stderr.write(`${label}${inertLines(text)}\n`);
}

/** One verb per file, then what the user should know. A dry run shows its diff first. */
export async function printOutcome(
  { changes, backups, warnings }: Outcome,
  { dryRun }: { dryRun?: boolean | undefined },
): Promise<void> {
  if (dryRun) {
    const { diffOf } = await import("../../files/diff.js");
    printLines(
      listedChanges(changes).map((change) => paintDiff(diffOf(change))),
    );
  }
  printLines([
    ...changeLines(changes).map(
      (line) =>
        `  ${line.replace(/^\w+/, (verb) => paint(verb === "create" ? "green" : "yellow", verb))}`,
    ),
    ...backups.map(
      ({ copy }) => `  ${paint("cyan", "saved")}   ${inertLines(copy)}`,
    ),
    ...(changes.length === 0 ? ["  Nothing to change."] : []),
    ...warnings.flatMap((warning) => noteLines(warning)),
    ...(dryRun ? ["  Dry run: nothing was written."] : []),
  ]);
}

export function paintDiff(diff: string): string {
  return diff.replace(/^([+-]).*/gm, (line, sign) =>
    paint(sign === "+" ? "green" : "red", line),
  );
}

/** Standard output is the result's, or the protocol's; all else goes here. */
export function printNote(text: string): void {
  process.stderr.write(`${inertLines(text)}\n`);
}

const NOTE_INDENT = " ".repeat(10);

/** A note, wrapped at words unless it holds a command to paste. */
export function noteLines(note: string, columns = screenWidth()): string[] {
  const isProse = !/: (cd|npm|pnpm|yarn|bun) /.test(note);
  return inertLines(note)
    .split("\n")
    .flatMap((line) =>
      isProse
        ? wrapped(NOTE_INDENT + line, columns, NOTE_INDENT)
        : NOTE_INDENT + line,
    )
    .map((line, index) =>
      index === 0 ? `  ${paint("cyan", "note")}    ${line.trimStart()}` : line,
    );
}

export function printRunning(command: string): void {
  printNote(`Running ${command}`);
}
