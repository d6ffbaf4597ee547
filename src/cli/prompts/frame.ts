import { clearLine, cursorTo } from "node:readline";
import { styleText } from "node:util";
import { getColumns, getRows, type State } from "@clack/core";
import { log, S_BAR, S_BAR_END, symbol } from "@clack/prompts";
import { wrapAnsi } from "fast-wrap-ansi";
import type { UserError } from "../../util/errors.js";
import { inertLines } from "../../util/text.js";

export const dim = (text: string): string => styleText("dim", text);

/** The room inside a frame. A taller one could not be drawn again in place. */
export function room(): { columns: number; rows: number } {
  return {
    columns: getColumns(process.stdout) - 4,
    rows: getRows(process.stdout) - 4,
  };
}

/** Breaks text at words, into at most `most` lines. */
export function fitted(
  text: string,
  most = Infinity,
  columns = room().columns,
): string[] {
  const wrap = (width: number, wordWrap: boolean): string[] =>
    text.split("\n").flatMap((whole) =>
      wrapAnsi(whole, width, { hard: true, trim: false, wordWrap })
        .split("\n")
        .map((line, at) => (at > 0 ? line.replace(/^ (?! )/, "") : line)),
    );
  const lines = wrap(columns, true);
  if (lines.length <= most) return lines;
  const kept = wrap(columns - 1, most > 1).slice(0, most);
  return kept.with(-1, `${kept.at(-1)}…`);
}

/** A question as clack draws its own, with the bar beside every line. */
export function frame(
  state: State,
  title: string,
  lines: readonly string[],
  keys = "",
): string {
  const isOpen = state !== "submit" && state !== "cancel";
  const colour = state === "error" ? "yellow" : isOpen ? "cyan" : "gray";
  const [first, ...rest] = fitted(title, 2);
  return [
    styleText("gray", S_BAR),
    `${symbol(state)}  ${first}`,
    ...[...rest, ...lines].map(
      (line) => `${styleText(colour, S_BAR)}  ${line}`,
    ),
    ...(isOpen
      ? [
          `${styleText(colour, S_BAR_END)}  ${dim(fitted(keys, 1).join(""))}`,
          "",
        ]
      : []),
  ].join("\n");
}

/** Says what takes the time. A spinner would stand still, since the work holds the thread. */
export async function whileShowing<T>(
  status: string,
  work: () => Promise<T>,
): Promise<T> {
  process.stdout.write(dim(`${S_BAR}  ${status}`));
  try {
    return await work();
  } finally {
    clearLine(process.stdout, 0);
    cursorTo(process.stdout, 0);
  }
}

export function warn({ message, hint }: UserError): void {
  log.warn(fitted(inertLines(`${message} ${hint}`)).join("\n"));
}
