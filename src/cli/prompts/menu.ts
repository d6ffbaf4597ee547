import { moveCursor } from "node:readline";
import { styleText } from "node:util";
import { Prompt, SelectPrompt } from "@clack/core";
import { limitOptions, S_RADIO_ACTIVE, S_RADIO_INACTIVE } from "@clack/prompts";
import { inert } from "../../util/text.js";
import { answered } from "./ask.js";
import { dim, fitted, frame, room } from "./frame.js";

export interface MenuItem {
  label: string;
  /** Shown in a second column. */
  value?: string;
}

const LEAST_ITEMS = 10;

/** A choice below some lines, of which the first are shown where not all fit. */
export async function askMenu<Item extends MenuItem>(
  title: string,
  lines: readonly string[],
  items: readonly Item[],
): Promise<Item> {
  const width = Math.max(
    ...items.map(({ label, value }) =>
      value === undefined ? 0 : label.length,
    ),
  );
  const style = ({ label, value }: Item, isActive: boolean): string => {
    const lead = value === undefined ? "" : label.padEnd(width + 2);
    const mark = isActive
      ? styleText("green", S_RADIO_ACTIVE)
      : dim(S_RADIO_INACTIVE);
    const text = inert((value ?? label).replace(/\s+/g, " "));
    return fitted(text, isActive ? 3 : 1, room().columns - lead.length - 2)
      .map((line, at) =>
        at === 0
          ? `${mark} ${dim(lead)}${line}`
          : " ".repeat(lead.length + 2) + line,
      )
      .join("\n");
  };
  const prompt = new SelectPrompt({
    options: items.map((value) => ({ value })),
    render() {
      if (this.state === "submit") return "";
      if (this.state === "cancel") return frame(this.state, title, []);
      const all = lines.flatMap((line) => fitted(line));
      const spare = room().rows - fitted(title, 2).length;
      const most = Math.max(spare - Math.min(items.length, LEAST_ITEMS), 3);
      const head =
        all.length > most
          ? [...all.slice(0, most - 1), dim(`… ${all.length - most + 1} more`)]
          : all;
      const shown = limitOptions({
        options: [...items],
        cursor: this.cursor,
        style,
        rowPadding: room().rows + 4 - spare + head.length,
      });
      const keys = "↑/↓ then Enter to change an answer • Esc to cancel";
      return frame(this.state, title, [...head, "", ...shown], keys);
    },
  });
  return withNoTrace(prompt.prompt()) as Promise<Item>;
}

/** Shows text a screen at a time, until Enter. */
export async function page(title: string, text: string): Promise<void> {
  let top = 0;
  const prompt = new Prompt(
    {
      render() {
        if (this.state === "submit" || this.state === "cancel") return "";
        const lines = fitted(text.trimEnd().replaceAll("\t", "  "));
        top = Math.max(Math.min(top, lines.length - room().rows), 0);
        const shown = lines.slice(top, top + room().rows);
        const keys = `↑/↓ or Space to scroll • Enter to go back • lines ${top + 1} to ${top + shown.length} of ${lines.length}`;
        return frame(this.state, title, shown, keys);
      },
    },
    false,
  );
  prompt.on("key", (_char, { name = "" }) => {
    const { rows } = room();
    const steps: Record<string, number> = {
      up: -1,
      down: 1,
      pageup: -rows,
      pagedown: rows,
      space: rows,
    };
    top += steps[name] ?? 0;
  });
  await withNoTrace(prompt.prompt());
}

/** A prompt that ends by drawing nothing still leaves a line break. */
async function withNoTrace<T>(prompt: Promise<T | symbol>): Promise<T> {
  const answer = await answered(prompt);
  moveCursor(process.stdout, 0, -1);
  return answer;
}
