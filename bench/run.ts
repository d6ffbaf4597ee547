import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  handWritten,
  hygenFiles,
  makeServer,
  openApi,
  plopFiles,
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

const ROUNDS = 11;
const SCALE_ROUNDS = 3;
const CLI = resolve(process.argv[2] ?? "dist/cli.js");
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

type Jobs = Record<string, (round: number) => Sample | Promise<Sample>>;
const results = new Map<string, Sample[]>();

/** The jobs take turns, so that a busy moment hits them all. Round 0 warms up. */
async function interleave(rounds: number, jobs: Jobs): Promise<void> {
  for (let round = 0; round <= rounds; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const sample = await job(round);
      if (round > 0) results.set(name, [...(results.get(name) ?? []), sample]);
    }
  }
}

try {
  const [small, large, hundred, thousand] = [
    server(),
    server(5000),
    withTools(100),
    withTools(1000),
  ];
  const [plop, hygen] = [
    writeAll(server(), plopFiles()),
    writeAll(server(), hygenFiles()),
  ];
  await interleave(ROUNDS, {
    "node -e 0": () => timeProcess(["-e", "0"], small, env),
    plop: (round) => timeProcess([PLOP, "tool", nameOf(round)], plop, env),
    hygen: (round) =>
      timeProcess([HYGEN, "tool", "new", nameOf(round)], hygen, env),
    add: (round) => timeProcess(addArgs(round), small, env),
    "add, very first run": (round) =>
      timeProcess(addArgs(round), server(), {
        ...env,
        XDG_CACHE_HOME: join(scratch, `cold${round}`),
      }),
    "add, very first run, another style": (round) =>
      timeProcess(
        addArgs(round),
        writeAll(server(), { ".prettierrc": '{ "singleQuote": true }' }),
        { ...env, XDG_CACHE_HOME: join(scratch, `restyled${round}`) },
      ),
    "add --like, 50 tools": (round) =>
      timeProcess(
        [...addArgs(round), "--like", "shop_get_item7"],
        writeAll(server(), handWritten(50)),
        env,
      ),
    "add, 5,000 files": (round) => timeProcess(addArgs(round), large, env),
    "--help": () => timeProcess([CLI, "--help"], small, env),
    "first question": () => timeUntilShown([CLI], "Service", small, env),
    "check, 100 tools": () => timeProcess([CLI, "check"], hundred, env),
  });
  for (const root of [small, large, plop, hygen]) {
    const entries = readFileSync(join(root, "src/server.ts"), "utf8").match(
      /\(server, /g,
    )?.length;
    if (entries !== ROUNDS + 1)
      throw new Error(`${root} has ${entries} registrations.`);
  }
  await interleave(SCALE_ROUNDS, {
    "check, 100 tools, with memory": () =>
      timeWithMemory([CLI, "check"], hundred, env),
    "check, 1,000 tools": () => timeWithMemory([CLI, "check"], thousand, env),
    "import, 50 operations": () => importOf(50),
    "import, 500 operations": () => importOf(500),
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

const TARGETS: Record<string, [against: string, most: number]> = {
  add: ["plop", 0.8],
  "add, very first run": ["plop", 2],
  "add, very first run, another style": ["plop", 2],
  "add --like, 50 tools": ["plop", 1.5],
  "add, 5,000 files": ["add", 2],
  "--help": ["node -e 0", 2.5],
  "first question": ["node -e 0", 2.5],
  "check, 100 tools": ["plop", 1.5],
  "check, 1,000 tools": ["check, 100 tools, with memory", 10],
  "import, 500 operations": ["import, 50 operations", 10],
};
const middle = (name: string, key: keyof Sample): number =>
  median((results.get(name) ?? []).flatMap((each) => each[key] ?? []));

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
console.log(
  "| Job | Median ms | Peak MB | Ratio | Target |\n| --- | --- | --- | --- | --- |",
);
for (const name of results.keys()) {
  const [against, most] = TARGETS[name] ?? [];
  const ratio = against && middle(name, "ms") / middle(against, "ms");
  const verdict =
    ratio && most
      ? [
          `${ratio.toFixed(2)} × ${against}`,
          `${most}${ratio > most ? " (missed)" : ""}`,
        ]
      : ["", ""];
  console.log(
    `| ${[name, middle(name, "ms").toFixed(0), Math.round(middle(name, "mb")) || "", ...verdict].join(" | ")} |`,
  );
}
