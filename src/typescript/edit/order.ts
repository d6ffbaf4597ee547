import { Node } from "ts-morph";
import { ADAPTER_FUNCTIONS, SERVERS } from "../../frameworks/index.js";
import {
  isImportOrExport,
  keyOf,
  lastName,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";

/** New code for a list or a run, with the name that it would be sorted by. */
export interface Item {
  code: string;
  sortKey: string;
}

// Two entries are in order half the time by chance.
const LEAST_SORTED = 3;

/** Groups items by the index that they go before: in order if sorted, else last. */
export function positionsOf<T extends Item>(
  keys: readonly (string | undefined)[],
  items: readonly T[],
  leastSorted = LEAST_SORTED,
): Map<number, T[]> {
  const known = keys.flatMap((key, index) =>
    key === undefined ? [] : [{ key: fold(key), index }],
  );
  const isSorted =
    // Entries that are all known by one wrapper's name show no order.
    new Set(known.map(({ key }) => key)).size >= Math.min(2, leastSorted) &&
    known.length >= leastSorted &&
    known.every(({ key }, at) => key >= (known[at - 1]?.key ?? ""));
  if (!isSorted) return new Map([[keys.length, [...items]]]);

  const groups = new Map<number, T[]>();
  let at = 0;
  for (const item of items.toSorted((a, b) =>
    fold(a.sortKey) < fold(b.sortKey) ? -1 : 1,
  )) {
    while ((known[at]?.key ?? "\uffff") <= fold(item.sortKey)) at += 1;
    const index = known[at]?.index ?? (known.at(-1)?.index ?? -1) + 1;
    const group = groups.get(index) ?? [];
    group.push(item);
    groups.set(index, group);
  }
  return groups;
}

function fold(key: string): string {
  return key.toLowerCase().replace(/[_-]/g, "");
}

/** The name that a person would sort an entry by. */
export function sortKeyOf(entry: Node): string | undefined {
  if (Node.isSpreadElement(entry) || Node.isSpreadAssignment(entry))
    return undefined;
  if (Node.isExpressionStatement(entry))
    return sortKeyOf(entry.getExpression());
  if (isImportOrExport(entry)) return entry.getModuleSpecifierValue();
  const node = unwrap(entry);
  if (Node.isNewExpression(node)) return lastName(node.getExpression());
  if (!Node.isCallExpression(node))
    return keyOf(node) ?? stringOf(node) ?? lastName(valueOf(node));

  const callee = lastName(node.getExpression()) ?? "";
  const tool =
    node.getArguments()[
      SERVERS.some(({ wrapper }) => wrapper === callee) ? 1 : 0
    ];
  const wrapsTool =
    ADAPTER_FUNCTIONS.includes(callee) ||
    /^(to[A-Z]\w+|register(Tool)?|tool|push)$/.test(callee);
  return wrapsTool
    ? tool && sortKeyOf(tool)
    : callee.replace(/^(register|add)(?=[A-Z])/, "");
}
