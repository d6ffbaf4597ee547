import { once } from "node:events";
import { join, relative } from "node:path";
import { resolveCommand } from "package-manager-detector/commands";
import { isOnDisk } from "../files/disk.js";
import { foldersUp } from "../files/folders.js";
import { readIfPresent } from "../files/read.js";
import { errnoOf, messageOf, refused } from "../util/errors.js";
import { parseJsonObject } from "../util/json.js";
import { shellWord } from "../util/text.js";
import type { Location } from "./root.js";

export interface Needs {
  /** Each as `name@range`. */
  dependencies: string[];
  devDependencies: string[];
  /** Set when `package.json` already lists what is missing. */
  installAll?: boolean;
}

export type Agent = Parameters<typeof resolveCommand>[0];

// Most runs have nothing to install.
const loadDetector = () => import("package-manager-detector/detect");

/** The package manager that the project's files show. */
export async function agentOf(root: string): Promise<Agent | undefined> {
  const folders = foldersUp(root);
  const { detect } = await loadDetector();
  const found = await detect({ cwd: root, stopDir: folders.at(-1) ?? root });
  // Without a `packageManager` field, only its settings file tells Berry from Yarn 1.
  const isBerry =
    found?.agent === "yarn" &&
    found.version === undefined &&
    folders.some((folder) => isOnDisk(join(folder, ".yarnrc.yml")));
  return isBerry ? "yarn@berry" : found?.agent;
}

/** pnpm and Yarn 1 add to the root of a workspace only when told to. */
function rootFlags(agent: Agent, root: string): string[] {
  if (agent.startsWith("pnpm"))
    return isOnDisk(join(root, "pnpm-workspace.yaml")) ? ["-w"] : [];
  if (agent !== "yarn") return [];
  const file = join(root, "package.json");
  const text = readIfPresent(file, file) ?? "{}";
  return "workspaces" in parseJsonObject(text, file) ? ["-W"] : [];
}

/** The project's own commands that install what is needed. */
export async function installCommands(
  root: string,
  needs: Needs,
): Promise<string[][]> {
  if (
    !needs.installAll &&
    needs.dependencies.length + needs.devDependencies.length === 0
  )
    return [];
  const agent =
    (await agentOf(root)) ?? (await loadDetector()).getUserAgent() ?? "npm";
  const add = (
    flags: string[],
    names: string[],
  ): ReturnType<typeof resolveCommand> =>
    names.length === 0
      ? null
      : resolveCommand(agent, "add", [
          ...rootFlags(agent, root),
          ...flags,
          ...names,
        ]);
  return [
    needs.installAll ? resolveCommand(agent, "install", []) : null,
    add([], needs.dependencies),
    add(["-D"], needs.devDependencies),
  ]
    .filter((resolved) => resolved !== null)
    .map(({ command, args }) => [
      command,
      ...args.map((arg, index) =>
        index === 0 && arg === "i" ? "install" : arg,
      ),
    ]);
}

/** The commands as one line, to paste where the user is. We never run this line. */
export function commandLine(
  commands: string[][],
  { cwd, root }: Location,
): string {
  const move = cwd === root ? [] : [["cd", relative(cwd, root)]];
  return [...move, ...commands]
    .map((words) => words.map(shellWord).join(" "))
    .join(" && ");
}

export type OnInstall = (line: string) => void;

/** Runs the commands in turn. `onStart` is given each as a line to show. */
export async function install(
  commands: string[][],
  location: Location,
  onStart?: OnInstall,
): Promise<void> {
  // It starts Windows' .cmd files with their arguments intact; a shell drops a range's ^.
  const { default: spawn } = await import("cross-spawn");
  for (const [index, words] of commands.entries()) {
    const [command = "", ...args] = words;
    onStart?.(commandLine([words], location));
    try {
      const child = spawn(command, args, {
        cwd: location.root,
        // Its output goes to stderr, so that ours stays one JSON object.
        stdio: ["ignore", 2, 2],
      });
      const [status, signal] = (await once(child, "close")) as [
        number | null,
        string | null,
      ];
      if (status !== 0) throw new Error(`it exited with ${status ?? signal}`);
    } catch (error) {
      const isMissing = errnoOf(error) === "ENOENT";
      const cure = isMissing
        ? `Install ${command} or put it on the PATH.`
        : `Mend what ${command} reported on stderr. If that is a peer conflict, upgrade the package that asks for the older version.`;
      throw refused(
        "install_failed",
        `The files were written, but ${command} ${isMissing ? "was not found" : `failed: ${messageOf(error)}`}.`,
        `${cure} Then install the rest: ${commandLine(commands.slice(index), location)}`,
      );
    }
  }
}
