import { join } from "node:path";
import { LOCKS } from "package-manager-detector/constants";
import { isOnDisk } from "../../files/disk.js";
import { foldersUp, repoTop } from "../../files/folders.js";
import { toProjectPath } from "../../files/paths.js";
import { CASES } from "../../model/name.js";
import {
  commandOf,
  fetchedCommand,
  localCommand,
} from "../../project/bin-commands.js";
import { agentOf } from "../../project/package-manager.js";
import type { Project } from "../../project/project.js";
import { ownVersion } from "../../util/assets.js";
import { invalid } from "../../util/errors.js";
import { fill } from "../../util/template.js";
import { quote } from "../../util/text.js";

const CLI = "create-agent-tool";

/** The command that runs one exact release: the project's own, or else this one. */
export function pinnedCli({ root, packages }: Project): Promise<string> {
  return packages.declared(CLI) === undefined
    ? fetchedCommand(root, `${CLI}@${ownVersion()}`)
    : localCommand(root, CLI, !packages.declaresItself(CLI));
}

/** What to know when `pinnedCli` has to fetch the release. */
export function pinNotes({ packages }: Project): string[] {
  if (packages.declared(CLI) !== undefined) return [];
  return [
    `${CLI} is no dependency here, so what was written runs ${CLI}@${ownVersion()}, which works only if that release is published to your registry. Otherwise install it as a dev dependency, then run this again with --force.`,
  ];
}

/** The workflow's text, and its path from the top of the repo. */
export async function renderWorkflow(
  project: Project,
): Promise<{ path: string; text: string }> {
  const top = repoTop(project.root);
  const agent = (await agentOf(project.root)) ?? "npm";
  // Another manager's lockfile would fail a frozen install.
  const locks = Object.entries(LOCKS).filter(
    ([file, owner]) => /lock|shrinkwrap/.test(file) && agent.startsWith(owner),
  );
  const locked = foldersUp(project.root).find((up) =>
    locks.some(([file]) => isOnDisk(join(up, file))),
  );
  // In CI, Berry refuses to write a lockfile unless it is told to.
  const unlocked = agent === "yarn@berry" ? ["--no-immutable"] : [];
  const folderOf = (absolute: string): string | undefined => {
    const path = toProjectPath(top, absolute);
    if (!path.includes("${{")) return path === "." ? undefined : path;
    throw invalid(
      "invalid_option",
      `GitHub would read the folder name ${quote(path)} as an expression.`,
      "Rename the folder.",
    );
  };
  const step = (run: string, absolute: string): object => {
    const folder = folderOf(absolute);
    return { run, folder: folder && JSON.stringify(folder) };
  };
  const cli = await pinnedCli(project);
  // Path aliases may come from a tsconfig in a package, so the install comes first.
  const steps = [
    ...(/^(pnpm|yarn)/.test(agent) ? [step("corepack enable", top)] : []),
    step(
      locked
        ? commandOf(agent, "frozen", [])
        : commandOf(agent, "install", unlocked),
      locked ?? project.root,
    ),
    step(`${cli} check --strict --format github`, project.root),
  ];
  const name = CASES.kebab(`agent tools ${folderOf(project.root) ?? ""}`);
  return {
    path: `.github/workflows/${name}.yml`,
    text: fill("workflow.yml", {
      steps,
      diff: step(`${cli} diff HEAD^1`, project.root),
      isBun: agent === "bun",
      isDeno: agent === "deno",
    }),
  };
}
