import { Node, type ObjectLiteralExpression } from "ts-morph";
import { type JsonSchema, misfit } from "../../model/json-schema.js";
import type { PathStep } from "../../model/param-path.js";
import { literal, propertyKey } from "../../util/literal.js";
import type { Edit } from "../edit/splice.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { keyOf, propertyOf, unwrap } from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import { jsonOf } from "../zod/notes.js";
import { addMembers, removeMembers, replaceValue } from "./members.js";
import { memberAt, type Subject } from "./subject.js";

/** Takes a parameter out of each of a guarded tool's examples, or gives it a value in those that lack one that fits. */
export async function mendExamples(
  subject: Subject,
  path: readonly PathStep[],
  fill?: { value: unknown; schema: JsonSchema; isRequired: boolean },
): Promise<Edit[]> {
  const member = memberAt(subject, "examples");
  const held = member && heldBy(member);
  const inputs = objectsIn(held && valueBehind(subject.project, held), true);
  const name = path.at(-1)?.name ?? "";
  const holders = [
    { name: "input", isList: false },
    ...path.slice(0, -1),
  ].reduce(
    (objects, step) =>
      objects.flatMap((each) =>
        objectsIn(propertyOf(each, step.name), step.isList),
      ),
    inputs,
  );
  if (!fill)
    return removeMembers(
      holders.flatMap((each) =>
        each.getProperties().filter((field) => keyOf(field) === name),
      ),
    );
  const code = `${propertyKey(name)}: ${literal(fill.value)}`;
  return Promise.all(
    holders.flatMap((each) => {
      const written = propertyOf(each, name);
      if (!written)
        return fill.isRequired ? addMembers(each, [code], subject.style) : [];
      const old = jsonOf(evaluatorOf(subject.project).evaluate(written));
      return old !== undefined && misfit(old, fill.schema)
        ? replaceValue(written, fill.value, subject.style)
        : [];
    }),
  );
}

function objectsIn(
  node: Node | undefined,
  isList: boolean,
): ObjectLiteralExpression[] {
  const inner = node && unwrap(node);
  const all =
    isList && Node.isArrayLiteralExpression(inner)
      ? inner.getElements().map(unwrap)
      : [inner];
  return all.filter(Node.isObjectLiteralExpression);
}
