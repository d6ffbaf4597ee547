import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import pty from "@lydell/node-pty";

export interface Sample {
  ms: number;
  /** Peak resident memory, where it was asked for. */
  mb?: number;
}

/** Extra certificates add to every start of Node, and would flatter the ratios. */
export function environment(extra: Record<string, string>): NodeJS.ProcessEnv {
  return {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    CI: undefined,
    ...extra,
  };
}

/** One whole process. It must succeed, or the figure would mean nothing. */
export function timeProcess(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Sample {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const ms = performance.now() - start;
  if (status !== 0)
    throw new Error(
      `${args.join(" ")} exited with ${status}:\n${stdout}${stderr}`,
    );
  return { ms };
}

export function timeWithMemory(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): Sample {
  const report = join(cwd, ".peak");
  const probe = `data:text/javascript,import fs from "node:fs";process.on("exit",()=>fs.writeFileSync(".peak",String(process.resourceUsage().maxRSS)))`;
  const { ms } = timeProcess(["--import", probe, ...args], cwd, env);
  return { ms, mb: Number(readFileSync(report, "utf8")) / 1024 };
}

/** From the start of a process in a pseudo-terminal until it shows `text`. */
export function timeUntilShown(
  args: string[],
  text: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Sample> {
  const start = performance.now();
  const defined = Object.fromEntries(
    Object.entries(env).filter(([, value]) => value !== undefined),
  );
  const child = pty.spawn(process.execPath, args, { cwd, env: defined });
  return new Promise((resolve, reject) => {
    let shown = "";
    let ms: number | undefined;
    child.onData((data) => {
      shown += data;
      if (ms !== undefined || !shown.includes(text)) return;
      ms = performance.now() - start;
      child.write("\u0003");
    });
    child.onExit(() =>
      ms === undefined
        ? reject(new Error(`Never saw "${text}" in:\n${shown}`))
        : resolve({ ms }),
    );
  });
}

export function median(values: number[]): number {
  return (
    values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ??
    Number.NaN
  );
}
