// Plays the wizard in a pseudo-terminal and saves its screen as docs/wizard.svg.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import pty from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { makeServer } from "../bench/fixtures.js";

// Each waits for its question. The picture is of the last screen, the preview.
const STEPS = [
  ["Name the tool", "stock_get_price\r"],
  ["Describe", "Get the latest trade price of one listed stock.\r"],
  ["Parameter 1", "symbol:string:Ticker symbol, e.g. 'AAPL'\r"],
  ["Safety", "\r"],
  ["Pagination", "\r"],
  ["Esc to cancel", ""],
] as const;
// Taller than most terminals, so that the questions stay in view.
const SIZE = { cols: 80, rows: 44 };
const COLOURS: Record<number, string> = {
  2: "#7ee787",
  3: "#e3b341",
  6: "#79c0ff",
  8: "#6e7681",
};
const [CELL, LINE] = [8.4, 17];

const root = makeServer(
  mkdtempSync(join(tmpdir(), "picture-")),
  resolve("node_modules"),
);
const screen = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
const env = { PATH: process.env.PATH ?? "", TERM: "xterm-256color" };
const child = pty.spawn(process.execPath, [resolve("dist/cli.js")], {
  ...SIZE,
  cwd: root,
  env,
});
screen.write("$ npx create-agent-tool\r\n");
let shown = "";
child.onData((data) => {
  shown += data;
  screen.write(data);
});
for (const [question, keys] of STEPS) {
  for (let left = 600; !shown.includes(question); left--) {
    if (left === 0) throw new Error(`The wizard never asked "${question}".`);
    await setTimeout(100);
  }
  child.write(keys);
}
await setTimeout(200);
child.kill();
rmSync(root, { recursive: true });

function rowOf(y: number): string {
  const line = screen.buffer.active.getLine(y);
  const runs: { x: number; fill: string; text: string }[] = [];
  for (let x = 0; line && x < line.translateToString(true).length; x++) {
    const cell = line.getCell(x);
    const fill =
      COLOURS[cell?.getFgColor() ?? -1] ??
      (cell?.isDim() ? "#9da7b3" : "#f0f6fc");
    if (runs.at(-1)?.fill !== fill) runs.push({ x, fill, text: "" });
    const run = runs.at(-1);
    if (run) run.text += cell?.getChars() || " ";
  }
  return runs
    .filter(({ text }) => text.trim())
    .map(
      ({ x, fill, text }) =>
        `<text x="${(16 + x * CELL).toFixed(1)}" y="${28 + y * LINE}" fill="${fill}">${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`,
    )
    .join("");
}

const rows = Array.from({ length: screen.buffer.active.cursorY }, (_, y) =>
  rowOf(y),
);
const [width, height] = [
  Math.ceil(32 + SIZE.cols * CELL),
  28 + rows.length * LINE,
];
writeFileSync(
  "docs/wizard.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" xml:space="preserve">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.join("\n")}
</svg>\n`,
);
