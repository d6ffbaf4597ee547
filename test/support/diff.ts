import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { diff } from "../../src/commands/diff.js";

const SETTINGS = [
  "user.name=Test",
  "user.email=test@example.com",
  "commit.gpgSign=false",
  "core.excludesFile=",
];

export const git = ({ root }, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((each) => ["-c", each]), ...args], {
    cwd: root,
    encoding: "utf8",
    stdio: "pipe",
  });

/** Commits all that a folder holds, and makes it a repo first if it is none. */
export function committed(repo) {
  if (!repo.exists(".git")) git(repo, "init", "-qb", "main");
  git(repo, "add", "-A");
  git(repo, "commit", "-qm", "Change");
  return repo;
}

export const linesOf = ({ findings }) =>
  findings.map(
    ({ kind, tool, file, message }) => `${kind} ${tool ?? file}: ${message}`,
  );

/**
 * The findings for some edits, which are then undone. An edit is
 * `[file, from, to]`, `[file, text]`, or `[file]` to delete it.
 */
export function changesOf(repo, ...edits) {
  const saved = edits.map(([file]) => [
    file,
    repo.exists(file) && repo.read(file),
  ]);
  const put = (file, text) =>
    text ? repo.write(file, text) : rmSync(repo.path(file), { force: true });
  try {
    for (const [file, from, to] of edits)
      if (to === undefined) put(file, from);
      else repo.edit(file, from, to);
    return linesOf(diff({ cwd: repo.root, ref: "HEAD" }));
  } finally {
    for (const [file, text] of saved) put(file, text);
  }
}
