import { Node, SyntaxKind } from "ts-morph";
import { CANONICAL_ORDER } from "../../model/field-order.js";
import { literal } from "../../util/literal.js";
import { hasGapAbove } from "../edit/trivia.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { descendantsOf, keyOf } from "../syntax/nodes.js";
import { parseSource } from "../syntax/parse.js";
import { evaluatorOf } from "../values/evaluator.js";
import { jsonOf } from "../zod/notes.js";
import { addMembers, replaceValue } from "./members.js";
import {
  guardedObjectOf,
  memberAt,
  notShown,
  type Revision,
  type Subject,
} from "./subject.js";

/** What a field of a guarded tool holds, if source shows all of it. */
export function jsonAt(subject: Subject, key: string): unknown {
  const member = memberAt(subject, key);
  const evaluator = evaluatorOf(subject.project);
  evaluator.refill();
  return member && jsonOf(evaluator.evaluate(heldBy(member)));
}

export async function setGuardedField(
  subject: Subject,
  key: string,
  value: boolean | number,
): Promise<Revision> {
  const { project, tool, style } = subject;
  const member = memberAt(subject, key);
  const held = member && heldBy(member);
  if (
    tool.unknown.includes(key) ||
    (held && jsonAt(subject, key) === undefined)
  )
    throw notShown(subject, key, key);
  if (!held) return addInOrder(subject, key, `${key}: ${literal(value)}`);
  const at = valueBehind(project, held);
  return { edits: [await replaceValue(at, value, style)], at };
}

/** Adds a hook as `rendered`, a new tool's file, has it. */
export function addHook(
  subject: Subject,
  key: string,
  rendered: string,
): Promise<Revision> {
  const hook = descendantsOf(parseSource("tool.ts", rendered), [
    SyntaxKind.MethodDeclaration,
    SyntaxKind.PropertyAssignment,
  ]).find((each) => keyOf(each) === key);
  // A spread may hold the hook already.
  if (!hook || subject.tool.unknown.includes("isReadOnly"))
    throw notShown(subject, key, key);
  const isSpaced = guardedObjectOf(subject).getProperties().some(hasGapAbove);
  return addInOrder(subject, key, (isSpaced ? "\n" : "") + hook.getText());
}

async function addInOrder(
  subject: Subject,
  key: string,
  code: string,
): Promise<Revision> {
  const object = guardedObjectOf(subject);
  const earlier = CANONICAL_ORDER.slice(0, CANONICAL_ORDER.indexOf(key));
  const after = object
    .getProperties()
    .findLast(
      (each) =>
        Node.isSpreadAssignment(each) || earlier.includes(keyOf(each) ?? ""),
    );
  return {
    edits: [await addMembers(object, [code], subject.style, after)],
    at: object,
  };
}
