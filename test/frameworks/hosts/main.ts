// Plays the calls in one JSON file and writes what each saw to another. It has
// a process to itself, since the frameworks set globals and signal handlers.
import { readFileSync, writeFileSync } from "node:fs";
import { play } from "./hosts.js";

globalThis.fetch = (url) => {
  throw new Error(`A fixture tried to fetch ${url}.`);
};

const [from, to] = process.argv.slice(2);
const seen = {};
for (const { key, env, ...job } of JSON.parse(readFileSync(from, "utf8"))) {
  Object.assign(process.env, env);
  seen[key] = await play(job).catch((error) => ({ crash: error.stack }));
  for (const name of Object.keys(env)) delete process.env[name];
}
writeFileSync(to, JSON.stringify(seen));
process.exit(0);
