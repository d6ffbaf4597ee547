import { Node } from "ts-morph";
import type { Footprint } from "../footprint/footprint.js";
import { isFrameworkForm } from "../footprint/framework-form.js";
import { ASKS, mirrorsOf, registryOf } from "../footprint/mirrors.js";
import { containerOf } from "../footprint/pieces.js";
import type { Siblings } from "../footprint/siblings.js";
import { slotsOf } from "../footprint/slots.js";
import { keyPathOf } from "../mentions/mentions.js";
import { enclosingName, isList, isWithin } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { lineOf } from "../syntax/span.js";
import { gatesOf } from "./guards.js";
import {
  isAuthority,
  isSameValue,
  ownFieldsOf,
  shownValue,
} from "./own-fields.js";

/** The labels of what only `--like` or `--register-in` can settle. */
export const PLACE = "registry";
export const MAKER = "made with";
export const GATE = "registered if";

/** Where a tool is registered, as `--register-in` takes it. */
export function addressOfRegistry(
  tool: Footprint,
  siblings: Siblings,
): string | undefined {
  const registry = registryOf(tool, siblings);
  if (!registry) return undefined;
  const name = Node.isSourceFile(registry)
    ? undefined
    : enclosingName(registry);
  return pathOf(registry) + (name === undefined ? "" : `#${name}`);
}

/** What a new tool would take over from this one without anyone having chosen it, by label. */
export function authorityOf(
  tool: Footprint,
  siblings: Siblings,
): Map<string, string> {
  const { followed } = mirrorsOf(tool, siblings);
  const fields = ownFieldsOf(tool).filter(
    (slot) =>
      isAuthority(tool, slot) &&
      (!slot.isInRow ||
        followed.some(({ node }) => isWithin(slot.member, node))),
  );
  const lists = followed
    .filter(({ role, node }) => role === "use" && isList(containerOf(node)))
    .map(({ node }) => containerOf(node));
  const places = [
    ...new Set([registryOf(tool, siblings) ?? [], lists].flat()),
  ].map((node) => {
    if (Node.isSourceFile(node)) return pathOf(node);
    const label = isList(node) && keyPathOf(node);
    return label ? `${label} (${lineOf(node)})` : lineOf(node);
  });
  return new Map([
    [PLACE, places.sort().join(" and ")],
    [
      MAKER,
      // A framework's own calls, such as `tool` and `registerTool`, differ only in style.
      isFrameworkForm(tool) ? "" : slotsOf(tool).maker,
    ],
    [GATE, [...gatesOf(tool)].join(" and ")],
    ...fields.map((slot): [string, string] => [
      slot.key,
      shownValue(tool, slot),
    ]),
  ]);
}

export function hasValue(tool: Footprint, key: string, given: string): boolean {
  return ownFieldsOf(tool).some(
    (slot) => slot.key === key && isSameValue(tool, slot, given),
  );
}

/** The name of a list that the tool is in and that is only for tools which read, if there is one. */
export function readOnlyListOf(
  tool: Footprint,
  siblings: Siblings,
): string | undefined {
  return mirrorsOf(tool, siblings)
    .followed.filter(({ role }) => role !== "dependency" && role !== "export")
    .map(
      ({ node }) => keyPathOf(node) || (enclosingName(containerOf(node)) ?? ""),
    )
    .find((label) => /read_?only|read_?tools|safe_?tools/i.test(label));
}

/** The lists of tools to be careful with that hold some of these, and not the sibling. */
export function cautionListsMissed(
  sibling: Footprint,
  peers: readonly Footprint[],
): Node[] {
  const listsOf = ({ pieces }: Footprint): Node[] =>
    pieces
      .map(({ node }) => containerOf(node))
      .filter((list) => isList(list) && ASKS.test(keyPathOf(list)));
  return [...new Set(peers.flatMap(listsOf))].filter(
    (list) => !listsOf(sibling).includes(list),
  );
}
