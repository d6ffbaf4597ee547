import { listWorkspace, type WorkspaceTools } from "../inventory/workspace.js";
import { CASES } from "../model/name.js";
import { openProject } from "../project/project.js";
import { locate } from "../project/root.js";
import { invalid } from "../util/errors.js";
import { nearest, quote } from "../util/text.js";

export interface ListOptions {
  /** Only the tools of this name. */
  name?: string | undefined;
  cwd?: string | undefined;
  /** Also follows each handler, for its effects. */
  effects?: boolean | undefined;
}

export function list({
  name,
  cwd,
  effects = false,
}: ListOptions): WorkspaceTools {
  const { tools, warnings } = listWorkspace(
    openProject(locate(cwd)),
    (each) => effects && each === (name ?? each),
  );
  if (name === undefined) return { tools, warnings };
  const named = tools.filter((tool) => tool.name === name);
  if (named.length > 0) return { tools: named, warnings: [] };

  const names = tools.map((tool) => tool.name);
  const guess =
    names.find((each) => CASES.snake(each) === CASES.snake(name)) ??
    nearest(name, names);
  throw invalid(
    "unknown_tool",
    `There is no tool named ${quote(name)}.`,
    [
      guess
        ? `Did you mean ${guess}?`
        : "See them all with create-agent-tool list.",
      ...warnings,
    ].join("\n"),
  );
}
