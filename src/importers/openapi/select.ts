import type { Skipped } from "../../model/summary.js";
import { invalid, refused, type UserError } from "../../util/errors.js";
import { counted, nearest, quote } from "../../util/text.js";
import type { Api, Operation } from "./api.js";

export interface Selection {
  /** Each an `operationId`, a method and path, or a tool's name. */
  operations?: string[] | undefined;
  tags?: string[] | undefined;
  all?: boolean | undefined;
}

export function selectsNothing({
  operations = [],
  tags = [],
  all,
}: Selection): boolean {
  return !all && operations.length + tags.length === 0;
}

/** The operations that the flags name, in the description's order. */
export function select(
  api: Api,
  names: ReadonlyMap<Operation, string>,
  selection: Selection,
): Operation[] {
  const { operations, label } = api;
  if (selectsNothing(selection)) {
    const tags = [...new Set(operations.flatMap((each) => each.tags))];
    throw invalid(
      "missing_selection",
      `${label} has ${counted(operations.length, "operation")}, and there is no terminal to pick in.`,
      [
        `Pass --operation (${some(operations.map(({ id }) => id))})`,
        ...(tags.length > 0 ? [`--tag (${some(tags)})`] : []),
        "or --all.",
      ].join(",\n"),
    );
  }
  const byName = indexBy(operations, (each) => [
    each.id,
    each.operationId,
    each.address,
    names.get(each),
  ]);
  const byTag = indexBy(operations, (each) => each.tags);
  const picked = new Set([
    ...(selection.operations ?? []).flatMap((given) =>
      find(byName, given, "operation", label),
    ),
    ...(selection.tags ?? []).flatMap((given) =>
      find(byTag, given, "tag", label),
    ),
  ]);
  return operations.filter((each) => selection.all || picked.has(each));
}

export function nothingToImport(skipped: Skipped[]): UserError {
  const reasons = skipped.map(({ name, reason }) => `\n  ${name}: ${reason}`);
  return refused(
    "nothing_imported",
    `Nothing can be imported.${reasons.join("")}`,
    "Pick other operations, or write the tool yourself, starting from `create-agent-tool add`.",
  );
}

type Index = Map<string, Set<Operation>>;

function indexBy(
  operations: Operation[],
  keysOf: (operation: Operation) => (string | undefined)[],
): Index {
  const index: Index = new Map();
  for (const operation of operations) {
    for (const key of keysOf(operation)) {
      if (key)
        index.set(key, (index.get(key) ?? new Set<Operation>()).add(operation));
    }
  }
  return index;
}

function find(
  index: Index,
  given: string,
  what: "operation" | "tag",
  label: string,
): Operation[] {
  const exact = index.get(given);
  if (exact) return [...exact];
  const keys = new Map(
    [...index.keys()].map((key) => [key.toLowerCase(), key]),
  );
  const lower = given.toLowerCase();
  const otherCase = index.get(keys.get(lower) ?? "");
  if (otherCase) return [...otherCase];

  const all = [...keys.keys()];
  const guess = keys.get(
    nearest(lower, all) ?? all.find((key) => key.includes(lower)) ?? "",
  );
  const listed =
    keys.size > 0
      ? `It has ${some([...keys.values()])}.`
      : "Use --operation or --all.";
  throw invalid(
    what === "tag" ? "unknown_tag" : "unknown_operation",
    `${label} has no ${what} ${quote(given)}.`,
    guess ? `Did you mean ${quote(guess)}?` : listed,
  );
}

const SHOWN = 8;

function some(choices: string[]): string {
  return (
    choices.slice(0, SHOWN).map(quote).join(", ") +
    (choices.length > SHOWN ? ", …" : "")
  );
}
