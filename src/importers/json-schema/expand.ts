import { invalid } from "../../util/errors.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { nearestUses } from "./cycles.js";
import { listOf, plainKeywords, requiredGroups } from "./keywords.js";
import { acceptingOwn } from "./loosen.js";
import { merge, union } from "./merge.js";
import { flagOf, NEVER, type SchemaNode, split, withLoss } from "./node.js";
import type { Lookup } from "./refs.js";
import {
  discriminatorOf,
  subtypesOf,
  withSubtypes,
  withTags,
} from "./subtypes.js";
import { unknownKeywords } from "./unknown-keywords.js";

const DEPTHS = [32, 8, 6, 5, 4, 3, 2];
const MOST_STEPS = 20_000;
const MOST_OPEN_REFS = 200;
const MOST_CUTS = 48;
const TYPES = /^(string|number|integer|boolean|null|array|object)$/;

class OverBudget extends Error {}
class Tangled extends Error {}

interface Reading {
  /** A `spec` has its unknown keywords reported. A `request` accepts its own examples. Both take in subtypes. */
  as?: "spec" | "request";
  /** Set where cycles are too many to follow each way round. */
  nearest?: Map<unknown, number>;
}

/**
 * Works `$ref`s and `allOf`s into one tree. A cycle is cut where it closes. A
 * tree of more than `budget` steps is cut at the greatest depth that fits.
 */
export function expand(
  raw: unknown,
  lookup: Lookup,
  budget: number,
  reading: Reading = {},
): SchemaNode {
  for (const depth of [...DEPTHS, 1]) {
    try {
      return expandTo(
        raw,
        lookup,
        depth,
        depth > 1 ? budget : MOST_STEPS,
        reading,
      );
    } catch (error) {
      if (error instanceof Tangled)
        return expand(raw, lookup, budget, {
          ...reading,
          nearest: nearestUses(raw, lookup),
        });
      if (!(error instanceof OverBudget)) throw error;
    }
  }
  throw invalid(
    "spec_too_large",
    `A schema has more than ${MOST_STEPS.toLocaleString("en")} parts at its top level.`,
    "Simplify its allOf, anyOf and oneOf.",
  );
}

function expandTo(
  root: unknown,
  lookup: Lookup,
  maxDepth: number,
  budget: number,
  { as, nearest }: Reading,
): SchemaNode {
  let cuts = 0;
  let steps = 0;
  const spend = (): void => {
    if (++steps > budget) throw new OverBudget();
  };
  /** The schemas being expanded, each with the depth at which it began. */
  const open = new Map<unknown, number>([[root, 0]]);

  /** `isPart` holds for a member of an `allOf` that has more to it. */
  function visit(raw: unknown, depth: number, isPart = false): SchemaNode {
    if (raw === false) return { ...NEVER, isForbidden: true };
    if (raw === true || raw === undefined || raw === null) return {};
    if (!isRecord(raw))
      return withLoss({}, "it is not a schema, so any value passes");
    if (raw.$ref === undefined) spend();
    const losses = as === "spec" ? unknownKeywords(raw) : [];
    const members = listOf(raw.allOf);
    const hasParts =
      isPart || members.length > 1 || raw.properties !== undefined;
    const isUnion = raw.anyOf !== undefined || raw.oneOf !== undefined;
    const parts = [
      ...(typeof raw.$ref === "string"
        ? [follow(raw.$ref, depth, hasParts)]
        : []),
      ...members.map((part) => visit(part, depth, hasParts)),
      ownPart(raw, depth),
      ...(["anyOf", "oneOf"] as const).map((kind) =>
        choice(kind, raw, depth, hasParts),
      ),
    ];
    // The schema's own wording beats that of its parts.
    const description =
      typeof raw.description === "string" ? raw.description : undefined;
    let node = [
      ...parts,
      ...(losses.length > 0 ? [{ losses }] : []),
      ...(description === undefined ? [] : [{ description }]),
    ]
      .filter((part) => Object.keys(part).length > 0)
      .reduce((a, b) => merge(a, b, spend), {});
    if (as && raw.discriminator && !isUnion && depth < maxDepth)
      node = extended(node, raw, depth);
    if (flagOf(raw.nullable) || flagOf(raw["x-nullable"])) {
      const [about, limits] = split(node);
      node = merge(union([limits, { type: "null" }]), about, spend);
    }
    return as === "request" ? acceptingOwn(node, raw, !isPart) : node;
  }

  function follow(ref: string, depth: number, isPart: boolean): SchemaNode {
    const target = lookup(ref);
    const name = ref.split("/").at(-1) ?? "";
    const began = open.get(target);
    // A subtype that names the union it belongs to adds nothing by it.
    if (began === depth) return {};
    const isFar =
      !isPart && open.size > (nearest?.get(target) ?? MOST_OPEN_REFS);
    if (began !== undefined || isFar || open.size > MOST_OPEN_REFS) {
      if (++cuts > MOST_CUTS && !nearest) throw new Tangled();
      const type = isRecord(target)
        ? (target.type ?? (target.properties && "object"))
        : undefined;
      // What it is merged with must not refuse the keys that were cut.
      const additionalProperties = type === "object" || undefined;
      return withLoss(
        visit({ type, items: {}, additionalProperties }, depth),
        // One wording makes one note of a whole tangle.
        `${nearest ? "a cycle" : `the cycle through ${quote(name)}`} is cut here, so what is inside is not checked`,
      );
    }
    open.set(target, depth);
    const node = visit(target, depth, isPart);
    open.delete(target);
    return { ...node, name };
  }

  /** A schema with its subtypes' fields, unless it is read as the parent of one. */
  function extended(
    node: SchemaNode,
    raw: Record<string, unknown>,
    depth: number,
  ): SchemaNode {
    const key = discriminatorOf(raw);
    const subtypes = subtypesOf(lookup("#"), raw);
    const isParent = subtypes.some(
      ({ schema }) => schema !== raw && open.get(schema) === depth,
    );
    if (key === undefined || subtypes.length === 0 || isParent || node.anyOf)
      return node;
    return withSubtypes(
      node,
      key,
      subtypes.map(({ tag, ref, schema }) => ({
        tag,
        node: schema && follow(ref, depth, true),
      })),
    );
  }

  function choice(
    kind: "anyOf" | "oneOf",
    raw: Record<string, unknown>,
    depth: number,
    isPart: boolean,
  ): SchemaNode {
    const branches = listOf(raw[kind]);
    if (branches.length === 0) return {};
    const groups = requiredGroups(branches);
    if (groups) return { checks: [{ kind, groups }] };
    const key = as && discriminatorOf(raw);
    const subtypes = key ? subtypesOf(lookup("#"), raw) : [];
    const nodes = branches.map((branch) => {
      const node = visit(branch, depth, isPart);
      const target =
        key &&
        isRecord(branch) &&
        typeof branch.$ref === "string" &&
        lookup(branch.$ref);
      const tags = subtypes
        .filter(({ schema }) => schema === target)
        .map(({ tag }) => tag);
      return key ? withTags(node, key, tags) : node;
    });
    return union(nodes, kind === "oneOf" || undefined);
  }

  function ownPart(raw: Record<string, unknown>, depth: number): SchemaNode {
    const node = merge(
      plainKeywords(raw),
      children(raw, depth),
      () => undefined,
    );
    // An unquoted `null` in YAML is the value, not the word.
    const stated =
      raw.type === undefined
        ? []
        : [raw.type].flat().map((type) => String(type).toLowerCase());
    const unknown = stated.find((type) => !TYPES.test(type));
    if (unknown !== undefined)
      return withLoss(
        node,
        `the type ${quote(unknown)} is unknown, and is ignored`,
      );
    if (stated.length === 0) return node;
    const [about, limits] = split(node);
    return merge(
      union(stated.map((type) => ({ ...limits, type }))),
      about,
      spend,
    );
  }

  function children(raw: Record<string, unknown>, depth: number): SchemaNode {
    const { properties, patternProperties, propertyNames } = raw;
    const stated = raw.additionalProperties ?? raw.unevaluatedProperties;
    const rest = flagOf(stated) ?? stated;
    const tuple = listOf(raw.prefixItems ?? raw.items);
    if (depth >= maxDepth) {
      const type = properties ? "object" : raw.items ? "array" : undefined;
      const isPlain =
        isRecord(raw.items) &&
        /^(string|number|integer|boolean)$/.test(String(raw.items.type));
      if (type && !isPlain)
        return withLoss(
          {
            type,
            items: {},
            ...(properties ? { additionalProperties: true } : {}),
          },
          "the schema is too large, so what is inside is not checked",
        );
      if (isRecord(rest)) return {};
    }
    const below = (child: unknown): SchemaNode => visit(child, depth + 1);
    let node: SchemaNode = {};
    if (isRecord(properties)) {
      node.properties = Object.fromEntries(
        Object.entries(properties).map(([key, field]) => [key, below(field)]),
      );
    } else if (properties)
      node = withLoss(node, `"properties" is not an object, and is ignored`);
    if (rest !== undefined)
      node.additionalProperties =
        typeof rest === "boolean" ? rest : below(rest);
    if (propertyNames !== undefined) node.propertyNames = below(propertyNames);
    if (isRecord(patternProperties)) {
      const [only, ...more] = Object.entries(patternProperties);
      node =
        only && more.length === 0 && !properties && rest === false
          ? {
              propertyNames: { pattern: only[0] },
              additionalProperties: below(only[1]),
            }
          : withLoss(
              { ...node, additionalProperties: true },
              `"patternProperties" is not checked`,
            );
    }
    if (tuple.length === 0)
      return raw.items === undefined
        ? node
        : { ...node, items: below(raw.items) };

    // Providers disagree on how a tuple is written, so it becomes a list.
    const extra = raw.prefixItems ? raw.items : raw.additionalItems;
    const isClosed = extra === false || Number(raw.maxItems) <= tuple.length;
    const members = isClosed ? tuple : [...tuple, extra ?? true];
    node = {
      ...node,
      items: union(members.map(below)),
      maxItems: isClosed ? tuple.length : undefined,
    };
    return new Set(members.map((each) => JSON.stringify(each))).size > 1
      ? withLoss(node, "the tuple became a list, so positions are not checked")
      : node;
  }

  return visit(root, 0);
}
