import { Node, SyntaxKind } from "ts-morph";
import { words } from "../../model/name.js";
import { titleOf } from "../../model/renaming.js";
import { asVerb } from "../../model/verbs.js";
import { isTypeScript } from "../../project/files.js";
import { hasFeature } from "../../project/frameworks.js";
import { invalid, refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import type { Field } from "../definitions/fields.js";
import { matchOf } from "../definitions/patterns.js";
import { Footprint } from "../footprint/footprint.js";
import { ownValue, type Slot, slotFor, slotsOf } from "../footprint/slots.js";
import { declarationBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isWithin,
  stringOf,
  unwrap,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { evaluatorOf } from "../values/evaluator.js";
import { fillSchema, newSchema } from "./fill-schema.js";
import { printStub } from "./functions.js";
import type { Cloning } from "./request.js";
import { notImplemented } from "./stub-body.js";

/** Puts the new tool's description, schemas, flags and handler where the sibling has its own. */
export function fillContract(cloning: Cloning): void {
  const { sibling, spec, printer } = cloning;
  const own = slotFor(sibling, "title");
  const [service] = words(sibling.name);
  const ownWords = words(
    stringOf(own && ownValue(sibling, own.value)) ?? sibling.name,
  );
  // Titles often leave out the service that every name starts with.
  const isBare =
    words(cloning.title)[0] === service &&
    !ownWords.includes(service ?? "") &&
    !asVerb(service ?? "");
  const title =
    spec.title ??
    (isBare ? titleOf(words(cloning.title).slice(1).join(" ")) : cloning.title);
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
    printer.replace(node, () => printStub(cloning, node, `return ${print()};`));
  else if (Node.isShorthandPropertyAssignment(member) && node === value)
    printer.replace(member, () => `${key}: ${print()}`);
  else printer.replace(node, print);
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
    setValue(
      cloning,
      slot,
      () =>
        `()${cloning.framework?.needsResultType && isTypeScript(pathOf(node)) ? ": unknown" : ""} => {\n${notImplemented(cloning)}\n}`,
    );
}

function fillOutput(cloning: Cloning): void {
  const { sibling, spec, peers, printer, framework, report } = cloning;
  const slot = slotFor(sibling, "outputSchema");
  const { outputSchema } = spec;
  if (outputSchema && spec.pagination !== "none")
    throw notInForm("--returns with paging", cloning);
  if (outputSchema && slot)
    return fillSchema(cloning, slot.value, outputSchema, false);
  if (outputSchema) {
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
    !isFrameworkForm(sibling) &&
    !Node.isClassDeclaration(sibling.definition) &&
    peers.every((tool) => slotFor(tool, "outputSchema"));
  if (!isRequired) return printer.drop(slot.member);
  fillSchema(cloning, slot.value, { type: "object", properties: {} }, false);
  report.notes.push(
    `Its ${slot.key} is empty: every sibling has one. Fill it in, or give --returns.`,
  );
}

function fillHints(cloning: Cloning): void {
  const { sibling, spec, peers, printer, framework } = cloning;
  const { holders, registration } = slotsOf(sibling);
  const root = registration ?? slotsOf(sibling).root;
  const { idempotentHint = spec.isReadOnly || undefined, openWorldHint } =
    spec.annotations ?? {};
  const flags = [
    { field: "isReadOnly", usual: "readOnlyHint", value: spec.isReadOnly },
    {
      field: "isDestructive",
      usual: "destructiveHint",
      value: spec.isDestructive ?? undefined,
    },
  ] as const;
  const put = (slot: Slot, value: boolean | undefined): void =>
    value === undefined
      ? printer.drop(slot.member)
      : setValue(cloning, slot, String(value));
  for (const slot of slotsOf(sibling).all) {
    const flag = flags.find(({ field }) => field === slot.field);
    if (flag) put(slot, flag.value);
    // Where every tool gives this hint, the new one gives the cautious value.
    if (slot.key === "idempotentHint")
      put(
        slot,
        idempotentHint ??
          (peers.length > 2 &&
          peers.every((tool) =>
            slotsOf(tool).all.some(({ key }) => key === slot.key),
          )
            ? false
            : undefined),
      );
    if (slot.key === "openWorldHint" && openWorldHint !== undefined)
      put(slot, openWorldHint);
  }

  // The repo's own type may have no room for a hint that no sibling gives.
  const { hints } = framework ?? {};
  const isOpen =
    hints !== undefined &&
    (registration !== undefined || isFrameworkForm(sibling));
  const models = flags.map(({ field }) =>
    peers.map((tool) => slotFor(tool, field)).find(Boolean),
  );
  const missing = flags.flatMap(({ field, usual, value }, index) => {
    const key = models[index]?.key ?? (isOpen ? usual : undefined);
    const isThere = slotsOf(sibling).all.some(
      (slot) => slot.field === field && slot.key === key,
    );
    return isThere ||
      (slotFor(sibling, field) && !isOpen) ||
      value === undefined ||
      key === undefined
      ? []
      : { key, code: String(value) };
  });
  const isGivenWhole =
    (registration?.getText().includes(`${hints?.key}`) &&
      !holders.some(({ kind }) => kind === "hints")) ||
    slotsOf(sibling).all.some(
      ({ key, value }) =>
        key === hints?.key ||
        /annotations|hints/i.test(
          Node.isIdentifier(value) ? value.getText() : key,
        ),
    );
  if (missing.length === 0 || isGivenWhole) return;

  const own = holders.find(({ kind }) => kind === "hints")?.node;
  const codes = missing.map(({ key, code }) => `${key}: ${code}`);
  const peerPart = peers
    .flatMap((tool) => slotsOf(tool).holders)
    .find(({ kind }) => kind === "hints");
  const main =
    holders.findLast(
      ({ node, kind }) =>
        registration && kind === "definition" && isWithin(node, registration),
    )?.node ?? mainHolder(cloning);
  const last =
    slotFor(sibling, "inputSchema") ?? slotFor(sibling, "description");
  if (own) for (const code of codes) printer.add(own, code);
  else if (!peerPart && models.some(Boolean))
    for (const { key, code } of missing)
      addMember(cloning, key, () => code, last);
  else if (!isInvocation(main))
    addMember(
      cloning,
      hints?.key ?? "annotations",
      () => `{ ${codes.join(", ")} }`,
      last,
      main,
    );
  else if (
    hints?.argument &&
    isInvocation(root) &&
    hasFeature(sibling.project.packages, hints)
  ) {
    const isLast = hints.argument === "last";
    const object = `{ ${codes.join(", ")} }`;
    printer.add(
      root,
      isLast ? `{ ${hints.key}: ${object} }` : object,
      isLast ? undefined : root.getArguments().at(-2),
    );
  }
}

/** The sibling's rule for asking is about its own input, so the new tool asks always or never. */
function fillApproval(cloning: Cloning): void {
  const { sibling, spec, printer, framework, report } = cloning;
  const { approvalSwitch } = framework ?? {};
  const slot = slotsOf(sibling).all.find(
    ({ key }) => key === approvalSwitch?.key,
  );
  if (!approvalSwitch) return;
  const canAsk =
    slot ??
    (isFrameworkForm(sibling) &&
      hasFeature(sibling.project.packages, approvalSwitch));
  const asks =
    spec.isDestructive === true || (!spec.isReadOnly && slot !== undefined);
  if (!asks || !canAsk) return slot && printer.drop(slot.member);
  if (slot) printer.replace(slot.member, `${slot.key}: true`);
  else
    addMember(
      cloning,
      approvalSwitch.key,
      () => "true",
      slotFor(sibling, "inputSchema"),
    );
  report.approvalSwitch = approvalSwitch.key;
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
function mainHolder({ sibling }: Cloning): Node {
  const slot = slotFor(sibling, "description") ?? slotFor(sibling, "name");
  const { holders, root } = slotsOf(sibling);
  return (
    holders.findLast(({ node }) => slot && isWithin(slot.member, node))?.node ??
    root
  );
}

/** Whether the definition has the framework's own type, and not one of the repo's. */
export function isFrameworkForm(sibling: Footprint): boolean {
  const { project } = sibling;
  const { root } = slotsOf(sibling);
  if (Node.isSourceFile(root)) return true;
  if (isInvocation(root))
    return (
      matchOf(project, evaluatorOf(project).evaluate(root.getExpression())) !==
      undefined
    );
  const around = [root, ...root.getAncestors()];
  const types = around.flatMap(
    (node) =>
      ((Node.isTyped(node) || Node.isSatisfiesExpression(node)) &&
        node.getTypeNode()) ||
      (isFunction(node) && node.getReturnTypeNode()) ||
      [],
  );
  const isRepoType = types
    .flatMap((type) => descendantsOf(type, SyntaxKind.Identifier))
    .some((name) => declarationBehind(project, name) !== undefined);
  const piece = sibling.pieceAround(root)?.node;
  const isHelpers = around.some(
    (node) => isInvocation(node) && piece && isWithin(node, piece),
  );
  return (
    Node.isObjectLiteralExpression(unwrap(root)) && !isRepoType && !isHelpers
  );
}

function notInForm(flag: string, { sibling }: Cloning): Error {
  return invalid(
    "unsupported_flag",
    `${flag} has no place in a tool written like ${sibling.name}.`,
    "Leave it out, or pass --form guarded.",
  );
}
