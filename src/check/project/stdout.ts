import { SERVERS } from "../../frameworks/index.js";
import { MCP } from "../../frameworks/mcp.js";
import { handlersOf } from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import { fileOf } from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import type { Project } from "../../project/project.js";
import {
  callsIn,
  callsWithin,
  type FoundCall,
} from "../../typescript/modules/calls.js";
import { graphOf } from "../../typescript/modules/graph.js";
import { closure } from "../../util/collections.js";
import { type Details, report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

const PRINTER = /console\s*\.(log|info|debug)\b|process\s*\.stdout\s*\.write\b/;

/** In a stdio server: what tools print, and what their imports print on loading. */
export function checkStdout(inventory: Inventory): Finding[] {
  return [...printedByGuarded(inventory), ...printedByRepo(inventory)].map(
    ({ callee, at, ...about }) =>
      report(PROJECT_RULES.noStdout, {
        ...at,
        ...about,
        message: `${callee} writes into the MCP server's protocol stream.`,
        fix: "Use console.error.",
      }),
  );
}

type Printing = FoundCall & Pick<Details, "tool" | "form">;

function servesStdio(project: Project, paths: Iterable<string>): boolean {
  return [...paths]
    .flatMap((path) => graphOf(project).links(path))
    .some(({ specifier }) =>
      SERVERS.some(({ stdio }) => stdio.test(specifier)),
    );
}

function printedByGuarded({ project, guarded, uses }: Inventory): Printing[] {
  if (!servesStdio(project, uses.reach)) return [];
  return [
    ...closure(guarded.map(fileOf), (path) => graphOf(project).targets(path)),
  ].flatMap((path) => {
    const [tool, ...others] = uses.definedIn(path);
    return callsIn(project, path, PRINTER)
      .filter(({ runsOnLoad }) => tool || runsOnLoad)
      .map((call) => ({
        ...call,
        tool: others.length === 0 ? tool?.name : undefined,
      }));
  });
}

/** Only in their handlers: their files may also hold a command line, or another transport. */
function printedByRepo(inventory: Inventory): Printing[] {
  const { project, repo } = inventory;
  const graph = graphOf(project);
  return repo
    .filter(({ framework }) => framework === MCP.id)
    .flatMap((tool) => {
      const calls = handlersOf(inventory, tool).flatMap(({ node }) =>
        callsWithin(node, PRINTER),
      );
      const isStdio =
        calls.length > 0 &&
        servesStdio(
          project,
          closure([fileOf(tool)], (path) => graph.importersOf(path)),
        );
      return isStdio
        ? calls.map((call) => ({ ...call, tool: tool.name, form: tool.form }))
        : [];
    });
}
