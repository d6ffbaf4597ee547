import { flagsFor, misfit } from "../../model/json-schema.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { withinTime } from "../../util/time-limit.js";
import { listOf } from "./keywords.js";
import { union } from "./merge.js";
import {
  asType,
  hasType,
  isNever,
  type SchemaNode,
  split,
  typeOf,
  withLoss,
} from "./node.js";
import { zodFormat } from "./scalars.js";

type Limit = keyof typeof BREAKS;

const isBelow = (value: unknown, bound: unknown): boolean =>
  typeof value === "number" && typeof bound === "number" && value < bound;
const sizeOf = (value: unknown, type: string): number | undefined =>
  hasType(value, type) ? (value as string).length : undefined;

/** Whether a value breaks each limit, where a schema has it. */
const BREAKS = {
  minimum: (value, n) => isBelow(value, n.minimum),
  maximum: (value, n) => isBelow(n.maximum, value),
  exclusiveMinimum: (value, n) =>
    isBelow(value, n.exclusiveMinimum) || value === n.exclusiveMinimum,
  exclusiveMaximum: (value, n) =>
    isBelow(n.exclusiveMaximum, value) || value === n.exclusiveMaximum,
  multipleOf: (value, { multipleOf }) =>
    typeof value === "number" &&
    !!misfit(value, { type: "number", multipleOf }),
  minLength: (value, n) => isBelow(sizeOf(value, "string"), n.minLength),
  maxLength: (value, n) => isBelow(n.maxLength, sizeOf(value, "string")),
  minItems: (value, n) => isBelow(sizeOf(value, "array"), n.minItems),
  maxItems: (value, n) => isBelow(n.maxItems, sizeOf(value, "array")),
  format: (value, n) =>
    typeof value === "string" &&
    !!misfit(value, { type: "string", format: zodFormat(n.format) }),
  pattern: (value, n) =>
    typeof value === "string" && !matches(n.pattern ?? "", value),
} satisfies Record<string, (value: unknown, node: SchemaNode) => boolean>;

/** A schema that accepts the examples and the default which are written on it. */
export function acceptingOwn(
  node: SchemaNode,
  raw: Record<string, unknown>,
  isWhole: boolean,
): SchemaNode {
  const examples = [raw.example, ...listOf(raw.examples)].filter(says);
  const fitted = examples.reduce<SchemaNode>(
    (each, value) => loosen(each, value, "example", isWhole),
    node,
  );
  // An empty default only says that there is none.
  const hasDefault =
    says(raw.default) && raw.default !== "" && typeof raw.default !== "object";
  return hasDefault ? loosen(fitted, raw.default, "default", false) : fitted;
}

const says = (value: unknown): boolean => value !== undefined && value !== null;

/**
 * A schema that accepts a value which the description itself shows, with a loss
 * for each limit that had to go. `isWhole` is false for a part of an `allOf`,
 * whose example may have more or fewer keys than the part.
 */
function loosen(
  root: SchemaNode,
  example: unknown,
  label: string,
  isWhole: boolean,
): SchemaNode {
  let changes = 0;
  const changed = (node: SchemaNode, loss: string): SchemaNode => {
    changes++;
    return withLoss(node, `the description's own ${label} ${loss}`);
  };

  function fit(node: SchemaNode, given: unknown): SchemaNode {
    if (node.readOnly || isNever(node)) return node;
    if (node.anyOf) return fitUnion(node, node.anyOf, given);
    const type = typeOf(node);
    // Authors quote numbers, and leave text unquoted, with no such meaning.
    const value = asType(given, type);
    if (type !== undefined && !hasType(value, type))
      return node === root && isShorthand(type, value)
        ? node
        : widen(node, value);
    let fitted = node;
    if (
      node.enum &&
      typeof value !== "object" &&
      !node.enum.some((each) => asType(each, type) === value)
    )
      fitted = changed(
        { ...node, enum: [...node.enum, value] },
        `${shown(value)} is not among the choices, so it is added`,
      );
    for (const key of Object.keys(BREAKS) as Limit[]) {
      if (node[key] === undefined || !BREAKS[key](value, node)) continue;
      const waived = [...(fitted.waived ?? []), `${key} ${node[key]}`];
      fitted = changed(
        { ...fitted, [key]: undefined, waived },
        `${shown(value)} breaks its "${key}", which is left to the API`,
      );
    }
    if (Array.isArray(value) && node.items)
      return { ...fitted, items: value.reduce<SchemaNode>(fit, node.items) };
    return isRecord(value) ? fitObject(fitted, value) : fitted;
  }

  function widen(node: SchemaNode, value: unknown): SchemaNode {
    const [about, limits] = split(node);
    const type =
      value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    const other = type === "array" ? { type, items: {} } : { type };
    const wider =
      type === "number" && node.type === "integer"
        ? { ...limits, type }
        : union([limits, other]);
    return changed(
      { ...wider, ...about },
      `${shown(value)} is of another type, which is accepted too`,
    );
  }

  /** Loosens the branch that needs it least. */
  function fitUnion(
    node: SchemaNode,
    branches: SchemaNode[],
    value: unknown,
  ): SchemaNode {
    const before = changes;
    let best: { at: number; branch: SchemaNode; cost: number } | undefined;
    for (const [at, each] of branches.entries()) {
      const type = typeOf(each);
      if (type !== undefined && !hasType(asType(value, type), type)) continue;
      const branch = fit(each, value);
      const cost = changes - before;
      changes = before;
      if (cost === 0) return node;
      if (!best || cost < best.cost) best = { at, branch, cost };
    }
    if (!best)
      return node === root &&
        branches.some((each) => isShorthand(typeOf(each), value))
        ? node
        : widen(node, value);
    const { at, branch, cost } = best;
    changes += cost;
    return {
      ...node,
      anyOf: branches.map((each, index) => (index === at ? branch : each)),
    };
  }

  function fitObject(
    node: SchemaNode,
    value: Record<string, unknown>,
  ): SchemaNode {
    const fields = new Map(Object.entries(node.properties ?? {}));
    const isClosed =
      node.additionalProperties === false ||
      (fields.size > 0 && !node.additionalProperties);
    let { additionalProperties: rest } = node;
    for (const [key, item] of Object.entries(value)) {
      const field = fields.get(key);
      if (field) fields.set(key, fit(field, item));
      else if (typeof rest === "object") rest = fit(rest, item);
      else if (isClosed && isWhole)
        fields.set(
          key,
          changed(
            { examples: [item] },
            "has this key, which its schema lacks, so any value passes",
          ),
        );
    }
    const fitted = {
      ...node,
      additionalProperties: rest,
      properties:
        fields.size > 0 ? Object.fromEntries(fields) : node.properties,
    };
    const absent = (node.required ?? []).filter(
      (key) =>
        isWhole && !Object.hasOwn(value, key) && !fields.get(key)?.readOnly,
    );
    return absent.reduce<SchemaNode>(
      (each, key) =>
        changed(
          {
            ...each,
            required: each.required?.filter((other) => other !== key),
          },
          `lacks the required ${quote(key)}, so it is optional`,
        ),
      fitted,
    );
  }

  return fit(root, example);
}

/** An example often shows a list or an object as it is in a URL, or one value as a list of them. */
function isShorthand(type: string | undefined, value: unknown): boolean {
  return type === "array" || type === "object" || typeof value === "object";
}

function shown(value: unknown): string {
  if (typeof value === "string") return quote(value);
  return Array.isArray(value) ? "[…]" : isRecord(value) ? "{…}" : String(value);
}

const PATIENCE_MS = 1000;

function matches(pattern: string, text: string): boolean {
  const flags = flagsFor(pattern);
  if (flags === undefined) return true;
  const regex = new RegExp(pattern, flags);
  // Text that fails a pattern can take for ever to do so.
  return withinTime(PATIENCE_MS, () => regex.test(text)) ?? false;
}

const RANGES = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
] as const;

/** A schema without the limits that, taken together, no value could meet. */
export function satisfiable(node: SchemaNode): SchemaNode {
  if (isNever(node) && !node.isForbidden)
    return withLoss(
      { ...node, enum: undefined },
      "the description contradicts itself, as no value fits, so the API is left to judge",
    );
  return RANGES.reduce(
    (each, [low, high]) =>
      isBelow(each[high], each[low])
        ? withLoss(
            { ...each, [low]: undefined, [high]: undefined },
            `its "${low}" is above its "${high}", so both are left to the API`,
          )
        : each,
    node,
  );
}
