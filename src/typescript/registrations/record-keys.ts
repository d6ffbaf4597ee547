import { Node } from "ts-morph";
import { FRAMEWORKS } from "../../frameworks/index.js";
import type { GuardedTool, Span } from "../../model/contract.js";
import { CASES } from "../../model/name.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { readersOf } from "../modules/references.js";
import { siblingNames } from "../sites/sibling-names.js";
import type { Site } from "../sites/site.js";
import {
  computedKeyOf,
  declaredName,
  holderOf,
  keyOf,
  lastName,
  valueOf,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import type { ToolUses } from "./uses.js";

const KEYED_ADAPTERS = Object.values(FRAMEWORKS).flatMap(
  ({ isNamedByKey, wrapper }) => (isNamedByKey ? wrapper : []),
);

const verdicts = new WeakMap<Node, boolean>();

export interface RecordEntry {
  key: string;
  at: Span;
  /** Its record holds the same tool under another key too. */
  isRepeated: boolean;
  /** The key is the tool's name, as it is or in the record's own camelCase. */
  isOwnName: boolean;
}

/** Above zero where more keys are camelCase than snake_case or kebab-case. */
function camelLead(keys: Iterable<string | undefined>): number {
  return [...keys].reduce(
    (lead, key = "") =>
      lead + (/[_-]/.test(key) ? -1 : Number(/^[a-z].*[A-Z]/.test(key))),
    0,
  );
}

/** How a name becomes a key in a record, if not as it is. */
export function keyLike(
  project: Project,
  site: Site,
): ((name: string) => string) | undefined {
  if (site.siblings.some(computedKeyOf)) return undefined;
  // The keys that spreads bring settle a tie.
  const lead =
    camelLead(site.siblings.map(keyOf)) ||
    camelLead(siblingNames(project, site, []));
  return lead > 0 ? CASES.camel : undefined;
}

/** The camelCase keys that these entries give a tool. */
export function camelKeysOf(entries: readonly Node[], name: string): string[] {
  const key = CASES.camel(name);
  return key !== name && entries.some((entry) => keyOf(entry) === key)
    ? [key]
    : [];
}

/** A tool's entries in records, where the key is the name that the model sees. */
export function recordEntriesOf(
  uses: ToolUses,
  tool: GuardedTool,
): RecordEntry[] {
  const camel = CASES.camel(tool.name ?? "");
  const members = uses
    .of(tool)
    .flatMap(({ node }) => adaptedInto(node, camel) ?? [])
    .flatMap((holder) =>
      Node.isVariableDeclaration(holder)
        ? readersOf(holder).flatMap((use) => holderOf(use) ?? [])
        : [holder],
    )
    .filter((member) =>
      remembered(verdicts, member.getParentOrThrow(), () =>
        isToolRecord(member.getParentOrThrow()),
      ),
    );
  return members.flatMap((member) => {
    const key = keyOf(member);
    const isRepeated = members.some(
      (other) => other !== member && other.getParent() === member.getParent(),
    );
    const isOwnName =
      key === tool.name ||
      (key === camel &&
        camelLead(member.getParentOrThrow().forEachChildAsArray().map(keyOf)) >=
          0);
    return key === undefined
      ? []
      : [{ key, at: spanOf(member), isRepeated, isOwnName }];
  });
}

/** What holds the adapted tool, looking through `.with(…)` and wrappers. */
function adaptedInto(
  node: Node,
  ownKey: string,
  isAdapted = false,
): Node | undefined {
  const holder = holderOf(node);
  if (Node.isPropertyAccessExpression(holder))
    return holder.getName() === "with"
      ? adaptedInto(holder, ownKey)
      : undefined;
  if (!Node.isCallExpression(holder)) return isAdapted ? holder : undefined;
  const callee = lastName(holder.getExpression()) ?? "";
  const outer = adaptedInto(
    holder,
    ownKey,
    isAdapted || KEYED_ADAPTERS.includes(callee),
  );
  // A call around the adapter may give back anything, unless it is kept under the tool's own key.
  return !isAdapted || (outer && keyOf(outer) === ownKey) ? outer : undefined;
}

/** As opposed to an object that only carries a tool, as `{ label, tool }` does. */
function isToolRecord(record: Node): boolean {
  if (!Node.isObjectLiteralExpression(record)) return false;
  const holder = holderOf(record);
  if (
    /tool(s|set)$/i.test(
      declaredName(record) ?? (holder && keyOf(holder)) ?? "",
    )
  )
    return true;
  return record
    .getProperties()
    .every(
      (member) =>
        Node.isSpreadAssignment(member) ||
        (keyOf(member) !== "tool" && Node.isCallExpression(valueOf(member))),
    );
}
