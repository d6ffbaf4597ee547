import fs from "node:fs";
import { dirname, join } from "node:path";
import { errnoOf, messageOf, refused, UserError } from "../util/errors.js";
import type { Change } from "./draft.js";
import { readIfPresent } from "./read.js";
import { journalsOf, journalText, type Staged, stagedFor } from "./staging.js";

type Undo = (() => void)[];
type Step = (change: Change, files: Staged, undo: Undo) => void;

/**
 * Makes every change or none. All text is first written beside its target, and
 * only renames follow. It is synchronous, so no signal handler runs midway.
 */
export function apply(root: string, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  const { staging, ready } = journalsOf(root);
  const all = changes.map((change) => ({
    change,
    files: stagedFor(root, change.path),
  }));
  const undo: Undo = [];
  let current = "in the project's folder";
  const forEach = (step: Step): void => {
    for (const { change, files } of all) {
      current = change.path;
      step(change, files, undo);
    }
  };

  try {
    create(staging, journalText(changes), undo);
    forEach(stage);
    forEach(assertUnchanged);
    fs.renameSync(staging, ready);
    undo.push(() => fs.renameSync(ready, staging));
    forEach(swapIn);
  } catch (error) {
    for (const step of undo.reverse()) attempt(step);
    if (error instanceof UserError || errnoOf(error) === undefined) throw error;
    throw refused(
      "write_failed",
      `Cannot write ${current}: ${reasonOf(error)}.`,
      "Nothing was changed. Check its permissions and the free space, then run the command again.",
    );
  }
  // Should this fail, the journal stays and the next command clears up.
  attempt(() => {
    for (const { change, files } of all) {
      if (change.before !== undefined) fs.unlinkSync(files.previous);
    }
    fs.unlinkSync(ready);
  });
  for (const { change } of all)
    if (change.after === undefined)
      attempt(() => removeEmptied(root, change.path));
}

/** A repo that loads each of its tools' folders would fail on an empty one. The first folder that is not empty ends it. */
function removeEmptied(root: string, path: string): void {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder))
    fs.rmdirSync(join(root, folder));
}

/** "EACCES: permission denied", without the name of our temporary file. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/, \w+ '.*/s, "");
}

function stage(
  { before, after }: Change,
  { target, next, previous }: Staged,
  undo: Undo,
): void {
  makeFolder(dirname(target), undo);
  const old = before === undefined ? undefined : fs.statSync(target);
  if (old) {
    // A rename would go straight through a read-only file.
    fs.accessSync(target, fs.constants.W_OK);
    if ((old.mode & 0o222) === 0)
      throw Object.assign(new Error("the file is read-only"), {
        code: "EACCES",
      });
  }
  if (before !== undefined) create(previous, before, undo, old);
  if (after !== undefined) create(next, after, undo, old);
}

/** Writes a file of ours, with the owner and mode of the one that it is `like`. */
function create(file: string, text: string, undo: Undo, like?: fs.Stats): void {
  const remove = (): void => fs.rmSync(file, { force: true });
  if (fs.lstatSync(file, { throwIfNoEntry: false })) remove();
  undo.push(remove);
  fs.writeFileSync(file, text, { flag: "wx", mode: like?.mode ?? 0o666 });
  if (!like) return;
  attempt(() => fs.chownSync(file, like.uid, like.gid));
  fs.chmodSync(file, like.mode);
}

function makeFolder(folder: string, undo: Undo): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  fs.mkdirSync(folder);
  undo.push(() => fs.rmdirSync(folder));
}

function assertUnchanged({ path, before }: Change, { target }: Staged): void {
  if (readIfPresent(target, path) === before) return;
  throw refused(
    "changed_meanwhile",
    `${path} changed while the command was running.`,
    "Nothing was written. Run the command again.",
  );
}

function swapIn(
  { before, after }: Change,
  { target, next, previous }: Staged,
  undo: Undo,
): void {
  if (after === undefined) fs.unlinkSync(target);
  else fs.renameSync(next, target);
  undo.push(() =>
    before === undefined
      ? fs.unlinkSync(target)
      : fs.renameSync(previous, target),
  );
}

/** For steps whose failure must not stop the ones after them. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    // The caller reports the failed write that matters, if there is one.
    if (errnoOf(error) === undefined) throw error;
  }
}
