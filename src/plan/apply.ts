import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, refused, UserError } from "../errors.js";
import { type Change, readIfPresent } from "./draft.js";
import { realTarget } from "./paths.js";

interface Staged {
  change: Change;
  target: string;
  /** The new text, until it is renamed over the target. */
  next: string;
  /** The old text, so that undoing needs no free space. */
  previous: string;
}

/**
 * Makes every change or none. All text is first written beside its target, and
 * only renames follow. It is synchronous, so no signal handler runs midway.
 */
export function apply(root: string, changes: readonly Change[]): void {
  const undo: (() => void)[] = [];
  const staged = changes.map((change): Staged => {
    const target = realTarget(join(root, change.path));
    // Fixed names: a rerun reuses and clears what a killed run left.
    const stem = join(dirname(target), `.${basename(target)}.agent-tool`);
    return { change, target, next: `${stem}-new`, previous: `${stem}-old` };
  });
  let current = "";
  try {
    for (const step of [stage, assertUnchanged, swapIn]) {
      for (const each of staged) {
        current = each.change.path;
        step(each, undo);
      }
    }
  } catch (error) {
    for (const step of undo.reverse()) attempt(step);
    if (error instanceof UserError) throw error;
    throw refused(
      "write_failed",
      `Cannot write ${current}: ${messageOf(error)}`,
      "Nothing was changed. Check its permissions and the free space, then run the command again.",
    );
  }
  for (const { previous } of staged)
    attempt(() => fs.rmSync(previous, { force: true }));
}

function stage(
  { change, target, next, previous }: Staged,
  undo: (() => void)[],
): void {
  makeFolder(dirname(target), undo);
  const old = change.before === undefined ? undefined : fs.statSync(target);
  if (old) {
    // A rename would go straight through a read-only file.
    fs.accessSync(target, fs.constants.W_OK);
    if ((old.mode & 0o222) === 0) throw new Error("the file is read-only");
  }
  for (const [file, text] of [
    [previous, change.before],
    [next, change.after],
  ] as const) {
    if (text === undefined) continue;
    const remove = (): void => fs.rmSync(file, { force: true });
    remove();
    undo.push(remove);
    fs.writeFileSync(file, text, { flag: "wx", mode: old?.mode ?? 0o666 });
    if (!old) continue;
    attempt(() => fs.chownSync(file, old.uid, old.gid));
    fs.chmodSync(file, old.mode);
  }
}

function makeFolder(folder: string, undo: (() => void)[]): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  fs.mkdirSync(folder);
  undo.push(() => fs.rmdirSync(folder));
}

function assertUnchanged({ change, target }: Staged): void {
  if (readIfPresent(target, change.path)?.toString() === change.before) return;
  throw refused(
    "changed_meanwhile",
    `${change.path} changed while the command was running.`,
    "Nothing was written. Run the command again.",
  );
}

function swapIn(
  { change, target, next, previous }: Staged,
  undo: (() => void)[],
): void {
  if (change.after === undefined) fs.unlinkSync(target);
  else fs.renameSync(next, target);
  undo.push(() =>
    change.before === undefined
      ? fs.unlinkSync(target)
      : fs.renameSync(previous, target),
  );
}

/** For steps whose failure must not stop the ones after them. */
function attempt(step: () => void): void {
  try {
    step();
  } catch {
    // The failure that matters, if any, is reported by the caller.
  }
}
