import { spawnSync } from "node:child_process";
import { join, posix } from "node:path";
import { once, remembered } from "../util/collections.js";
import { errnoOf, invalid } from "../util/errors.js";
import { quote } from "../util/text.js";
import { isOnDisk } from "./disk.js";
import { type FileSource, isSkippedFolder } from "./source.js";

// Nearly all that gets read. One process fetches these, where one each would take seconds.
const READ_AHEAD = /\.([cm]?[jt]sx?|json)$/;
const DEFAULT_BRANCHES = [
  "origin/HEAD",
  "origin/main",
  "origin/master",
  "main",
  "master",
];
const UNSHALLOW =
  "This clone is shallow. Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; in GitHub Actions, give actions/checkout `fetch-depth: 0`.";

function run(root: string, args: string[], input?: string): Buffer | undefined {
  const { status, stdout, error } = spawnSync("git", args, {
    cwd: root,
    input,
    maxBuffer: Infinity,
  });
  if (errnoOf(error) === "ENOENT")
    throw invalid(
      "no_git",
      "There is no git program on the PATH.",
      "Install git and run the command again.",
    );
  return status === 0 ? stdout : undefined;
}

function git(root: string, ...args: string[]): string | undefined {
  return run(root, args)?.toString().replace(/\n$/, "");
}

/** `hint` is for a whole clone. A shallow one, or no repo at all, has a cure of its own. */
function missing(root: string, message: string, hint: string): Error {
  const isShallow = git(root, "rev-parse", "--is-shallow-repository");
  if (isShallow === undefined)
    return invalid(
      "no_git",
      `Git finds no repo that it can use at ${root}.`,
      "Run the command in a clone. `git status` there says what is wrong.",
    );
  return invalid(
    "unknown_ref",
    message,
    isShallow === "true" ? UNSHALLOW : hint,
  );
}

/** The commit at which the current branch left the default one. */
export function mergeBase(root: string): { commit: string; branch: string } {
  const names = DEFAULT_BRANCHES.map((each) => `${each}^{commit}\n`).join("");
  const types = String(
    run(root, ["cat-file", "--batch-check=%(objecttype)"], names),
  );
  const branch = DEFAULT_BRANCHES[types.split("\n").indexOf("commit")];
  const commit = branch && git(root, "merge-base", "HEAD", branch);
  if (branch && commit) return { commit, branch };
  throw missing(
    root,
    branch
      ? `Git has no commit that HEAD shares with ${branch}.`
      : `Git has no default branch: none of ${DEFAULT_BRANCHES.join(", ")} has a commit.`,
    "Name the commit to compare with, as in: create-agent-tool diff HEAD",
  );
}

interface Entry {
  id: string;
  /** The repo that holds it, which may be a submodule. */
  repo: string;
}

/** A commit's files by their paths from the repo's top, through links and submodules as a checkout has them. */
function treeOf(repo: string, ref: string): Map<string, Entry> {
  const commit = git(
    repo,
    "rev-parse",
    "--verify",
    "--end-of-options",
    `${ref}^{commit}`,
  );
  const listing =
    commit && /^\w+$/.test(commit)
      ? git(repo, "ls-tree", "-rz", "--full-tree", commit)
      : undefined;
  if (listing === undefined)
    throw missing(
      repo,
      `Git has no commit ${quote(ref)} in ${repo}.`,
      "Check the name, or run `git fetch`.",
    );
  const tree = new Map<string, Entry>();
  const links: [path: string, id: string][] = [];
  for (const [, mode, id = "", path = ""] of listing.matchAll(
    /(\d+) \w+ (\w+)\t([^\0]+)/g,
  )) {
    if (mode === "120000") links.push([path, id]);
    else if (mode !== "160000") tree.set(path, { id, repo });
    else if (isOnDisk(join(repo, path, ".git")))
      for (const [inner, entry] of treeOf(join(repo, path), id))
        tree.set(`${path}/${inner}`, entry);
  }
  const targets = blobsOf(
    repo,
    links.map(([, id]) => id),
  );
  for (const [link, id] of links) {
    const target = posix.join(link, "..", targets.get(id) ?? "", "/");
    if (`${link}/`.startsWith(target)) continue;
    for (const [path, entry] of [...tree])
      if (`${path}/`.startsWith(target))
        tree.set(link + path.slice(target.length - 1), entry);
  }
  return tree;
}

/** The text of each object that git has. */
function blobsOf(repo: string, ids: readonly string[]): Map<string, string> {
  const texts = new Map<string, string>();
  const output =
    ids.length > 0 &&
    run(repo, ["cat-file", "--batch=%(objectsize)"], `${ids.join("\n")}\n`);
  if (!output) return texts;
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", at) + 1;
    // For one that is missing, the header is all, and is no number.
    const size = Number(output.toString("utf8", at, start));
    at = Number.isNaN(size) ? start : start + size + 1;
    if (size >= 0) texts.set(id, output.toString("utf8", start, start + size));
  }
  return texts;
}

/** The files below `root` as a commit has them. Nothing is checked out. */
export function atRevision(root: string, ref: string): FileSource {
  const [up = "", prefix = ""] =
    git(root, "rev-parse", "--show-cdup", "--show-prefix")?.split("\n") ?? [];
  const top = join(root, up);
  const tree = treeOf(top, ref);
  const list = (from = "."): string[] => {
    const start = posix.join(prefix, from, "/").replace(/^\.\/$/, "");
    return [...tree.keys()]
      .filter(
        (path) =>
          path.startsWith(start) &&
          !path
            .slice(start.length)
            .split("/")
            .slice(0, -1)
            .some(isSkippedFolder),
      )
      .map((path) =>
        path.startsWith(prefix)
          ? path.slice(prefix.length)
          : posix.relative(`/${prefix}`, `/${path}`),
      )
      .sort();
  };
  const texts = once(() =>
    blobsOf(
      top,
      list()
        .filter((path) => READ_AHEAD.test(path))
        .flatMap((path) => tree.get(prefix + path) ?? [])
        .flatMap(({ id, repo }) => (repo === top ? id : [])),
    ),
  );
  return {
    list,
    read(path) {
      const entry = tree.get(posix.join(prefix, path));
      if (!entry) return undefined;
      const { id, repo } = entry;
      const text = texts().get(id) ?? blobsOf(repo, [id]).get(id);
      if (text !== undefined) return text;
      throw invalid(
        "unreadable_file",
        `Git cannot read ${path} at ${quote(ref)}.`,
        "Run `git fetch`, or `git fsck`.",
      );
    },
  };
}

/** A revision, with the files that git ignores as they are now, so that they make no difference. */
export function withIgnored(revision: FileSource, now: FileSource): FileSource {
  const lists = new Map<string, Set<string>>();
  const isIgnored = (path: string): boolean => {
    const from = /^(\.\.\/)+/.exec(path)?.[0].slice(0, -1) ?? ".";
    return (
      !remembered(lists, from, () => new Set(now.list(from))).has(path) &&
      now.read(path) !== undefined
    );
  };
  return {
    list: (from) => revision.list(from).filter((path) => !isIgnored(path)),
    read: (path) =>
      revision.read(path) ??
      (now.read(path) !== undefined && isIgnored(path)
        ? now.read(path)
        : undefined),
  };
}
