// A small MCP stdio server. Its first argument says how it misbehaves.
import { spawn } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { setInterval } from "node:timers";

const [mode] = process.argv.slice(2);
// Each page's nextCursor. With `blank-end`, an empty one means that there is no more.
const CURSORS = {
  circle: ["1", "1"],
  blank: ["", "2"],
  "blank-end": ["1", ""],
};
const write = (text) => process.stdout.write(`${text}\n`);
const tool = (name) => ({
  name,
  description: `Get ${name} from the shop. Returns it.`,
  inputSchema: mode === "faulty" ? { type: "string" } : { type: "object" },
  annotations: { readOnlyHint: true },
});

if (mode === "crash") {
  process.stderr.write("TOKEN is not set\u001b[2J\n");
  process.exit(3);
}
if (mode === "hang") {
  process.on("SIGTERM", () => undefined);
  const { pid } = spawn("sleep", ["600"], { stdio: "inherit" });
  fs.writeFileSync("pids", JSON.stringify([process.pid, pid]));
  setInterval(() => undefined, 1000);
}
if (mode === "flood") write("<html>\n".repeat(5000));
if (mode === "banner") write("Listening!");

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  fs.appendFileSync("methods", `${method}\n`);
  if (id === undefined || mode === "hang") continue;
  const cursors = CURSORS[mode] ?? ["1", "2"];
  const cursor =
    mode === "blank-end" ? params?.cursor || undefined : params?.cursor;
  const page = cursors.indexOf(cursor) + 1;
  const next = cursors[page];
  const result =
    method === "initialize"
      ? {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: "shop", version: "1" },
        }
      : { tools: [tool(`get_${page}`)], nextCursor: next };
  write(JSON.stringify({ jsonrpc: "2.0", id, result }));
}
