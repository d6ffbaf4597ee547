import { Node, SyntaxKind } from "ts-morph";
import { capitalize, words } from "../../model/name.js";
import { titleOf } from "../../model/renaming.js";
import { asVerb } from "../../model/verbs.js";
import { isTypeScript } from "../../project/files.js";
import { invalid, refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import type { Field } from "../definitions/fields.js";
import type { Footprint } from "../footprint/footprint.js";
import { isFrameworkForm } from "../footprint/framework-form.js";
import {
  allHave,
  ownValue,
  type Slot,
  slotFor,
  slotsOf,
} from "../footprint/slots.js";
import { printPlainHandler } from "../function-call/plain-handler.js";
import { valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { lineOf } from "../syntax/span.js";
import { fillApproval, fillHints } from "./fill-flags.js";
import { fillSchema, newSchema, takesJsonSchema } from "./fill-schema.js";
import { addMember, mainHolder, setValue } from "./put-field.js";
import type { Cloning } from "./request.js";
import { notImplemented } from "./stub-body.js";

/** Puts the new tool's description, schemas, flags and handler where the sibling has its own. */
export function fillContract(cloning: Cloning): void {
  const { sibling, spec, printer } = cloning;
  const own = slotFor(sibling, "title");
  const [service] = words(sibling.name);
  const ownTitle =
    stringOf(own && ownValue(sibling, own.value)) ?? sibling.name;
  const ownWords = words(ownTitle);
  // Titles often leave out the service that every name starts with.
  const isBare =
    words(cloning.title)[0] === service &&
    !ownWords.includes(service ?? "") &&
    !asVerb(service ?? "");
  const plain = isBare
    ? titleOf(words(cloning.title).slice(1).join(" "))
    : cloning.title;
  const isTitleCase =
    / [A-Z][a-z]/.test(ownTitle) && !/ [a-z]{4}/.test(ownTitle);
  const title =
    spec.title ??
    (isTitleCase ? plain.split(" ").map(capitalize).join(" ") : plain);
  for (const slot of slotsOf(sibling).all) {
    if (slot.field === "description")
      setValue(cloning, slot, literal(spec.description));
    if (slot.field === "title")
      setValue(
        cloning,
        slot,
        stringOf(ownValue(sibling, slot.value)) === sibling.name
          ? literal(spec.name)
          : literal(title),
      );
    if (slot.field === "inputSchema")
      fillSchema(cloning, slot.value, spec.inputSchema, true);
    if (slot.field === "handler") fillHandler(cloning, slot);
  }
  const name = slotFor(sibling, "name");
  if (!slotFor(sibling, "description"))
    addField(
      cloning,
      "description",
      "description",
      () => literal(spec.description),
      name,
    );
  if (
    !slotFor(sibling, "inputSchema") &&
    Object.keys(spec.inputSchema.properties ?? {}).length > 0
  )
    addField(
      cloning,
      "inputSchema",
      cloning.framework?.schemaKey ?? "inputSchema",
      () => newSchema(cloning, spec.inputSchema),
      slotFor(sibling, "description") ?? name,
    );
  fillOutput(cloning);
  fillHints(cloning);
  fillApproval(cloning);
  if (spec.title !== undefined && !slotFor(sibling, "title")) {
    if (
      !cloning.framework?.hints ||
      !isFrameworkForm(sibling) ||
      !Node.isObjectLiteralExpression(mainHolder(cloning)) ||
      cloning.framework.outputKey === undefined
    )
      throw notInForm("--title", cloning);
    printer.add(
      mainHolder(cloning),
      `title: ${literal(spec.title)}`,
      name?.member.getParent() === mainHolder(cloning)
        ? name.member
        : undefined,
    );
  }
}

/** A handler that other tools share, or that is made by a call, is the sibling's work all the same. */
function fillHandler(cloning: Cloning, slot: Slot): void {
  const { sibling, peers } = cloning;
  const node = ownValue(sibling, slot.value);
  const holdsOwn = [
    node,
    ...(isInvocation(node)
      ? descendantsOf(node, [
          SyntaxKind.ArrowFunction,
          SyntaxKind.FunctionExpression,
          SyntaxKind.Identifier,
        ])
      : []),
  ].some((each) => isFunction(ownValue(sibling, each)));
  const isShared =
    peers.length > 1 &&
    peers.every(
      (tool) =>
        slotFor(tool, "handler")?.value.getText() === slot.value.getText(),
    );
  if (holdsOwn && isInvocation(node))
    cloning.report.guards.add(`${node.getExpression().getText()}()`);
  if (!holdsOwn && !isShared)
    setValue(cloning, slot, () => newHandler(cloning, slot.value));
}

function newHandler(cloning: Cloning, old: Node): string {
  const { sibling, spec, framework, report } = cloning;
  const { project } = sibling;
  const home = pathOf(old);
  if (!spec.call || !isFrameworkForm(sibling) || takesJsonSchema(sibling))
    return `()${framework?.needsResultType && isTypeScript(home) ? ": unknown" : ""} => {\n${notImplemented(cloning)}\n}`;
  const { parameters, body } = printPlainHandler({
    ...cloning,
    project,
    call: spec.call,
    home,
    callee: cloning.calleeIn(home),
    at: old,
  });
  report.hasStub = true;
  // What made the sibling's handler may guard it too.
  const made = valueBehind(project, old);
  if (isInvocation(made))
    report.work?.skippedChecks.push(
      `${made.getExpression().getText()} (${lineOf(made)})`,
    );
  return `async (${parameters}) => {\n${body}\n}`;
}

function fillOutput(cloning: Cloning): void {
  const { sibling, spec, peers, printer, framework, report } = cloning;
  const slots = slotsOf(sibling).all.filter(
    ({ field }) => field === "outputSchema",
  );
  const [slot] = slots;
  const { outputSchema } = spec;
  if (outputSchema && spec.pagination !== "none")
    throw notInForm("--returns with paging", cloning);
  if (outputSchema && !slot) {
    const key =
      peers.map((tool) => slotFor(tool, "outputSchema")?.key).find(Boolean) ??
      (isFrameworkForm(sibling) ? framework?.outputKey : undefined);
    if (key === undefined || isInvocation(mainHolder(cloning)))
      throw notInForm("--returns", cloning);
    return addField(
      cloning,
      "outputSchema",
      key,
      () => newSchema(cloning, outputSchema),
      slotFor(sibling, "inputSchema"),
    );
  }
  if (!slot) return;
  const isRequired =
    isInType(sibling, slot) ||
    (!isFrameworkForm(sibling) &&
      !Node.isClassDeclaration(sibling.definition) &&
      allHave(peers, ({ field }) => field === "outputSchema"));
  for (const { member, value } of slots) {
    if (outputSchema ?? isRequired)
      fillSchema(
        cloning,
        value,
        outputSchema ?? { type: "object", properties: {} },
        false,
      );
    else printer.drop(member);
  }
  if (isRequired && !outputSchema)
    report.notes.push(
      `Its ${slot.key} is empty, and is there because ${sibling.name}'s form needs one. Fill it in, or give --returns.`,
    );
}

/** As in `{ … } satisfies Tool<typeof Output>`. */
function isInType({ definition }: Footprint, { value }: Slot): boolean {
  return [definition, ...definition.getAncestors()]
    .flatMap(
      (node) =>
        ((Node.isTyped(node) || Node.isSatisfiesExpression(node)) &&
          node.getTypeNode()) ||
        [],
    )
    .flatMap((type) => descendantsOf(type, SyntaxKind.TypeQuery))
    .some((query) => query.getExprName().getText() === value.getText());
}

/** Adds a field that the sibling leaves out, under the key that other tools have it. */
function addField(
  cloning: Cloning,
  field: Field,
  usual: string,
  code: () => string,
  after: Slot | undefined,
): void {
  const key =
    cloning.peers.map((tool) => slotFor(tool, field)?.key).find(Boolean) ??
    usual;
  if (!Node.isSourceFile(mainHolder(cloning)))
    return addMember(cloning, key, code, after);
  throw refused(
    "cannot_follow",
    `${cloning.sibling.name} exports no ${key}, so there is none to follow.`,
    "Name a tool that has one with --like.",
  );
}

function notInForm(flag: string, { sibling }: Cloning): Error {
  return invalid(
    "unsupported_flag",
    `${flag} has no place in a tool written like ${sibling.name}.`,
    "Leave it out, or pass --form guarded.",
  );
}
