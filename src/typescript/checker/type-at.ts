import { type Node, ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { pathOf } from "../syntax/parse.js";
import { openProgram } from "./program.js";

/** Whether an expression is a string, or a promise of one. */
export function givesText(project: Project, expression: Node): boolean {
  const { checker, type } = typeAt(project, expression);
  const awaited = type && checker.getAwaitedType(type);
  return (
    !!awaited && checker.isTypeAssignableTo(awaited, checker.getStringType())
  );
}

/** Whether a parameter is typed as a record of any keys. */
export function takesAnyKeys(project: Project, parameter: Node): boolean {
  const { type } = typeAt(project, parameter);
  return (
    type?.getStringIndexType() !== undefined &&
    type.getProperties().length === 0
  );
}

/** `any` says nothing, so it is no type here. */
function typeAt(
  project: Project,
  wanted: Node,
): { checker: ts.TypeChecker; type: ts.Type | undefined } {
  const path = pathOf(wanted);
  const { checker, fileAt } = openProgram(project, [path]);
  const find = (node: ts.Node): ts.Node | undefined =>
    node.pos === wanted.getPos() && node.end === wanted.getEnd()
      ? node
      : node.forEachChild((child) =>
          child.end >= wanted.getEnd() ? find(child) : undefined,
        );
  const file = fileAt(path);
  const node = file && find(file);
  const type = node && checker.getTypeAtLocation(node);
  return {
    checker,
    type: type && type.flags & ts.TypeFlags.Any ? undefined : type,
  };
}
