import { Node } from "ts-morph";
import type { Snapshot } from "../../model/change.js";
import type { ProjectTool, Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { holderAtTop } from "../definitions/contract.js";
import { definitionOf } from "../effects/handlers.js";
import { referencesOf } from "../modules/references.js";
import { nodeAt, sourcesOf } from "../modules/sources.js";
import { partsOfBranch } from "../syntax/guards.js";
import { isInvocation, isWithin } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { namedFunctionAround } from "../values/callers.js";
import { evaluatorOf } from "../values/evaluator.js";
import { runsOf } from "../values/runs.js";
import { CodeHash } from "./code-hash.js";
import type { Parts } from "./parts.js";
import { codeOf, readingsOf, withoutBehaviour } from "./tool-code.js";

/** The code that refers to a tool's variable or class. */
function usesOf(project: Project, tool: ProjectTool): Node[] {
  const definition = definitionOf(project, tool);
  const declaration = Node.isClassDeclaration(definition)
    ? definition
    : holderAtTop(definition);
  return declaration
    ? referencesOf(project)
        .to(declaration)
        .map(({ node }) => node)
    : [];
}

/** Where source does not show the way to a model, each use of a tool may be one. */
export function countOffers(project: Project, tool: ProjectTool): number {
  const seen = readingsOf(tool).filter(
    ({ registered }) => registered !== undefined,
  );
  return seen.length || usesOf(project, tool).length;
}

/** A hash of the conditions under which code hands a tool on. */
export function hashConditions(
  project: Project,
  tool: ProjectTool,
  parts: Parts,
): string {
  const texts = [...codeOf(project, tool), ...usesOf(project, tool)]
    .flatMap((node) => branchesAround(project, node))
    .map(({ test, arm }) => `${arm} ${parts.hashOf("registered", [test])}`);
  return [...new Set(texts)].sort().join();
}

/** The tests that only running would decide on the way to a node, each with the way that it must go. */
function branchesAround(
  project: Project,
  node: Node,
): { test: Node; arm: number }[] {
  const key = `branches ${JSON.stringify(spanOf(node))}`;
  return sourcesOf(project).untilChanged(key, () => {
    const evaluator = evaluatorOf(project);
    evaluator.refill();
    const [run] = runsOf(
      evaluator,
      node,
      namedFunctionAround(node),
      evaluator.root,
    );
    return (run?.conditions ?? []).flatMap((branch) => {
      const [test, ...arms] = partsOfBranch(branch);
      return test
        ? { test, arm: arms.findIndex((each) => isWithin(node, each)) }
        : [];
    });
  });
}

/** The lists and registrations whose tools only running would show, each hashed without the tools that are known. */
export function readOpenLists(
  project: Project,
  tools: readonly ProjectTool[],
  unresolved: readonly Span[],
): Snapshot["lists"] {
  const lists = new Set([
    ...unresolved.map((span) => nodeAt(project, span)),
    ...tools
      .filter((tool) => tool.form === "repo" && tool.registered === null)
      .flatMap(readingsOf)
      .flatMap(({ list }) => list ?? []),
  ]);
  if (lists.size === 0) return [];
  const known = new Set(tools.flatMap((tool) => codeOf(project, tool)));
  return [...lists].map((list) => {
    const hash = new CodeHash(project, (node) => known.has(node));
    const { file, line } = spanOf(list);
    const isRegistration = isInvocation(list) && list.getArguments().length > 1;
    return {
      file,
      line,
      hash: isRegistration
        ? withoutBehaviour(project, hash, list)
        : hash.of(list),
    };
  });
}
