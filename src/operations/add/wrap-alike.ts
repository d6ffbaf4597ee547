import { inventoryOf } from "../../inventory/inventory.js";
import { type FoundTool, isInSpan } from "../../model/contract.js";
import { words } from "../../model/name.js";
import { type SafetyClass, safetyClassOf } from "../../model/safety.js";
import type { Project } from "../../project/project.js";
import {
  HOLES,
  type Registrant,
  type Wrapping,
} from "../../typescript/edit/entry.js";
import { anchorOf } from "../../typescript/edit/register.js";
import type {
  ListSite,
  Site,
  StatementSite,
} from "../../typescript/sites/site.js";
import {
  entriesAt,
  strangerAt,
  variantsOf,
  type WrappedEntry,
  type Wrapper,
  wrappersOf,
} from "../../typescript/sites/wrapping.js";
import { pathOf } from "../../typescript/syntax/parse.js";
import { lineOf, spanOf } from "../../typescript/syntax/span.js";
import { append } from "../../util/collections.js";

interface Sibling {
  safety: SafetyClass | undefined;
  wrappers: Wrapper[];
}

export interface Alike {
  /** In doubt, it is only an example. */
  wrapping: Wrapping;
  notes: string[];
  /** Why we cannot tell how to wrap the tool, if we cannot. */
  doubt: string | undefined;
}

const MAX_SHOWN = 5;
const ACCESS = /^(read(only|er)?|view(er)?|writer?)$/;

/** Tells for each new tool how the entries that are like it are wrapped. Nothing if none is. */
export function wrappingAt(
  project: Project,
  site: Site,
  slot: ListSite | StatementSite,
): ((tool: Registrant) => Alike) | undefined {
  const entries = entriesAt(project, site, slot);
  if (entries.every(({ layers }) => layers.length === 0)) return undefined;
  const siblings = siblingsAmong(project, entries);
  return (tool) => {
    const { calls, left, doubt } = sharedBy(project, siblings, tool, slot);
    return {
      wrapping: {
        inner: patternsOn(calls, "inner"),
        outer: patternsOn(calls, "outer"),
      },
      doubt,
      notes: [
        ...(calls.length > 0
          ? [`${tool.name} is wrapped like its siblings: ${shown(calls)}.`]
          : []),
        ...leftOff(tool, left),
      ],
    };
  };
}

/** The calls that most siblings of the tool's class have, and those that only some have. */
export function sharedBy(
  project: Project,
  siblings: Sibling[],
  tool: Registrant,
  slot: ListSite | StatementSite,
): { calls: Wrapper[]; left: Wrapper[]; doubt: string | undefined } {
  const anchor = anchorOf(slot);
  const safety = safetyClassOf(tool);
  const peers = peersOf(siblings, safety);
  const pool = peers ?? siblings;
  const isEnough = (count: number): boolean =>
    peers ? count * 2 > pool.length : count === pool.length;
  const shared = callsByWrapper(pool).filter(({ length }) => isEnough(length));
  const wrapped = pool.filter(({ wrappers }) => wrappers.length > 0);
  // Most have a guard, but no one guard is most entries'.
  const isSplit = shared.length === 0 && isEnough(wrapped.length);
  const calls = isSplit ? (wrapped[0]?.wrappers ?? []) : inOrder(shared, pool);
  const whose = peers
    ? `the entries that are like ${tool.name}`
    : "the entries";

  const differing = isSplit
    ? variantsOf(wrapped.flatMap(({ wrappers }) => wrappers))
    : shared.map(variantsOf).find(({ length }) => length > 1);
  // A scope for reading is no scope for writing, nor the reverse.
  const foreign = peers
    ? undefined
    : calls.find(({ pattern }) =>
        words(pattern).some((word) => ACCESS.test(word)),
      );
  const doubts = [
    differing &&
      `The tool's ${differing[0]?.side.match(/^(inn|out)er$/) ? "wrapper" : "options"} cannot be told from ${whose}, which differ: ${shown(differing)}.`,
    foreign &&
      `No entry is ${safety}, as ${tool.name} is, and ${shown([foreign])} may not suit it.`,
    ...calls.map((call) => {
      const name = strangerAt(project, call, anchor);
      return (
        name &&
        `${tool.name} needs ${shown([call])}, but that ${name} is not in scope at ${lineOf(anchor)}. If it can be, import it in ${pathOf(anchor)} and run this again.`
      );
    }),
  ];
  const isClassKnown = peers?.[0]?.safety !== undefined;
  const left = othersAmong(isClassKnown ? pool : siblings, calls);
  return { calls, left, doubt: doubts.find(Boolean) };
}

export function othersAmong(
  siblings: readonly Sibling[],
  calls: readonly Wrapper[],
): Wrapper[] {
  return callsByWrapper(siblings).flatMap(([first]) =>
    first && !calls.some(({ id }) => id === first.id) ? [first] : [],
  );
}

export function leftOff(
  { name }: Registrant,
  left: readonly Wrapper[],
): string[] {
  return left.length > 0
    ? [
        `Only some siblings have ${shown(left)}, so ${name} does not. Add it if it applies.`,
      ]
    : [];
}

export function siblingsAmong(
  project: Project,
  entries: readonly WrappedEntry[],
): Sibling[] {
  const { tools } = inventoryOf(project);
  return entries.map((entry) => siblingOf(entry, tools));
}

function siblingOf(entry: WrappedEntry, tools: readonly FoundTool[]): Sibling {
  const at = entry.core && spanOf(entry.core);
  const tool =
    at && tools.find(({ source }) => isInSpan(source.definition, at));
  const name = tool?.name ?? entry.key;
  const safety =
    (tool ?? name) === undefined ? undefined : safetyClassOf({ ...tool, name });
  return { safety, wrappers: wrappersOf(entry, name) };
}

/** The siblings of a class. A first destructive tool is at least one that writes. */
function peersOf(
  siblings: Sibling[],
  safety: SafetyClass,
): Sibling[] | undefined {
  return [safety, ...(safety === "destructive" ? ["writing"] : []), undefined]
    .map((each) => siblings.filter((sibling) => sibling.safety === each))
    .find(({ length }) => length > 0);
}

function callsByWrapper(siblings: readonly Sibling[]): Wrapper[][] {
  const groups = new Map<string, Wrapper[]>();
  for (const call of siblings.flatMap(({ wrappers }) => wrappers))
    append(groups, call.id, call);
  return [...groups.values()];
}

/** One call of each wrapper, the innermost first. Any two that most entries have meet in some entry. */
function inOrder(shared: Wrapper[][], pool: readonly Sibling[]): Wrapper[] {
  const orders = pool.map(({ wrappers }) => wrappers.map(({ id }) => id));
  return shared
    .flatMap((calls) => calls.slice(-1))
    .sort((a, b) => {
      const order =
        orders.find((ids) => ids.includes(a.id) && ids.includes(b.id)) ?? [];
      return order.indexOf(a.id) - order.indexOf(b.id);
    });
}

export function patternsOn(
  calls: readonly Wrapper[],
  wanted: Wrapper["side"],
): string[] {
  return calls
    .filter(({ side }) => side === wanted)
    .map(({ pattern }) => pattern);
}

export function shown(calls: readonly Wrapper[]): string {
  const each = calls.slice(0, MAX_SHOWN).map(({ pattern, call }) => {
    const text = Object.values(HOLES).reduce(
      (all, hole) => all.replaceAll(hole, "…"),
      pattern,
    );
    return `${text.replace(/\s+/g, " ")} at ${lineOf(call)}`;
  });
  return [...each, ...(calls.length > MAX_SHOWN ? ["and more"] : [])].join(
    ", ",
  );
}
