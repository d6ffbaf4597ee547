import { Node } from "ts-morph";
import { isUnknown } from "../../model/contract.js";
import { safetyClassOf } from "../../model/safety.js";
import { fillApproval, fillHints } from "../clone/fill-flags.js";
import { trackedFlag } from "../clone/fill-own-fields.js";
import { isAuthority, ownFieldsOf, shownValue } from "../clone/own-fields.js";
import { setValue } from "../clone/put-field.js";
import type { Cloning } from "../clone/request.js";
import { AUTHORITY, evaluate, type Slot, slotsOf } from "../footprint/slots.js";
import { valueBehind } from "../modules/bindings.js";
import { isWithin } from "../syntax/nodes.js";
import { lineOf, spanOf } from "../syntax/span.js";
import { constantOf } from "../values/value.js";
import { Recorder } from "./recorder.js";
import { notShown, type Revision, type Subject, valuesOf } from "./subject.js";

type Form = NonNullable<Subject["cloning"]>;

const isBoolean = (node: Node): boolean =>
  Node.isTrueLiteral(node) || Node.isFalseLiteral(node);

/** Declares the flags of `form.spec` wherever the tool's form has a field for them. */
export async function setRepoFlags(
  subject: Subject,
  form: Form,
): Promise<Revision> {
  const { project, tool, style } = subject;
  const { sibling, spec } = form;
  const recorder = new Recorder(form);
  fillHints(recorder.cloning);
  // What is true of a read stays true until the tool writes.
  const startsWriting = tool.isReadOnly === true && !spec.isReadOnly;
  for (const { key, member } of slotsOf(sibling).all) {
    if (key === "idempotentHint" && startsWriting) continue;
    recorder.dropped.delete(member);
    for (const node of recorder.replaced.keys())
      if (isWithin(node, member)) recorder.replaced.delete(node);
  }

  let at = sibling.definition;
  for (const field of ["isReadOnly", "isDestructive"] as const) {
    if (isUnknown(tool, field)) throw notShown(subject, field, field);
    if (tool[field] === undefined || tool[field] === spec[field]) continue;
    for (const value of valuesOf(subject, field)) {
      at = valueBehind(project, value);
      if (!isBoolean(at)) throw notShown(subject, field, spanOf(at));
      recorder.replace(at, String(spec[field]));
    }
  }
  if (safetyClassOf(spec) !== safetyClassOf(tool))
    followFlags(recorder.cloning);

  const switches = switchesOf(form);
  if (spec.isDestructive && !switches.some((slot) => mayAsk(form, slot)))
    fillApproval(recorder.cloning);
  return { edits: await recorder.edits(style), at };
}

/** Takes out an approval switch that always asks. A rule of the user's own stays. */
export async function dropApproval(
  { style }: Subject,
  form: Form,
): Promise<Revision> {
  const recorder = new Recorder(form);
  for (const { member, value } of switchesOf(form))
    if (Node.isTrueLiteral(value)) recorder.drop(member);
  return { edits: await recorder.edits(style), at: form.sibling.definition };
}

/** The framework's approval switch, where the tool has it on. */
export function approvalSwitchOf(
  form: Form,
): { key: string; at: string } | undefined {
  const slot = switchesOf(form).find((each) => mayAsk(form, each));
  return slot && { key: slot.key, at: lineOf(slot.member) };
}

function switchesOf({ sibling, framework }: Form): Slot[] {
  return slotsOf(sibling).all.filter(
    ({ key }) => key === framework?.approvalSwitch?.key,
  );
}

function mayAsk({ sibling }: Form, { value }: Slot): boolean {
  return constantOf(evaluate(sibling, value)) !== false;
}

/** A boolean of the repo's that tracks a flag follows it. */
function followFlags(cloning: Cloning): void {
  const { sibling, peers } = cloning;
  for (const slot of ownFieldsOf(sibling)) {
    const others = peers.flatMap((tool) =>
      ownFieldsOf(tool)
        .filter(({ key }) => key === slot.key)
        .map((own) => ({ tool, slot: own })),
    );
    const value = isBoolean(slot.value)
      ? trackedFlag(cloning, slot.key, others)
      : undefined;
    if (value !== undefined) setValue(cloning, slot, String(value));
  }
}

/** The fields that say what a tool may do, such as its scope. No edit guesses at those. */
export function authorityFieldsOf({ sibling }: Form): string[] {
  return ownFieldsOf(sibling)
    .filter((slot) => AUTHORITY.test(slot.key) && isAuthority(sibling, slot))
    .map(
      (slot) =>
        `${slot.key}=${shownValue(sibling, slot)} (${lineOf(slot.member)})`,
    );
}
