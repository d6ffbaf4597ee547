import { Node } from "ts-morph";
import type { ProjectTool } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import type { Reading } from "../definitions/reading.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { definitionOf } from "../effects/handlers.js";
import { valueBehind } from "../modules/bindings.js";
import { isFunction, isInvocation } from "../syntax/nodes.js";
import type { CodeHash } from "./code-hash.js";

export function readingsOf(tool: ProjectTool): Reading[] {
  return tool.form === "repo" ? mergedOf(tool).readings : [];
}

/** A tool's definition, and the calls that pass it on. */
export function codeOf(project: Project, tool: ProjectTool): Node[] {
  const others = readingsOf(tool).flatMap(({ node, calls }) => [
    node,
    ...calls.toReversed(),
  ]);
  return [...new Set([definitionOf(project, tool), ...others])];
}

/** The hash of a definition or a registration, less the code that runs when the tool is called. */
export function withoutBehaviour(
  project: Project,
  hash: CodeHash,
  node: Node,
): string {
  if (Node.isClassDeclaration(node))
    return hash.all(
      node.getMembers().filter((each) => !Node.isMethodDeclaration(each)),
    );
  if (!isInvocation(node)) return hash.whole(node);
  const given = node.getArguments();
  return hash.all(
    given.length === 1
      ? given
      : given.filter((each) => !isFunction(valueBehind(project, each))),
  );
}
