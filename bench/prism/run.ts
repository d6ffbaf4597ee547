import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolEntry } from "../../src/model/summary.js";
import { makeServer } from "../fixtures.js";
import { type Call, callTools } from "./call-tools.js";

const REPO = fileURLToPath(new URL("../..", import.meta.url));
const [folder, cli = join(REPO, "dist/cli.js")] = process.argv.slice(2);
if (!folder) {
  console.error(
    "Usage: npx tsx bench/prism/run.ts <folder of API descriptions> [cli.js]",
  );
  process.exit(2);
}

async function callsOf(description: string, command: string): Promise<Call[]> {
  const root = makeServer(
    mkdtempSync(join(tmpdir(), "prism-")),
    join(REPO, "node_modules"),
  );
  try {
    const flags = ["--all", "--yes", "--json", "--no-test", "--no-register"];
    const output = execFileSync(
      process.execPath,
      [command, "import", description, ...flags],
      {
        cwd: root,
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      },
    );
    const { tools } = JSON.parse(output) as { tools: ToolEntry[] };
    return await callTools(description, root, tools);
  } finally {
    rmSync(root, { recursive: true });
  }
}

function shares(calls: Call[]): object {
  const refused = calls.filter(({ problems }) => problems.length > 0);
  const toolsOf = (some: Call[]): number =>
    new Set(some.map(({ tool }) => tool)).size;
  const share = (failed: number, all: number): string =>
    `${all - failed} of ${all} (${(100 - (100 * failed) / all).toFixed(1)}%)`;
  return {
    "Calls accepted": share(refused.length, calls.length),
    "Tools with every call accepted": share(toolsOf(refused), toolsOf(calls)),
  };
}

const rows: Record<string, object> = {};
const all: Call[] = [];
for (const name of readdirSync(folder).filter((each) =>
  /\.(json|ya?ml)$/.test(each),
)) {
  const calls = await callsOf(resolve(folder, name), resolve(cli));
  for (const call of calls)
    if (call.problems.length > 0) console.log(JSON.stringify(call));
  rows[name] = shares(calls);
  all.push(...calls);
}
console.table({ ...rows, All: shares(all) });
