import { join } from "node:path";
import picomatch from "picomatch";
import { Draft } from "../files/draft.js";
import { subfolder } from "../files/source.js";
import { invalid, messageOf } from "../util/errors.js";
import { isRecord } from "../util/json.js";
import { loadLibrary } from "../util/load-library.js";
import { roleByPath } from "./files.js";
import { openProject, type Project } from "./project.js";

/**
 * The packages below a project: those that its workspace lists, and any other
 * that is no example. Fixtures are never among them.
 */
export function packagesBelow(project: Project): string[] {
  const globs = workspaceGlobs(project).map((glob) =>
    glob.replace(/^(!?)\.\/|\/$/g, "$1"),
  );
  const excluded = globs
    .filter((glob) => glob.startsWith("!"))
    .map((glob) => glob.slice(1));
  const isListed = picomatch(
    globs.filter((glob) => /^[^!]/.test(glob)),
    { ignore: excluded },
  );
  return project.files.nestedPackages.filter((folder) => {
    const role = roleByPath(`${folder}/`);
    return role === "source" || (role === "aside" && isListed(folder));
  });
}

export function openPackage(
  { cwd, root, draft }: Project,
  folder: string,
): Project {
  const location = { cwd, root: join(root, folder) };
  return openProject(
    location,
    new Draft(location.root, subfolder(draft, folder)),
  );
}

function workspaceGlobs({ packages, draft }: Project): string[] {
  const pnpm = draft.read("pnpm-workspace.yaml");
  const listed = pnpm?.trim()
    ? parseWorkspaceFile(pnpm)
    : packages.manifest.workspaces;
  const globs = isRecord(listed) ? listed.packages : listed;
  return Array.isArray(globs) ? globs.map(String) : [];
}

function parseWorkspaceFile(text: string): unknown {
  const { load, YAMLException } = loadLibrary("js-yaml");
  try {
    return load(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw invalid(
      "invalid_config",
      `Cannot parse pnpm-workspace.yaml: ${messageOf(error).split("\n")[0]}`,
      "Fix the YAML and run the command again.",
    );
  }
}
