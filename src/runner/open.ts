import { inventoryOf } from "../inventory/inventory.js";
import { listWorkspace } from "../inventory/workspace.js";
import { addressOfLine, labelOf } from "../model/contract.js";
import { openProject, packagesHint, type Project } from "../project/project.js";
import { locate } from "../project/root.js";
import { approvalsAt } from "../typescript/registrations/approval.js";
import { invalid } from "../util/errors.js";
import { someOf } from "../util/text.js";
import type { LoadedTool } from "./load.js";
import { MAX_LISTED } from "./pick.js";
import { type ToolFile, toolFilesOf } from "./tool-files.js";

const ADD_ONE = "Add one with create-agent-tool, or pass --cwd <project>.";
const USE_AUDIT =
  "To see such tools as a model does, pass their server's command to create-agent-tool audit --, or a saved list to audit --file.";

/** The project and its tool files. Having none is an error, not a clean result. */
export function openTools(
  cwd: string | undefined,
  hint = ADD_ONE,
): { project: Project; files: ToolFile[] } {
  const location = locate(cwd);
  const project = openProject(location);
  const inventory = inventoryOf(project);
  const files = toolFilesOf(inventory);
  if (files.length > 0) return { project, files };
  const others = listWorkspace(project).tools;
  if (others.length > 0 && others.every(({ form }) => form === "repo"))
    throw invalid(
      "no_tools",
      cannotLoad(others.map(({ name }) => name)),
      USE_AUDIT,
    );
  throw invalid(
    "no_tools",
    `No file in ${location.root} defines a tool with defineTool.`,
    (others.length > 0 && packagesHint(project)) || hint,
  );
}

function cannotLoad(names: readonly string[]): string {
  return `Only tools on the runtime can be loaded by themselves. ${names.length === 1 ? "This one is" : "These are"} in the repo's own form: ${someOf(names, MAX_LISTED)}.`;
}

/** Says which of a project's tools are not among those that are loaded. */
export function leftOutNotes(project: Project): string[] {
  const names = inventoryOf(project).repo.map(labelOf);
  return names.length > 0 ? [`${cannotLoad(names)} ${USE_AUDIT}`] : [];
}

/** For a name that no guarded tool has. */
export function assertNotRepoTool(project: Project, name: string): void {
  if (inventoryOf(project).repo.some((tool) => tool.name === name))
    throw invalid("unknown_tool", cannotLoad([name]), USE_AUDIT);
}

/** What a tool has in its app, and lacks here. */
export function warningsOn(project: Project, loaded: LoadedTool): string[] {
  return [
    ...contextWarning(project, loaded),
    ...middlewareWarning(project, loaded),
  ];
}

function contextWarning(
  { config }: Project,
  { tool, source }: LoadedTool,
): string[] {
  return source?.takesContext && config.contextModule === undefined
    ? [
        `${tool.name} takes a context. Name a module that exports one as contextModule in agent-tools.json.`,
      ]
    : [];
}

/** A tool is loaded without its registry, and so without the middleware that guards it there. */
function middlewareWarning(project: Project, { tool }: LoadedTool): string[] {
  const { guarded, uses } = inventoryOf(project);
  const nodes = guarded
    .filter(({ name }) => name === tool.name)
    .flatMap((each) => uses.of(each).map(({ node }) => node));
  const entry = approvalsAt(project, nodes).find((each) => each.hasMiddleware);
  return entry
    ? [
        `${tool.name} runs here without the middleware that it has at ${addressOfLine(entry.at)}.`,
      ]
    : [];
}
