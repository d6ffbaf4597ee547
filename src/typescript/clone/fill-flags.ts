import { Node } from "ts-morph";
import { hasFeature } from "../../project/frameworks.js";
import { dropsField, isFrameworkForm } from "../footprint/framework-form.js";
import { allHave, type Slot, slotFor, slotsOf } from "../footprint/slots.js";
import { isInvocation, isWithin } from "../syntax/nodes.js";
import { addMember, mainHolder, setValue } from "./put-field.js";
import type { Cloning } from "./request.js";

/** Declares the flags wherever the form has a field for them. */
export function fillHints(cloning: Cloning): void {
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
          (peers.length > 2 && allHave(peers, ({ key }) => key === slot.key)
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
    (registration !== undefined ||
      (isFrameworkForm(sibling) && !dropsField(sibling, hints.key)));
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
export function fillApproval(cloning: Cloning): void {
  const { sibling, spec, printer, framework, report } = cloning;
  const { approvalSwitch } = framework ?? {};
  if (!approvalSwitch) return;
  const { all } = slotsOf(sibling);
  const slots = all.filter(({ key }) => key === approvalSwitch.key);
  const canAsk =
    slots.length > 0 ||
    (isFrameworkForm(sibling) &&
      hasFeature(sibling.project.packages, approvalSwitch));
  const asks =
    canAsk &&
    (spec.isDestructive === true || (!spec.isReadOnly && slots.length > 0));
  for (const { key, member } of slots) {
    if (asks) printer.replace(member, `${key}: true`);
    else printer.drop(member);
  }
  if (!asks) return;
  // A tool may be written twice, with one of the two chosen as the app starts.
  const holders = new Set([
    mainHolder(cloning),
    ...all
      .filter(({ field }) => field === "description")
      .map(({ member }) => member.getParentOrThrow())
      .filter(Node.isObjectLiteralExpression),
  ]);
  for (const holder of holders) {
    const isIn = ({ member }: Slot): boolean => member.getParent() === holder;
    if (!slots.some(isIn))
      addMember(
        cloning,
        approvalSwitch.key,
        () => "true",
        all.find((slot) => slot.field === "inputSchema" && isIn(slot)),
        holder,
      );
  }
  report.approvalSwitch = approvalSwitch.key;
}
