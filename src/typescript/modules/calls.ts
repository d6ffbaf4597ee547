import { Node, SyntaxKind } from "ts-morph";
import type { Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { descendantsOf } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { sourcesOf } from "./sources.js";

export interface FoundCall {
  callee: string;
  at: Span;
  /** It stands at the top level of its module. */
  runsOnLoad: boolean;
}

/** A file's calls of a function whose whole name matches. */
export function callsIn(
  project: Project,
  path: string,
  name: RegExp,
): FoundCall[] {
  return name.test(project.draft.text(path))
    ? callsWithin(sourcesOf(project).getValid(path), name)
    : [];
}

export function callsWithin(node: Node, name: RegExp): FoundCall[] {
  if (!name.test(node.getText())) return [];
  return descendantsOf(node, SyntaxKind.CallExpression).flatMap((call) => {
    const callee = call.getExpression().getText();
    const runsOnLoad = Node.isSourceFile(call.getParent()?.getParent());
    return name.exec(callee)?.[0] === callee
      ? [{ callee, at: spanOf(call), runsOnLoad }]
      : [];
  });
}
