import { Node, SyntaxKind } from "ts-morph";
import { words } from "../../model/name.js";
import { safetyClassOf } from "../../model/safety.js";
import { mostCommon } from "../../util/collections.js";
import { refused } from "../../util/errors.js";
import { tryJson } from "../../util/json.js";
import { literal } from "../../util/literal.js";
import { shellWord } from "../../util/text.js";
import type { Footprint } from "../footprint/footprint.js";
import {
  allHave,
  AUTHORITY,
  ownValue,
  type Slot,
  slotFor,
  slotsOf,
} from "../footprint/slots.js";
import { SWITCH } from "../mentions/join-mentions.js";
import { valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isList,
  isWithin,
  rootOf,
  stringOf,
} from "../syntax/nodes.js";
import {
  isAuthority,
  isSameValue,
  ownFieldsOf,
  shownValue,
} from "./own-fields.js";
import { addMember, setValue } from "./put-field.js";
import type { Cloning } from "./request.js";
import { lostParameters } from "./stub-body.js";

/** Decides each field of the repo's own: set, dropped, copied or, where it is prose, written anew. */
export function fillOwnFields(
  cloning: Cloning,
  isCloned: (node: Node) => boolean,
): void {
  const { sibling, peers, printer, set, report } = cloning;
  const own = ownFieldsOf(sibling).filter(({ member }) => isCloned(member));
  const among = (key: string): { tool: Footprint; slot: Slot }[] =>
    peers.flatMap((tool) =>
      ownFieldsOf(tool)
        .filter((slot) => slot.key === key)
        .slice(0, 1)
        .map((slot) => ({ tool, slot })),
    );

  for (const slot of own) {
    const given = set.get(slot.key);
    const others = among(slot.key);
    report.settable.add(slot.key);
    const sameClass = peers.filter(
      ({ tool }) => safetyClassOf(tool) === safetyClassOf(cloning.spec),
    );
    const inClass = others.filter(({ tool }) => sameClass.includes(tool));
    const isUsual =
      others.length * 2 >= peers.length ||
      (inClass.length * 2 > sameClass.length && isAuthority(sibling, slot));
    const canDrop =
      !isInvocation(slot.member.getParent()) &&
      slot.member !== sibling.pieceAround(slot.member)?.node;
    if (given !== undefined) setField(cloning, slot, given, others);
    else if (!isUsual && canDrop) printer.drop(slot.member);
    else fillField(cloning, slot, others, inClass, canDrop);
  }
  // A field that only other siblings have is added when it is asked for.
  for (const { key, isInRow } of peers.flatMap(ownFieldsOf)) {
    const given = set.get(key);
    if (isInRow || report.settable.has(key)) continue;
    report.settable.add(key);
    if (given !== undefined)
      addMember(
        cloning,
        key,
        () => codeOf(cloning, given, among(key)),
        slotFor(sibling, "inputSchema"),
      );
  }
}

type Example = { tool: Footprint; slot: Slot };

function setField(
  cloning: Cloning,
  slot: Slot,
  given: string,
  others: Example[],
): void {
  const { key } = slot;
  const isFlag = /^(true|false)$/.test(given);
  const tracked = isFlag ? trackedFlag(cloning, key, others) : undefined;
  if (tracked !== undefined && String(tracked) !== given)
    cloning.report.notes.push(
      `${key}=${given} goes against the tool's safety flags, which make it ${tracked}.`,
    );
  if (
    !isFlag &&
    isAuthority(cloning.sibling, slot) &&
    !others.some((each) => isSameValue(each.tool, each.slot, given))
  )
    cloning.report.notes.push(
      `No sibling has ${key}=${given}. See that its type allows it.`,
    );
  setValue(cloning, slot, () => codeOf(cloning, given, others));
}

function fillField(
  cloning: Cloning,
  slot: Slot & { isInRow?: boolean },
  others: Example[],
  inClass: Example[],
  canDrop: boolean,
): void {
  const { sibling, spec, peers, printer, report } = cloning;
  const { key } = slot;
  const node = ownValue(sibling, slot.value);
  const shown = ({ tool, slot: each }: Example): string =>
    shownValue(tool, each);
  const value = shownValue(sibling, slot);
  const values = others.map(shown);
  const isConstant =
    values.length > 1 && values.every((each) => each === value);
  const take = (from: Example): void => {
    const source = ownValue(from.tool, from.slot.value);
    setValue(cloning, slot, () => printer.printAnew(source));
  };

  if (/^(true|false)$/.test(value)) {
    const tracked = SWITCH.test(key) ? true : trackedFlag(cloning, key, others);
    if (tracked !== undefined) return setValue(cloning, slot, String(tracked));
  }
  if (key === "openWorldHint") {
    if (spec.annotations?.openWorldHint !== undefined) return;
    return values.every((each) => each === value) ||
      allHave(peers, (each) => each.key === key)
      ? void report.copied.set(key, value)
      : printer.drop(slot.member);
  }
  const { registration } = slotsOf(sibling);
  if (registration && isWithin(registration, node)) return;
  if (isFunction(node) || Node.isGetAccessorDeclaration(node)) {
    if (isConstant) printer.replace(node, () => printer.printParts(node));
    // One that some siblings do without is not needed; the rest become stubs.
    else if (canDrop && !slot.isInRow && others.length < peers.length)
      printer.drop(slot.member);
    return;
  }
  if (!isAuthority(sibling, slot)) {
    if (isConstant || key.startsWith("...") || Node.isStatement(node)) return;
    const text = valueBehind(sibling.project, node);
    if (stringOf(text) !== undefined || Node.isTemplateExpression(text)) {
      const isTitle = /^(name|title|label|displayName)$/.test(key);
      if (!isTitle && !/^(description|summary)$/.test(key))
        report.notes.push(
          `Its ${key} holds the description for now. Give your own with --set ${key}=<text>.`,
        );
      return setValue(
        cloning,
        slot,
        literal(isTitle ? (spec.title ?? cloning.title) : spec.description),
      );
    }
    const usual = others.find(
      (each) =>
        shown(each) === mostCommon(values) &&
        values.indexOf(shown(each)) !== values.lastIndexOf(shown(each)),
    );
    const lost = lostParameters(cloning);
    const isGeneral =
      usual &&
      !descendantsOf(usual.slot.value, [
        SyntaxKind.Identifier,
        SyntaxKind.StringLiteral,
      ]).some((each) => lost.includes(stringOf(each) ?? each.getText()));
    if (
      usual &&
      isGeneral &&
      values.filter((each) => each === shown(usual)).length * 2 > values.length
    )
      return take(usual);
    if (!isList(node)) return void report.copied.set(key, value);
    report.notes.push(
      `Its ${key} is empty: each sibling has its own. Give one with --set ${key}=<json>.`,
    );
    return setValue(
      cloning,
      slot,
      Node.isArrayLiteralExpression(node) ? "[]" : "{}",
    );
  }

  const isSameClass = safetyClassOf(sibling.tool) === safetyClassOf(spec);
  const [first] = inClass;
  const isUnanimous =
    first !== undefined &&
    inClass.every((each) => shown(each) === shown(first));
  const tellsClass =
    AUTHORITY.test(key) ||
    /\b(read|write|delete|get|post)\b/.test(words(value).join(" "));
  // No two tools share an endpoint, and with no handler to stub, the sibling's would be called.
  const isUnique =
    values.length > 1 &&
    new Set(values).size === values.length &&
    !slotFor(sibling, "handler") &&
    !slot.isInRow &&
    /[/:]/.test(stringOf(node) ?? "");
  if (isUnique || (!isSameClass && tellsClass && !isUnanimous))
    throw undecided(key, [
      ...new Set((inClass.length > 0 ? inClass : others).map(shown)),
    ]);
  const model = !isSameClass && tellsClass && first ? first : undefined;
  take(model ?? { tool: sibling, slot });
  if (!isConstant || AUTHORITY.test(key))
    report.copied.set(key, model ? shown(model) : value);
}

/** The value of a boolean that follows a safety flag, as the siblings or its name show. */
export function trackedFlag(
  { spec }: Cloning,
  key: string,
  others: Example[],
): boolean | undefined {
  const flags = [
    {
      of: (kind: string): boolean => kind === "read-only",
      named: /read_?only|^(is)?safe$/i,
    },
    {
      of: (kind: string): boolean => kind !== "read-only",
      named: /write|mutat|modif/i,
    },
    {
      of: (kind: string): boolean => kind === "destructive",
      named: /destruct|danger/i,
    },
  ];
  const varies =
    others.length > 2 &&
    new Set(others.map(({ tool, slot }) => shownValue(tool, slot))).size > 1;
  const flag =
    flags.find(({ named }) => named.test(key)) ??
    flags.find(
      ({ of }) =>
        varies &&
        others.every(
          ({ tool, slot }) =>
            shownValue(tool, slot) === String(of(safetyClassOf(tool.tool))),
        ),
    );
  if (flag) return flag.of(safetyClassOf(spec));
  return spec.isDestructive &&
    /confirm|approv/i.test(key) &&
    !/skip|auto|no[A-Z]/.test(key)
    ? true
    : undefined;
}

/** A sibling's own expression where one fits, so that an enum's member stays one. Else JSON, or text. */
function codeOf(
  { printer }: Cloning,
  given: string,
  others: Example[],
): string {
  const same = others.find(({ tool, slot }) => isSameValue(tool, slot, given));
  if (same) return printer.printAnew(ownValue(same.tool, same.slot.value));
  const [, owner, member] = /^([A-Za-z_$][\w$]*)\.([\w$]+)$/.exec(given) ?? [];
  const root = others
    .map(({ slot }) => rootOf(slot.value))
    .find((each) => each.getText() === owner);
  if (root) return `${printer.printAnew(root)}.${member}`;
  const values = others.map(({ tool, slot }) => ownValue(tool, slot.value));
  const json = tryJson(given);
  if (json === undefined)
    return literal(
      values.length > 0 && values.every(Node.isArrayLiteralExpression)
        ? given.split(",")
        : given,
    );
  return literal(
    typeof json !== "string" &&
      values.length > 0 &&
      values.every((each) => stringOf(each) !== undefined)
      ? given
      : json,
  );
}

function undecided(key: string, values: string[]): Error {
  return refused(
    "ambiguous_authority",
    `No sibling shows what ${key} this tool should have.`,
    `Give it with --set ${key}=<value>. The siblings have:${values
      .slice(0, 12)
      .map((value) => `\n  --set ${shellWord(`${key}=${value}`)}`)
      .join("")}`,
  );
}
