import { posix } from "node:path";
import type { Change } from "../../files/draft.js";
import { isRuntimeFile } from "../../project/stamp.js";

const ORDER = ["create", "delete", "update"];

function newRuntime(changes: readonly Change[]): Change[] {
  const copied = changes.filter(
    ({ action, after }) => action === "create" && isRuntimeFile(after ?? ""),
  );
  const run = copied.find(({ path }) => path.endsWith("/run.ts"));
  if (!run) return [];
  const attributes = `${posix.dirname(run.path)}/.gitattributes`;
  return [...copied, ...changes.filter(({ path }) => path === attributes)];
}

/** The changes worth reading one by one: all but a fresh copy of the runtime. */
export function listedChanges(changes: readonly Change[]): Change[] {
  const folded = new Set(newRuntime(changes));
  return changes.filter((change) => !folded.has(change));
}

/** `create  path` for each change, new files first, a fresh runtime on one line. */
export function changeLines(changes: readonly Change[]): string[] {
  const runtime = newRuntime(changes);
  const folder = runtime[0] && posix.dirname(runtime[0].path);
  const isSource = ({ path }: Change): number =>
    Number(/\.[cm]?tsx?$/.test(path));
  const listed = listedChanges(changes).sort(
    (a, b) =>
      ORDER.indexOf(a.action) - ORDER.indexOf(b.action) ||
      isSource(a) - isSource(b),
  );
  const lines = listed.map(({ action, path }) => `${action}  ${path}`);
  const at = listed.findIndex(
    (change) => change.action !== "create" || isSource(change),
  );
  const summary = `create  ${folder}/…  (the runtime, ${runtime.length} files; first time only)`;
  return folder
    ? lines.toSpliced(at < 0 ? lines.length : at, 0, summary)
    : lines;
}
