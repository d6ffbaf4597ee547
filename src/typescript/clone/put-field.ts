import { Node } from "ts-morph";
import { ownValue, type Slot, slotFor, slotsOf } from "../footprint/slots.js";
import { isFunction, isInvocation, isWithin } from "../syntax/nodes.js";
import { printStub } from "./functions.js";
import type { Cloning } from "./request.js";

/** Replaces a slot's value where it is written. */
export function setValue(
  cloning: Cloning,
  { key, field, member, value }: Slot,
  code: string | (() => string),
): void {
  const { sibling, printer, onValue } = cloning;
  const node = ownValue(sibling, value);
  const print = (): string => {
    const text = typeof code === "string" ? code : code();
    return field === "handler"
      ? text
      : (onValue?.(field ?? `fields.${key}`, text) ?? text);
  };
  // A field may be a function that gives its value.
  if (isFunction(node) && field !== undefined && field !== "handler")
    printer.replace(
      node,
      () => printStub(cloning, node, `return ${print()};`).code,
    );
  else if (Node.isShorthandPropertyAssignment(member) && node === value)
    printer.replace(member, () => `${key}: ${print()}`);
  else printer.replace(node, print);
}

export function addMember(
  cloning: Cloning,
  key: string,
  code: () => string,
  after: Slot | undefined,
  holder = mainHolder(cloning),
): void {
  const text = (): string => {
    if (isInvocation(holder)) return code();
    return Node.isClassDeclaration(holder)
      ? `${key} = ${code()};`
      : `${key}: ${code()}`;
  };
  cloning.printer.add(
    holder,
    text,
    after?.member.getParent() === holder ? after.member : undefined,
  );
}

/** The object, class or call that holds the description. */
export function mainHolder({ sibling }: Cloning): Node {
  const slot = slotFor(sibling, "description") ?? slotFor(sibling, "name");
  const { holders, root } = slotsOf(sibling);
  return (
    holders.findLast(({ node }) => slot && isWithin(slot.member, node))?.node ??
    root
  );
}
