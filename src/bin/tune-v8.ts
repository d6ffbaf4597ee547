import { createRequire } from "node:module";

// V8 prints an error for a flag that it lacks, so each has the versions that were seen to have it.
const FLAGS: [flag: string, versions: RegExp][] = [
  // Nearly all that is allocated on loading lives to the end, and would be copied at each doubling of the young generation.
  ["--semi-space-growth-factor=16", /^1[1-4]\./],
  // Most runs end before optimised code has paid for its compilation.
  ["--interrupt-budget=300000", /^11\.3\./],
];

// What every command loads. After a flag has changed, Node compiles its own modules anew.
const BUILT_INS = ["assert", "perf_hooks", "timers/promises"];

/** Fits V8, whose defaults are for a program that keeps running, to a run of under a second. */
export function tuneV8(): void {
  const flags = FLAGS.filter(([, versions]) =>
    versions.test(process.versions.v8),
  );
  if (flags.length === 0) return;
  const load = createRequire(process.execPath);
  for (const name of BUILT_INS) load(`node:${name}`);
  void [process.stdout, process.stderr];
  const v8 = load("node:v8") as typeof import("node:v8");
  for (const [flag] of flags) v8.setFlagsFromString(flag);
}
