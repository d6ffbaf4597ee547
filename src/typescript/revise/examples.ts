import { Node, type ObjectLiteralExpression } from "ts-morph";
import type { PathStep } from "../../model/param-path.js";
import { literal, propertyKey } from "../../util/literal.js";
import type { Edit } from "../edit/splice.js";
import { heldBy, valueBehind } from "../modules/bindings.js";
import { keyOf, propertyOf, unwrap } from "../syntax/nodes.js";
import { addMembers, removeMembers } from "./members.js";
import { memberAt, type Subject } from "./subject.js";

/** Takes a parameter out of each of a guarded tool's examples, or gives it a value in those that have none. */
export async function mendExamples(
  subject: Subject,
  path: readonly PathStep[],
  fill?: { value: unknown },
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
    holders
      .filter((each) => !propertyOf(each, name))
      .map((each) => addMembers(each, [code], subject.style)),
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
