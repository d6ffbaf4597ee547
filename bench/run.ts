import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { once } from "../src/util/collections.js";
import {
  handWritten,
  hygenFiles,
  makeServer,
  openApi,
  plopFiles,
  service,
  toolList,
  writeAll,
} from "./fixtures.js";
import {
  environment,
  median,
  type Sample,
  timeProcess,
  timeUntilShown,
  timeWithMemory,
} from "./measure.js";

// Usage: tsx bench/run.ts [--only <part of a row's name>]... [path of cli.js]
const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true } },
  allowPositionals: true,
});

const ROUNDS = 11;
const SCALE_ROUNDS = 3;
const CLI = resolve(positionals[0] ?? "dist/cli.js");
const PLOP = resolve("bench/node_modules/plop/bin/plop.js");
const HYGEN = resolve("bench/node_modules/hygen/dist/bin.js");

const scratch = mkdtempSync(join(tmpdir(), "agent-tool-bench-"));
const env = environment({ XDG_CACHE_HOME: join(scratch, "cache") });
let made = 0;
const server = (extraFiles = 0): string =>
  makeServer(join(scratch, `p${made++}`), resolve("node_modules"), extraFiles);
const nameOf = (round: number): string => `stock_get_price${round}`;
const addArgs = (round: number): string[] => [
  CLI,
  nameOf(round),
  "--yes",
  "--description",
  "Get one thing.",
  "--param",
  "symbol:string",
];

function withTools(count: number): string {
  const root = writeAll(server(), { "tools.json": toolList(count) });
  timeProcess([CLI, "add", "--spec", "tools.json", "--yes"], root, env);
  return root;
}

function importOf(operations: number): Sample {
  const root = writeAll(server(), { "api.json": openApi(operations) });
  return timeWithMemory(
    [CLI, "import", "api.json", "--all", "--yes"],
    root,
    env,
  );
}

/** A server whose own tools are committed, with one parameter changed since. */
function withService(count: number): string {
  const files = service(count);
  const root = writeAll(server(), { ...files, ".gitignore": "node_modules\n" });
  rmSync(join(root, ".git"), { recursive: true });
  const author = [
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@shop.example",
  ];
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    [...author, "commit", "-m", "Add tools"],
  ])
    execFileSync("git", args, { cwd: root });
  const path = "src/tools/shop-get-item0.ts";
  return writeAll(root, {
    [path]: files[path]?.replace("max(50)", "max(20)") ?? "",
  });
}

const small = once(server);
const large = once(() => server(5000));
const plop = once(() => writeAll(server(), plopFiles()));
const hygen = once(() => writeAll(server(), hygenFiles()));
const hundred = once(() => withTools(100));
const thousand = once(() => withTools(1000));
const ownHundred = once(() => withService(100));
const ownThousand = once(() => withService(1000));
const DIFF = [CLI, "diff", "--fail-on", "none"];

interface Row {
  job: (round: number) => Sample | Promise<Sample>;
  target?: [against: string, most: number];
  mostMb?: number;
  /** A slow job sits out the first rounds. */
  rounds?: number;
}

/** A job that adds an entry to one server in each round, or its figure would mean nothing. */
function adding(
  root: () => string,
  args: (round: number) => string[],
): Row["job"] {
  return (round) => {
    const sample = timeProcess(args(round), root(), env);
    const entries = readFileSync(join(root(), "src/server.ts"), "utf8").match(
      /\(server, /g,
    )?.length;
    if (entries !== round + 1)
      throw new Error(`${root()} has ${entries} registrations.`);
    return sample;
  };
}

const ROWS: Record<string, Row> = {
  "node -e 0": { job: () => timeProcess(["-e", "0"], small(), env) },
  plop: { job: adding(plop, (round) => [PLOP, "tool", nameOf(round)]) },
  hygen: {
    job: adding(hygen, (round) => [HYGEN, "tool", "new", nameOf(round)]),
  },
  add: { job: adding(small, addArgs), target: ["plop", 0.8] },
  "add, very first run": {
    job: (round) =>
      timeProcess(addArgs(round), server(), {
        ...env,
        XDG_CACHE_HOME: join(scratch, `cold${round}`),
      }),
    target: ["plop", 2],
  },
  "add, very first run, another style": {
    job: (round) =>
      timeProcess(
        addArgs(round),
        writeAll(server(), { ".prettierrc": '{ "singleQuote": true }' }),
        { ...env, XDG_CACHE_HOME: join(scratch, `restyled${round}`) },
      ),
    target: ["plop", 2],
  },
  "add --like, 50 tools": {
    job: (round) =>
      timeProcess(
        [...addArgs(round), "--like", "shop_get_item7"],
        writeAll(server(), handWritten(50)),
        env,
      ),
    target: ["plop", 1.5],
  },
  "add, 5,000 files": { job: adding(large, addArgs), target: ["add", 2] },
  "--help": {
    job: () => timeProcess([CLI, "--help"], small(), env),
    target: ["node -e 0", 2.5],
  },
  "first question": {
    job: () => timeUntilShown([CLI], "Name the tool", small(), env),
    target: ["node -e 0", 2.5],
  },
  "check, 100 tools": {
    job: () => timeProcess([CLI, "check"], hundred(), env),
    target: ["plop", 1.5],
  },
  "check, 1,000 tools": {
    job: () => timeWithMemory([CLI, "check"], thousand(), env),
    target: ["check, 100 tools", 10],
    rounds: SCALE_ROUNDS,
  },
  "check, 100 hand-written tools": {
    job: () => timeProcess([CLI, "check"], ownHundred(), env),
    target: ["plop", 1.5],
  },
  "check, 1,000 hand-written tools": {
    job: () => timeWithMemory([CLI, "check"], ownThousand(), env),
    target: ["check, 100 hand-written tools", 8],
    mostMb: 300,
    rounds: SCALE_ROUNDS,
  },
  "diff, 100 hand-written tools": {
    job: () => timeProcess(DIFF, ownHundred(), env),
    target: ["plop", 2.5],
  },
  "diff, 1,000 hand-written tools": {
    job: () => timeWithMemory(DIFF, ownThousand(), env),
    target: ["diff, 100 hand-written tools", 8],
    mostMb: 300,
    rounds: SCALE_ROUNDS,
  },
  "import, 50 operations": { job: () => importOf(50), rounds: SCALE_ROUNDS },
  "import, 500 operations": {
    job: () => importOf(500),
    target: ["import, 50 operations", 10],
    rounds: SCALE_ROUNDS,
  },
};

/** The rows that were asked for, with those that their targets are set against. */
function chosenRows(parts: readonly string[]): [string, Row][] {
  const names = new Set<string | undefined>();
  for (const part of parts) {
    const found = Object.keys(ROWS).filter((name) => name.includes(part));
    if (found.length === 0)
      throw new Error(
        `No row has "${part}" in its name. The rows are:\n${Object.keys(ROWS).join("\n")}`,
      );
    for (const name of found) names.add(name);
  }
  for (const name of names) if (name) names.add(ROWS[name]?.target?.[0]);
  return Object.entries(ROWS).filter(([name]) => names.has(name));
}

const results = new Map<string, Sample[]>();
try {
  const rows = chosenRows(values.only ?? [""]);
  for (const [name] of rows) results.set(name, []);
  // The jobs take turns, so that a busy moment hits them all. Each one's first round warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, { job, rounds = ROUNDS }] of rows) {
      if (round < ROUNDS - rounds) continue;
      const sample = await job(round);
      if (round > ROUNDS - rounds) results.get(name)?.push(sample);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

const middle = (name: string, key: keyof Sample): number =>
  median((results.get(name) ?? []).flatMap((each) => each[key] ?? []));
const judged = (got: number, most: number, unit = ""): string =>
  `${most}${unit}${got > most ? " (missed)" : ""}`;

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
console.log(
  "| Job | Median ms | Peak MB | Ratio | Target |\n| --- | --- | --- | --- | --- |",
);
for (const name of results.keys()) {
  const { target, mostMb } = ROWS[name] ?? {};
  const [ms, mb] = [middle(name, "ms"), middle(name, "mb")];
  const ratio = target ? ms / middle(target[0], "ms") : 0;
  const cells = [
    name,
    ms.toFixed(0),
    Math.round(mb) || "",
    target ? `${ratio.toFixed(2)} × ${target[0]}` : "",
    [target && judged(ratio, target[1]), mostMb && judged(mb, mostMb, " MB")]
      .filter(Boolean)
      .join(", "),
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
