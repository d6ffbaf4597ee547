import { Node, type ObjectLiteralExpression, SyntaxKind } from "ts-morph";
import {
  addressOfLine,
  labelOf,
  type ProjectTool,
  type Span,
  spanOfField,
} from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";
import type { Cloning } from "../clone/request.js";
import type { Field } from "../definitions/fields.js";
import type { Edit } from "../edit/splice.js";
import { slotsOf } from "../footprint/slots.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { nodeAt } from "../modules/sources.js";
import type { Style } from "../style/style.js";
import { isFunction, returnsOf } from "../syntax/nodes.js";

/** The tool that is being edited, as the draft has it now. */
export interface Subject {
  project: Project;
  tool: ProjectTool;
  style: Style;
  /** For a tool in the repo's form: itself as its own sibling, so that `add`'s rules for the form apply. */
  cloning?: Omit<Cloning, "printer" | "report" | "calleeIn"> | undefined;
}

export interface Revision {
  edits: Edit[];
  /** Where the changed field is written. */
  at: Node;
}

/** A guarded tool's `{ … }`. */
export function guardedObjectOf({
  project,
  tool,
}: Subject): ObjectLiteralExpression {
  const call = nodeAt(project, tool.source.definition).asKindOrThrow(
    SyntaxKind.CallExpression,
  );
  return valueBehind(project, call.getArguments()[0] ?? call).asKindOrThrow(
    SyntaxKind.ObjectLiteralExpression,
  );
}

/** The member that the inventory read a part from. */
export function memberAt(
  { project, tool }: Subject,
  path: string,
): Node | undefined {
  const span = tool.source.fields[path];
  const node = span && nodeAt(project, span);
  const parent = node?.getParent();
  return Node.isShorthandPropertyAssignment(parent) ? parent : node;
}

/** The expressions that are written for a field. A tool may be written twice, with one chosen as the app starts. */
export function valuesOf(subject: Subject, field: Field): Node[] {
  const slots = subject.cloning
    ? slotsOf(subject.cloning.sibling).all.filter(
        (slot) => slot.field === field,
      )
    : [];
  if (slots.length > 0) return slots.map(({ value }) => value);
  const member = memberAt(subject, field);
  const held = member && heldBy(member);
  if (isFunction(held) || Node.isGetAccessorDeclaration(held))
    return returnsOf(held);
  return held ? [held] : [];
}

export function notShown(
  { tool }: Subject,
  what: string,
  at: string | Span,
): Error {
  const span = typeof at === "string" ? spanOfField(tool.source, at) : at;
  return refused(
    "unknown_field",
    `Source does not show ${what} of ${labelOf(tool)} in a form that can be edited: it is worked out at ${addressOfLine(span)}.`,
    "Change it there by hand. Nothing was written.",
  );
}
