import { posix } from "node:path";
import type { Project } from "../../project/project.js";
import { isInPackage, packageImporter } from "../../project/runtime-package.js";
import { assertKnownRevision, readStamp } from "../../project/stamp.js";
import { fingerprintOfFile } from "../../typescript/modules/sources.js";
import type { Style } from "../../typescript/style/style.js";
import { refused } from "../../util/errors.js";
import { olderCopies, ownedMisfit } from "./revisions.js";
import { outputName, renderRuntimeModule, withImports } from "./runtime.js";

interface Destination {
  project: Project;
  style: Style;
}

/** Written with a first copy, so that GitHub and GitLab collapse it in reviews. */
export const ATTRIBUTES = {
  name: ".gitattributes",
  text: "*.ts linguist-generated gitlab-generated\n",
};

/** Two runtimes would not know each other's errors, nor share a call queue. */
export function assertOneRuntime(project: Project, runtimeDir: string): void {
  const { files } = project;
  const isPackage = isInPackage(runtimeDir);
  const other = isPackage
    ? files.production.find((path) => files.isRuntime(path))
    : packageImporter(project);
  if (other === undefined) return;
  throw refused(
    "runtime_mixed",
    isPackage
      ? `The runtime is to come from the package, but ${posix.dirname(other)} holds a copy.`
      : `The runtime is to be a copy, but ${other} imports the package.`,
    `Run create-agent-tool sync --runtime ${isPackage ? "package" : "copy"} to move the project, then run this again.`,
  );
}

/** Copies the modules that are absent. Files of two revisions may not fit together, so older ones go up first. */
export async function copyRuntime(
  to: Destination,
  runtimeDir: string,
  runtimeModules: readonly string[],
): Promise<void> {
  if (isInPackage(runtimeDir)) return;
  const lacksOne = runtimeModules.some(
    (each) =>
      !to.project.draft.exists(posix.join(runtimeDir, outputName(each))),
  );
  if (lacksOne) await upgradeRuntime(to, runtimeDir);
  // An older copy is whole without the files that later releases import.
  else if (olderCopies(to.project, runtimeDir).some(({ isOwned }) => !isOwned))
    return;
  await copyAbsent(to, runtimeDir, runtimeModules);
}

/** Brings an older runtime up to this release's, for code that needs it. It refuses to lose an edit. */
export async function upgradeRuntime(
  to: Destination,
  runtimeDir: string,
): Promise<void> {
  const { project, style } = to;
  const older = olderCopies(project, runtimeDir).filter(
    ({ isOwned }) => !isOwned,
  );
  if (older.length === 0) return;
  const edited = older.find(
    ({ path, stamp }) => fingerprintOfFile(project, path) !== stamp.fingerprint,
  );
  const obstacle = edited?.path ?? ownedMisfit(project, runtimeDir);
  if (obstacle)
    throw refused(
      "runtime_outdated",
      `This needs a newer runtime, which may not fit ${edited ? "the edit to" : "your own"} ${obstacle}.`,
      "Run create-agent-tool sync to see what an upgrade would change, then run this again.",
    );
  for (const { path, stamp } of older)
    project.draft.write(
      path,
      await renderRuntimeModule(stamp.runtimeModule, style),
    );
  await copyAbsent(
    to,
    runtimeDir,
    older.map(({ stamp }) => stamp.runtimeModule),
  );
}

/** A module that is there is never touched. */
export async function copyAbsent(
  { project, style }: Destination,
  runtimeDir: string,
  runtimeModules: readonly string[],
): Promise<void> {
  const { draft, config } = project;
  const attributes = posix.join(runtimeDir, ATTRIBUTES.name);
  for (const runtimeModule of withImports(runtimeModules)) {
    const path = posix.join(runtimeDir, outputName(runtimeModule));
    const present = draft.read(path);
    const stamp = readStamp(present ?? "");
    assertKnownRevision(path, stamp);
    if (present === undefined) {
      draft.write(path, await renderRuntimeModule(runtimeModule, style));
      // Only a new copy lacks this module.
      if (runtimeModule === "run.ts" && !draft.exists(attributes))
        draft.write(attributes, ATTRIBUTES.text);
    } else if (!stamp && config.runtimeDir === undefined) {
      throw refused(
        "file_exists",
        `${path} exists and is not a copy of the runtime.`,
        "Move it away, or choose another tools folder with --dir.",
      );
    }
  }
}
