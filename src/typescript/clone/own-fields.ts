import { Node, SyntaxKind } from "ts-morph";
import { folded } from "../../model/renaming.js";
import type { Footprint } from "../footprint/footprint.js";
import {
  AUTHORITY,
  ownValue,
  parameterNames,
  type Slot,
  slotsOf,
} from "../footprint/slots.js";
import { SWITCH } from "../mentions/join-mentions.js";
import { valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isList,
  keyOf,
  lastName,
  membersOf,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";

const DESCRIBES =
  /example|keyword|alias|return|output|result|schema|param|arg/i;
const HANDLED = /^(idempotentHint|needsApproval|requireApproval)$/;

/** A tool's fields that no framework knows: in its definition, and in its rows of the repo's tables. */
export function ownFieldsOf(tool: Footprint): (Slot & { isInRow?: boolean })[] {
  const rows = tool.pieces
    .filter(({ role }) => role === "mention" || role === "use")
    .flatMap(({ node }) => {
      const value = unwrap(valueOf(node));
      if (Node.isObjectLiteralExpression(value))
        return value.getProperties().map((member) => ({
          key: keyOf(member),
          member,
          value: valueOf(member),
        }));
      const isPlain =
        Node.isPropertyAssignment(node) &&
        (isList(value) ||
          Node.isLiteralExpression(value) ||
          /^(true|false|[A-Z]\w*\.\w+)$/.test(value.getText()));
      return isPlain
        ? [
            {
              key: keyOf(
                node.getFirstAncestorByKind(SyntaxKind.VariableDeclaration) ??
                  node,
              ),
              member: node,
              value,
            },
          ]
        : [];
    });
  return [
    ...slotsOf(tool).all.filter(
      ({ key, field }) => field === undefined && !HANDLED.test(key),
    ),
    ...rows.flatMap(({ key, ...row }) =>
      key === undefined ? [] : { ...row, key, field: undefined, isInRow: true },
    ),
  ].filter(
    ({ value }) =>
      !tool.pieceAround(valueBehind(tool.project, value)) ||
      !isToolCode(tool, value),
  );
}

/** The tool itself, its name or its handler, which are renamed and not copied. */
function isToolCode(tool: Footprint, value: Node): boolean {
  const own = ownValue(tool, value);
  return (
    stringOf(own) === tool.name ||
    (own !== unwrap(value) && !isList(own) && !Node.isLiteralExpression(own)) ||
    (tool.pieceAround(own)?.node !== tool.pieceAround(value)?.node &&
      tool.pieceAround(own)?.role === "definition")
  );
}

/** What a field holds, as text that two tools' fields can be compared by. */
export function shownValue(tool: Footprint, { value }: Slot): string {
  const own = ownValue(tool, value);
  return (
    stringOf(own) ??
    own
      .getText()
      .replace(/\s+/g, " ")
      .replace(/,( ?[\]}])/g, "$1")
  );
}

/** Whether a field decides what a tool may do or where it belongs, and is no prose, code or switch. */
export function isAuthority(tool: Footprint, slot: Slot): boolean {
  const own = ownValue(tool, slot.value);
  if (
    isFunction(own) ||
    Node.isStatement(own) ||
    SWITCH.test(slot.key) ||
    /Hint$|^\.\.\./.test(slot.key)
  )
    return false;
  if (
    /^(name|title|label|displayName|description|summary)$/.test(slot.key) ||
    /\w \w/.test(stringOf(valueBehind(tool.project, own)) ?? "")
  )
    return false;
  if (!isList(own)) return AUTHORITY.test(slot.key) || !isInvocation(own);
  // A list may be what switches the tool on, unless it is about the tool's own input or output.
  const parameters = parameterNames(tool);
  const isOfInput = descendantsOf(own, [
    SyntaxKind.Identifier,
    SyntaxKind.StringLiteral,
  ]).some((each) => parameters.includes(stringOf(each) ?? each.getText()));
  return (
    AUTHORITY.test(slot.key) ||
    !(isOfInput || DESCRIBES.test(slot.key) || membersOf(own).length === 0)
  );
}

/** Whether `--set` names the value that a sibling has. */
export function isSameValue(
  tool: Footprint,
  slot: Slot,
  given: string,
): boolean {
  const held = valueBehind(tool.project, slot.value);
  const spellings = [
    shownValue(tool, slot),
    stringOf(held),
    lastName(slot.value),
  ];
  return spellings.some(
    (each) => each !== undefined && folded(each) === folded(given),
  );
}
