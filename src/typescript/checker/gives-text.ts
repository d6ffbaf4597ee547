import { type Node, ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { pathOf } from "../syntax/parse.js";
import { openProgram } from "./program.js";

/** Whether an expression is a string, or a promise of one. */
export function givesText(project: Project, expression: Node): boolean {
  const path = pathOf(expression);
  const { checker, fileAt } = openProgram(project, [path]);
  const find = (node: ts.Node): ts.Node | undefined =>
    node.pos === expression.getPos() && node.end === expression.getEnd()
      ? node
      : node.forEachChild((child) =>
          child.end >= expression.getEnd() ? find(child) : undefined,
        );
  const file = fileAt(path);
  const node = file && find(file);
  const type = node && checker.getAwaitedType(checker.getTypeAtLocation(node));
  return (
    type !== undefined &&
    !(type.flags & ts.TypeFlags.Any) &&
    checker.isTypeAssignableTo(type, checker.getStringType())
  );
}
