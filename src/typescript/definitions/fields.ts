import type { Node } from "ts-morph";
import { staticsOf } from "../values/classes.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  constantOf,
  isNullish,
  lastCallOf,
  type Lazy,
  membersOfValue,
  type ObjectValue,
  optionsOf,
  presentIn,
  textIn,
  UNDEFINED,
  type Value,
} from "../values/value.js";
import { isZod } from "../zod/chain.js";
import { isObjectSchema } from "./schemas.js";

/** The words that frameworks and repos use for each part of a tool, the surest first. */
const KEYS = {
  name: ["toolName", "TOOL_NAME", "name", "getName", "id", "slug"],
  description: ["description", "toolDescription", "getDescription", "desc"],
  title: ["title"],
  inputSchema: [
    ...[
      "inputSchema",
      "input_schema",
      "getInputSchema",
      "parametersJsonSchema",
      "parameters",
      "getParameters",
    ],
    ...[
      "schema",
      "getSchema",
      "paramsSchema",
      "paramSchema",
      "parameterSchema",
      "parametersSchema",
      "argsSchema",
      "argsShape",
    ],
    ...[
      "zodSchema",
      "inputShape",
      "shape",
      "params",
      "args",
      "input",
      "inputs",
      "arguments",
    ],
  ],
  outputSchema: ["outputSchema", "output_schema"],
  isReadOnly: ["readOnlyHint", "isReadOnly", "readOnly"],
  isDestructive: ["destructiveHint", "isDestructive", "destructive"],
  handler: [
    "execute",
    "handler",
    "handle",
    "run",
    "call",
    "_call",
    "invoke",
    "func",
    "fn",
    "callback",
    "cb",
    "action",
    "exec",
    "generate",
    "default",
  ],
};

export type Field = keyof typeof KEYS;
export const FIELDS = Object.keys(KEYS) as Field[];

// Objects within a definition that hold more of it.
const PARTS = [
  "function",
  "definition",
  "toolDefinition",
  "getDefinition",
  "getToolDefinition",
  "def",
  "declaration",
  "spec",
  "tool",
  "config",
  "metadata",
  "meta",
  "options",
  "schema",
];
const HINT_PARTS = ["annotations", "getAnnotations", "hints", "mcp"];
const HINTS = ["title", "isReadOnly", "isDestructive"] as const;

export interface FieldValue {
  key: string;
  node: Node | undefined;
  value: Value;
}

/** A definition's parts, under our names for them. */
export interface Fields {
  values: Partial<Record<Field, FieldValue>>;
  /** Those of the absent fields that a spread or a call may yet supply. */
  hidden: Field[];
  /** The literals and classes that they were read from. */
  objects: Node[];
  /** The objects that were searched for them, where any other hints are. */
  holders?: ObjectValue[];
}

/** Whether a key holds more of a definition, or its hints. */
export function partOfKey(key: string): "definition" | "hints" | undefined {
  if (HINT_PARTS.includes(key)) return "hints";
  return PARTS.includes(key) ? "definition" : undefined;
}

export function isKeyOf(field: Field, key: string | undefined): boolean {
  return KEYS[field].includes(key ?? "");
}

/** Reads the fields of an object, an instance or a module. */
export function fieldsOfObject(
  evaluator: Evaluator,
  object: ObjectValue,
  wanted: readonly Field[] = FIELDS,
  depth = 0,
): Fields {
  const made = object.members.get("constructor")?.get();
  const holders = [
    object,
    ...(made?.kind === "class" ? [staticsOf(evaluator, made)] : []),
  ];
  const at = (key: string, calls = true): FieldValue[] =>
    holders.flatMap(({ members }) => {
      const member = members.get(key);
      const held = member?.get() ?? UNDEFINED;
      // A field may be a method, as `getName()` is.
      const value =
        calls && held.kind === "function"
          ? evaluator.call(held, { node: held.node, args: [] }, () => object)
          : held;
      return isNullish(value) ? [] : [{ key, node: member?.node, value }];
    });

  const has = (key: string): boolean =>
    holders.some(({ members }) => members.has(key));

  const parts = (depth > 2 ? [] : PARTS)
    .filter(has)
    .flatMap((key) => at(key, key.startsWith("get")))
    .flatMap(({ value }) =>
      value.kind === "object" && describesTool(value) ? [value] : [],
    );
  const own: Fields = {
    values: {},
    hidden: object.isPartial ? [...wanted] : [],
    objects: object.node ? [object.node] : [],
    holders: [object],
  };
  for (const field of wanted) {
    evaluator.refill();
    const found = KEYS[field]
      .filter(has)
      .flatMap((key) => at(key, field !== "handler"))
      .filter(
        ({ value }) =>
          !parts.includes(value as ObjectValue) && mayBe(field, value),
      );
    const best =
      found.find(({ value }) =>
        field === "inputSchema"
          ? isObjectSchema(value)
          : value.kind !== "opaque",
      ) ?? found[0];
    if (best) own.values[field] = best;
  }
  const hints = (depth > 2 ? [] : HINT_PARTS)
    .filter(has)
    .flatMap((key) => at(key))
    .map(({ value }) => ({
      ...fieldsOfObject(evaluator, membersOfValue(value), HINTS, depth + 1),
      objects: [],
    }));
  // A class of a package is handed its definition through `super`.
  const inherited = object.base && lastCallOf(object.base)?.args;
  return combined([
    ...parts.map((part) => fieldsOfObject(evaluator, part, wanted, depth + 1)),
    own,
    ...hints,
    ...(inherited
      ? [
          {
            ...fieldsOfArguments(evaluator, inherited),
            hidden: ["inputSchema" as const],
          },
        ]
      : []),
  ]);
}

function mayBe(field: Field, value: Value): boolean {
  if (field === "inputSchema" || field === "outputSchema")
    return value.kind !== "literal" && value.kind !== "class";
  if (field === "handler")
    return value.kind !== "literal" && value.kind !== "object";
  return (
    !isZod(value) &&
    value.kind !== "object" &&
    value.kind !== "array" &&
    value.kind !== "function"
  );
}

/** Whether an object holds a definition's fields, as against being a schema with fields of those names. */
export function describesTool({ members }: ObjectValue): boolean {
  const at = (key: string): Value => members.get(key)?.get() ?? UNDEFINED;
  if (constantOf(at("type")) === "object" || at("properties").kind === "object")
    return false;
  return (
    ["name", "description", "title"].some((key) => textIn(at(key))) ||
    (members.size === 1 &&
      members.has("description") &&
      !isZod(at("description"))) ||
    ["inputSchema", "input_schema", "annotations", "outputSchema"].some((key) =>
      members.has(key),
    )
  );
}

/** The first that has a field supplies it, unless a later one knows it better. */
export function combined(all: readonly Fields[]): Fields {
  const [only] = all;
  if (only && all.length === 1) return only;
  const values: Fields["values"] = {};
  for (const field of FIELDS) {
    const found = all.flatMap((each) => each.values[field] ?? []);
    const isShown = (value: Value): boolean =>
      value.kind !== "opaque" || isZod(value);
    // A schema's fallback, as in `convert(schema) ?? {}`, shows less than the schema itself.
    const best =
      found.find(({ value }) =>
        field === "inputSchema"
          ? optionsOf(value).every(isShown)
          : isShown(value),
      ) ??
      found.find(({ value }) => isShown(value)) ??
      found[0];
    if (best) values[field] = best;
  }
  return {
    values,
    hidden: all.flatMap(({ hidden }) => hidden),
    objects: all.flatMap(({ objects }) => objects),
    holders: all.flatMap(({ holders = [] }) => holders),
  };
}

/** Reads the fields among a call's arguments. Their order varies, so each is known by what it holds. */
export function fieldsOfArguments(
  evaluator: Evaluator,
  args: readonly Lazy[],
): Fields {
  const own: Fields = { values: {}, hidden: [], objects: [] };
  const more: Fields[] = [];
  const put = (field: Field, value: Value): void => {
    own.values[field] ??= { key: "", node: undefined, value };
  };
  const given = args.map((each) => each());
  for (const [index, value] of given.entries()) {
    const { name, description, inputSchema } = own.values;
    const objects = presentIn(value).filter((each) => each.kind === "object");
    const [object] = objects;
    if (textIn(value)) put(name ? "description" : "name", value);
    else if (value.kind === "function") put("handler", value);
    else if (
      object &&
      ((!name && !isShape(object)) ||
        (!inputSchema && !description && describesTool(object)))
    )
      more.push(
        fieldsOfObject(
          evaluator,
          objects.length > 1
            ? { ...membersOfValue(value), node: object.node }
            : object,
        ),
      );
    else if (
      object &&
      (inputSchema ||
        more.length > 0 ||
        [...object.members.keys()].some((key) =>
          /Hint$|^annotations$/.test(key),
        ))
    )
      more.push(fieldsOfObject(evaluator, membersOfValue(value), HINTS));
    else if (object || isObjectSchema(value)) put("inputSchema", value);
    else if (
      isNullish(value) ||
      (index > 0 && index === given.length - 1 && (name || more.length > 0))
    )
      continue;
    else if (index === 0 && given.length > 1 && !given.slice(1).some(holdsName))
      put("name", value);
    else if (name || given.length === 1)
      own.hidden.push(
        ...(description || more.length > 0 ? FIELDS.slice(2) : FIELDS),
      );
  }
  return combined([own, ...more]);
}

function isShape({ members }: ObjectValue): boolean {
  return (
    members.size > 0 && [...members.values()].every(({ get }) => isZod(get()))
  );
}

function holdsName(value: Value): boolean {
  const name =
    value.kind === "object" ? value.members.get("name")?.get() : value;
  // A name has no spaces, and a description does.
  return /^\S+$/.test(textIn(name)?.value ?? "");
}
