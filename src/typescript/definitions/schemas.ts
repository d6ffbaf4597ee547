import type { Node } from "ts-morph";
import type { FieldPath } from "../../model/contract.js";
import {
  entriesOf,
  joinPath,
  type Schema,
  subschemasOf,
} from "../../model/schema-nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  type Choice,
  constantOf,
  isNullish,
  lastCallOf,
  membersOfValue,
  type ObjectValue,
  type Opaque,
  presentIn,
  RUNTIME_MODULE,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { isZod } from "../zod/chain.js";
import {
  noted,
  notesOf,
  type ReadSchema,
  UNKNOWN_SCHEMA,
  withKeyword,
  withUnknown,
} from "../zod/notes.js";
import { readShape, readZod, type SchemaContext } from "../zod/read.js";
import { readTypeBox } from "./typebox.js";

/** A schema as plain data, and what is known of its parts, by their paths. */
export interface SchemaReading {
  schema: Schema;
  unknown: FieldPath[];
  nodes: Map<FieldPath, Node>;
  builders: Map<FieldPath, string>;
  calls: Map<FieldPath, Node[]>;
}

// Schemas can refer to themselves, and shared ones can multiply.
const MAX_NODES = 5000;
const WRAPS_SCHEMA = /json_?schema|^(zod|as)Schema$/i;
const TYPES = /^(object|string|number|integer|boolean|array|null)$/i;

/** Reads zod, an object of zod schemas, TypeBox or JSON Schema. `field` starts each path. */
export function readSchema(
  evaluator: Evaluator,
  value: Value,
  field: FieldPath,
): SchemaReading {
  const open = new Set<unknown>();
  let budget = MAX_NODES;
  const context: SchemaContext = {
    read(given = UNKNOWN) {
      const identity = lastCallOf(given)?.args ?? given;
      if (open.has(identity) || open.size > 40 || budget-- < 0)
        return UNKNOWN_SCHEMA;
      open.add(identity);
      const schema = readAny(given, context, open.size === 1);
      open.delete(identity);
      return schema;
    },
    call: (fn, node) => evaluator.call(fn, { node, args: [] }),
    isZod3: (module) =>
      !module.includes("/v4") &&
      (module.includes("/v3") ||
        evaluator.project.packages.version("zod")?.startsWith("3.") === true),
  };

  const read = context.read(value);
  const reading: SchemaReading = {
    schema: JSON.parse(JSON.stringify(read)) as Schema,
    unknown: [],
    nodes: new Map(),
    builders: new Map(),
    calls: new Map(),
  };
  for (const { schema, pointer } of subschemasOf(read)) {
    const { node, unknown = [], builder, calls = {} } = notesOf(schema);
    const path = joinPath(field, pointer);
    reading.unknown.push(...unknown.map((keyword) => joinPath(path, keyword)));
    if (node && pointer) reading.nodes.set(path, node);
    if (builder) reading.builders.set(path, builder);
    for (const [keyword, nodes] of Object.entries(calls))
      reading.calls.set(joinPath(path, keyword), nodes);
  }
  return reading;
}

/** Whether a value is plainly the schema of an object, in any notation. */
export function isObjectSchema(value: Value): boolean {
  return presentIn(value).some((each) => {
    if (each.kind === "opaque")
      return (
        isZod(each) ||
        WRAPS_SCHEMA.test(lastCallOf(each)?.name ?? "") ||
        lastCallOf(each)?.name.toLowerCase() === "object"
      );
    if (each.kind !== "object" || each.base) return false;
    const fields = [...each.members.values()].map(({ get }) => get());
    return (
      isJsonSchema(each) ||
      fields.length === 0 ||
      fields.some((field) => presentIn(field).some(isZod)) ||
      fields.every(isJsonSchema)
    );
  });
}

function isJsonSchema(value: Value): boolean {
  if (value.kind !== "object") return false;
  const has = (key: string, kind: Value["kind"]): boolean =>
    value.members.get(key)?.get().kind === kind;
  const properties = value.members.get("properties")?.get();
  return (
    typeNameOf(value.members.get("type")?.get()) !== undefined ||
    (properties?.kind === "object" && !isJsonSchema(properties)) ||
    has("anyOf", "array") ||
    has("oneOf", "array") ||
    has("allOf", "array")
  );
}

/** `"object"`, or a provider's `Type.OBJECT`. */
function typeNameOf(value: Value | undefined): string | undefined {
  const name =
    value?.kind === "opaque" ? value.steps.at(-1) : constantOf(value);
  return typeof name === "string" && TYPES.test(name)
    ? name.toLowerCase()
    : undefined;
}

function readAny(
  value: Value,
  context: SchemaContext,
  isRoot: boolean,
): ReadSchema {
  if (value.kind === "choice")
    return eitherOf(value, (option) => readAny(option, context, isRoot));
  if (value.kind === "opaque") {
    const call = lastCallOf(value);
    const wrapped =
      call && WRAPS_SCHEMA.test(call.name)
        ? (call.args[0]?.() ?? { ...value, steps: value.steps.slice(0, -2) })
        : undefined;
    return wrapped
      ? readAny(wrapped, context, isRoot)
      : (readPage(value, context) ??
          readTypeBox(value, context) ??
          readZod(value, context));
  }
  if (value.kind !== "object") return UNKNOWN_SCHEMA;
  if (!isRoot || isJsonSchema(value)) return readJsonSchema(value, context);
  const shape = readShape(value, context);
  const isBare =
    value.members.size > 0 &&
    [...value.members.values()].every(({ get }) => get().kind === "object");
  // Bare JSON Schema properties do not say which of them are required.
  return isBare ? withKeyword(shape, "required", undefined) : shape;
}

/** A page of our runtime's. Only its items are the user's. */
function readPage(
  { module, steps }: Opaque,
  { read }: SchemaContext,
): ReadSchema | undefined {
  const [call] = steps;
  const isPage =
    module === RUNTIME_MODULE &&
    steps.length === 1 &&
    typeof call === "object" &&
    /^\w+PageSchema\b/.test(call.node.getText());
  if (!isPage) return undefined;
  const items = { type: "array", items: read(call.args[0]?.()) };
  return withUnknown({ type: "object", properties: { items } }, "properties");
}

const HOLDS_ONE = /^(items|additionalProperties|not)$/;
const HOLDS_LIST = /^(anyOf|oneOf|allOf|prefixItems|items)$/;
const HOLDS_NAMED = /^(properties|\$defs|definitions)$/;

function readJsonSchema(
  { members, isPartial, node }: ObjectValue,
  { read }: SchemaContext,
): ReadSchema {
  let schema = noted({}, { node, unknown: isPartial ? [""] : [] });
  for (const [keyword, { get }] of members) {
    const value = get();
    if (isNullish(value) && keyword !== "default") continue;
    if (keyword === "type" && typeNameOf(value))
      schema = { ...schema, type: typeNameOf(value) };
    else if (
      HOLDS_ONE.test(keyword) &&
      value.kind !== "literal" &&
      value.kind !== "array"
    )
      schema = { ...schema, [keyword]: read(value) };
    else if (
      HOLDS_LIST.test(keyword) &&
      value.kind === "array" &&
      !value.isPartial
    )
      schema = { ...schema, [keyword]: value.items.map(read) };
    else if (HOLDS_NAMED.test(keyword)) {
      const named = membersOfValue(value);
      const entries = [...named.members]
        .filter(([, member]) => presentIn(member.get()).length > 0)
        .map(([key, member]) => [
          key,
          noted(read(member.get()), { node: member.node }),
        ]);
      schema = {
        ...(named.isPartial ? withUnknown(schema, keyword) : schema),
        [keyword]: Object.fromEntries(entries),
      };
    } else schema = withKeyword(schema, keyword, value);
  }
  return schema;
}

/** The schema that a condition picks: all that its options agree on, with the rest marked. */
function eitherOf(
  choice: Choice,
  read: (option: Value) => ReadSchema,
): ReadSchema {
  const all = presentIn(choice).map(read);
  const known = all.filter((each) => Object.keys(each).length > 0);
  const [first = UNKNOWN_SCHEMA] = known;
  const mayBeAbsent = all.length < choice.options.length;
  const isOptional =
    mayBeAbsent ||
    all.some((each) => notesOf(each).isOptional) ||
    notesOf(first).isOptional;
  if (
    all.every((each) => JSON.stringify(each) === JSON.stringify(first)) &&
    !mayBeAbsent
  )
    return noted(first, { isOptional });
  if (!known.every(({ properties }) => properties) || known.length === 0)
    return noted(withUnknown(first, ""), { isOptional });
  const required = [first.required ?? []]
    .flat()
    .filter((key) =>
      known.every((each) => [each.required].flat().includes(key)),
    );
  // Where a flag adds parameters to a schema, the schema without them is what is sure.
  const lists = known.map((each) => entriesOf(each.properties));
  const common = lists.find(
    (list) =>
      list.length > 0 &&
      lists.every((other) =>
        list.every(([key]) => other.some(([each]) => each === key)),
      ),
  );
  const variants = (key: string): Schema[] =>
    lists.flat().flatMap(([each, field]) => (each === key ? [field] : []));
  const properties = Object.fromEntries(
    (common ?? lists.flat()).map(([key]) => {
      const [field = {}, ...others] = variants(key);
      const isSame = others.every(
        (each) => JSON.stringify(each) === JSON.stringify(field),
      );
      return [key, isSame ? field : withUnknown(field, "")];
    }),
  );
  const differs = known.some(
    (each) => [each.required ?? []].flat().length !== required.length,
  );
  const hasSameKeys =
    lists.every(({ length }) => length === common?.length) &&
    known.length === choice.options.length;
  const doubts = [
    ...(hasSameKeys ? [] : ["properties"]),
    ...(differs ? ["required"] : []),
  ];
  return noted(doubts.reduce(withUnknown, { ...first, properties, required }), {
    isOptional,
  });
}
