import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { refused, UserError } from "../util/errors.js";

/** The text that `git restore` would give a file; nothing if git has none. */
export function gitText(root: string, path: string): string | undefined {
  const { status, stdout } = spawnSync(
    "git",
    ["cat-file", "blob", `:0:./${path}`],
    { cwd: root, encoding: "utf8", maxBuffer: Infinity },
  );
  return status === 0 ? stdout : undefined;
}

export function isInGit(root: string, path: string, text: string): boolean {
  // A checkout may have converted the line endings.
  const lf = (each: string | undefined): string | undefined =>
    each?.replaceAll("\r\n", "\n");
  return lf(gitText(root, path)) === lf(text);
}

/** The tracked text files below `root` that hold the text; none outside a repo. */
export function trackedWith(root: string, text: string): string[] {
  const { status, stdout } = spawnSync(
    "git",
    ["grep", "-lzIF", "--no-color", "--no-full-name", "-e", text],
    { cwd: root, encoding: "utf8", maxBuffer: Infinity },
  );
  return status === 0 ? stdout.split("\0").filter(Boolean) : [];
}

/** The repo's own folder, which every worktree shares; nothing outside a repo. */
export function gitFolder(root: string): string | undefined {
  const { status, stdout } = spawnSync(
    "git",
    ["rev-parse", "--git-common-dir"],
    { cwd: root, encoding: "utf8" },
  );
  return status === 0 ? resolve(root, stdout.trimEnd()) : undefined;
}

export function unsavedWork(what: readonly string[]): UserError {
  return refused(
    "unsaved_work",
    `Git has no copy of ${what.join(" and ")} as ${what.length > 1 ? "they are" : "it is"} now.`,
    "Commit or stage the work first, or pass --force to delete it and save a copy.",
  );
}
