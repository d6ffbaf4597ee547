import { joinPath, type Schema } from "../../../model/schema-nodes.js";
import {
  type Compare,
  type Difference,
  doubtsOf,
  hashesOf,
  listOf,
  recordOf,
} from "./difference.js";

/** The differences in two objects' properties, listed or not. */
export function compareProperties(
  a: Schema,
  b: Schema,
  path: string,
  compare: Compare,
): Difference[] {
  const doubts = doubtsOf(a, b);
  const [was, is] = [recordOf(a.properties), recordOf(b.properties)];
  // The object's own finding covers what went into, or came out of, a part that is not shown.
  const mayHide = (schema: Schema, keyword: string): boolean =>
    doubts.includes(keyword) && keyword in hashesOf(schema);
  // Callers send only what an object lists, unless it is one for any keys.
  const isFreeForm =
    a.additionalProperties !== false &&
    (a.additionalProperties !== undefined || (path !== "" && !a.properties));

  const ofKey = (key: string): Difference[] => {
    const at = joinPath(path, key);
    const said = (effect: Difference["effect"], text: string): Difference => ({
      effect,
      path: at,
      text,
    });
    const [had, has] = [Object.hasOwn(was, key), Object.hasOwn(is, key)];
    const [needed, needs] = [a, b].map(({ required }) =>
      listOf(required).includes(key),
    );
    if (had && !has)
      return mayHide(b, "properties") ? [] : [said("removes", "removed")];
    if (has && !had) {
      if (mayHide(a, "properties")) return [];
      if (needs && !needed) return [said("narrows", "added")];
      const mayBeNeeded = "" in hashesOf(is[key]) && "required" in hashesOf(b);
      return [
        said(mayBeNeeded ? "unknown" : "adds", "added"),
        ...(isFreeForm || needed
          ? compare(a.additionalProperties, is[key], at)
          : []
        ).filter(({ effect }) => effect !== "wording"),
      ];
    }
    const inner = had ? compare(was[key], is[key], at) : [];
    const lax = needs ? a : b;
    const isInDoubt = doubtsOf(was[key], is[key]).includes("")
      ? "required" in hashesOf(lax)
      : mayHide(lax, "required");
    if (needed === needs || isInDoubt) return inner;
    return [
      needs
        ? said("narrows", "is now required")
        : said("widens", "is now optional"),
      ...inner,
    ];
  };

  const keys = [
    ...Object.keys({ ...was, ...is }),
    ...[a, b].flatMap(({ required }) => listOf(required).map(String)),
  ];
  return [
    ...[...new Set(keys)].flatMap(ofKey),
    ...(doubts.includes("additionalProperties")
      ? []
      : compareRest(a, b, path, compare)),
  ];
}

function compareRest(
  { additionalProperties: was }: Schema,
  { additionalProperties: is }: Schema,
  path: string,
  compare: Compare,
): Difference[] {
  if ((was === false) === (is === false))
    return compare(was, is, joinPath(path, "*"));
  return [
    is === false
      ? { effect: "narrows", path, text: "now refuses unlisted keys" }
      : { effect: "widens", path, text: "now takes unlisted keys" },
  ];
}

/** The differences in two arrays' items, as a tuple's and as the rest. */
export function compareItems(
  a: Schema,
  b: Schema,
  path: string,
  compare: Compare,
): Difference[] {
  const [was = [], is = []] = [a, b].map((each) =>
    listOf(each.prefixItems ?? each.items),
  );
  const [restA, restB] = [a, b].map(({ items }) =>
    Array.isArray(items) ? undefined : items,
  );
  const length = Math.min(
    Math.max(was.length, is.length),
    Number(a.maxItems ?? Infinity),
  );
  return [
    ...Array.from({ length }, (_, at) =>
      compare(was[at] ?? restA, is[at] ?? restB, `${path}[${at}]`),
    ).flat(),
    ...compare(restA, restB, `${path}[]`),
  ];
}
