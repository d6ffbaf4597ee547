import { ChunkLoader } from "./chunks.js";
import { openCodeCache } from "./code-cache.js";
import { tuneV8 } from "./tune-v8.js";

/** The build fills it in. */
declare const ENTRY_CHUNK: string;

const [first = ""] = process.argv.slice(2);
const isHelp =
  process.argv.includes("--help") || process.argv.includes("--version");
const command = /^[a-z]{1,8}$/.test(first) ? first : "add";
// With these, `add` runs quite other functions than it does for a guarded tool.
const variant = ["from", "like"].find((flag) =>
  process.argv.includes(`--${flag}`),
);
const profile = isHelp ? "help" : (variant ?? command);
if (!isHelp) tuneV8();
const loader = new ChunkLoader(__dirname, openCodeCache(profile));

// A run that stopped at its arguments compiled too little to be worth keeping.
process.on("exit", (status) => status <= 1 && loader.save());
// With nothing left to do, this spares Node freeing the heap piece by piece.
// eslint-disable-next-line no-restricted-properties -- this is the command line
process.on("beforeExit", () => process.exit());
loader.load(ENTRY_CHUNK);
