import pty from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { onTestFinished, vi } from "vitest";
import { CLI, cleanEnv } from "./project.js";

export const KEY = {
  enter: "\r",
  down: "\u001b[B",
  up: "\u001b[A",
  clear: "\u0015",
  ctrlC: "\u0003",
  tab: "\t",
  escape: "\u001b",
};

/** Runs the built CLI in a real pseudo-terminal, 80 by 24. */
export function openTerminal(cwd, args = [], env = {}) {
  const size = { cols: 80, rows: 24 };
  const screen = new xterm.Terminal({ ...size, allowProposedApi: true });
  const child = pty.spawn(process.execPath, [CLI, ...args], {
    ...size,
    cwd,
    name: "xterm-256color",
    env: cleanEnv(env),
  });
  let raw = "";
  child.onData((data) => {
    raw += data;
    screen.write(data);
  });
  const exited = new Promise((resolve) =>
    child.onExit(({ exitCode }) => screen.write("", () => resolve(exitCode))),
  );
  onTestFinished(() => child.kill("SIGKILL"));

  const terminal = {
    /** Resolves to the exit code. */
    exited,
    /** The bytes as sent, escape codes included. */
    raw: () => raw,
    /** All that a person could scroll through. */
    text() {
      const buffer = screen.buffer.active;
      let text = "";
      for (let row = 0; row < buffer.length; row++) {
        const line = buffer.getLine(row);
        text += (line.isWrapped ? "" : "\n") + line.translateToString(true);
      }
      return text.trim();
    },
    /** Waits until the open question, or its complaint, shows `wanted`. */
    asks: (wanted) =>
      vi.waitFor(
        () => {
          const open = /[◆▲][^◆▲◇]*$/.exec(terminal.text())?.[0] ?? "";
          if (!open.includes(wanted))
            throw new Error(`Not asked "${wanted}":\n${terminal.text()}`);
        },
        { timeout: 60_000, interval: 20 },
      ),
    type: (keys) => child.write(keys),
    async answer(question, keys = "") {
      await terminal.asks(question);
      child.write(keys + KEY.enter);
    },
  };
  return terminal;
}
