import type { Node } from "ts-morph";
import { CHECKS } from "../../model/contract.js";
import {
  constantOf,
  itemsOf,
  literalValue,
  membersOfValue,
  type ObjectValue,
  type Opaque,
  presentIn,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { chainOf, isZod, shapeOf, type ZodCall } from "./chain.js";
import {
  jsonOf,
  noted,
  notesOf,
  type ReadSchema,
  UNKNOWN_SCHEMA,
  withCall,
  withKeyword,
  withUnknown,
} from "./notes.js";

export interface SchemaContext {
  /** Reads a schema within this one. */
  read(value: Value | undefined): ReadSchema;
  /** Calls a function of the user's that takes nothing, as `z.lazy` does. */
  call(fn: Value, node: Node): Value;
  /** zod 3 lets a field of any type be absent, and zod 4 does not. */
  isZod3(module: string): boolean;
}

const FORMATS = new Map(
  Object.entries({
    email: "email",
    url: "uri",
    httpUrl: "uri",
    uuid: "uuid",
    guid: "uuid",
    datetime: "date-time",
    date: "date",
    time: "time",
    duration: "duration",
    ipv4: "ipv4",
    ipv6: "ipv6",
  }),
);
const TEXTS =
  /^(string|stringbool|cuid2?|ulid|nanoid|base64(url)?|jwt|emoji|hex|hostname|e164|uuidv\d|templateLiteral)$/;

/** The JSON Schema of what a zod expression takes. It may also start from a schema that is not known. */
export function readZod(value: Opaque, context: SchemaContext): ReadSchema {
  const chain = chainOf(value);
  const [builder] = chain;
  if (!builder || !isZod(value))
    return chain
      .filter(({ name }) => name)
      .reduce((schema, call) => refined(schema, call, context), UNKNOWN_SCHEMA);

  const shape = shapeOf(value);
  const takesAbsence =
    /^(any|unknown)$/.test(builder.name) && context.isZod3(value.module ?? "");
  const base = shape
    ? readShape(shape, context)
    : traced(built(builder, context), {}, builder);
  const first = noted(base, {
    builder: notesOf(base).builder ?? builder.name,
    node: builder.node,
    ...(takesAbsence && { isOptional: true }),
  });
  return chain
    .slice(1)
    .filter(({ name }) => !(shape && name === "and"))
    .reduce(
      (schema, call) => traced(refined(schema, call, context), schema, call),
      builder.name === "strictObject"
        ? { ...first, additionalProperties: false }
        : first,
    );
}

// These take less, or more, than their JSON Schema says.
const INEXACT =
  /^(coerce\.\w+|stringbool|cuid2?|ulid|nanoid|base64(url)?|jwt|emoji|hex|hostname|e164|uuidv\d|templateLiteral|httpUrl|date|bigint|int32|preprocess)$/;

/** Notes a call as the source of what it leaves unknown. */
function traced(
  schema: ReadSchema,
  before: ReadSchema,
  { name, node, args }: ZodCall,
): ReadSchema {
  const isFormatWithOptions =
    FORMATS.has(name.replace(/^iso\./, "")) && args[0]?.().kind === "object";
  const known = ["", ...(notesOf(before).unknown ?? [])];
  return [
    ...(notesOf(schema).unknown ?? []).filter((each) => !known.includes(each)),
    ...(INEXACT.test(name) || isFormatWithOptions ? [CHECKS] : []),
  ].reduce((each, keyword) => withCall(each, keyword, node), schema);
}

/** An object of zod schemas, as `z.object` and the MCP SDK take it. */
export function readShape(
  { members, isPartial }: ObjectValue,
  { read }: SchemaContext,
): ReadSchema {
  const fields = [...members]
    .filter(([, { get }]) => presentIn(get()).length > 0)
    .map(
      ([key, { node, get }]) => [key, noted(read(get()), { node })] as const,
    );
  const isInDoubt = (field: ReadSchema): boolean =>
    notesOf(field).isOptional === undefined &&
    notesOf(field).unknown?.includes("") === true;
  const required = fields
    .filter(([, field]) => !notesOf(field).isOptional && !isInDoubt(field))
    .map(([key]) => key);
  return noted(
    {
      type: "object",
      properties: Object.fromEntries(fields),
      ...(required.length > 0 && { required }),
    },
    {
      unknown: [
        ...(isPartial ? ["properties"] : []),
        ...(fields.some(([, field]) => isInDoubt(field)) ? ["required"] : []),
      ],
    },
  );
}

function built(call: ZodCall, context: SchemaContext): ReadSchema {
  const schema = builtFrom(call, context);
  // Any builder takes `{ description }` last.
  const options = call.args.at(-1)?.();
  const description =
    options?.kind === "object" && !/^(native)?enum$/i.test(call.name)
      ? options.members.get("description")
      : undefined;
  return description
    ? withKeyword(schema, "description", description.get())
    : schema;
}

function builtFrom(call: ZodCall, context: SchemaContext): ReadSchema {
  const { read } = context;
  const name = call.name.replace(/^coerce\./, "");
  const [first, second] = call.args.map((each) => each());
  const format =
    name === "date" ? undefined : FORMATS.get(name.replace(/^iso\./, ""));
  if (format) return { type: "string", format };
  if (TEXTS.test(name)) return { type: "string" };
  switch (name) {
    case "number":
    case "boolean":
    case "null":
      return { type: name };
    case "int":
    case "int32":
      return { type: "integer" };
    case "any":
    case "unknown":
    case "json":
    case "date":
    case "bigint":
      return {};
    case "literal":
    case "enum":
    case "nativeEnum":
      return oneOfValues(first ?? UNKNOWN);
    case "array":
      return { type: "array", items: read(first) };
    case "tuple": {
      const { items, isPartial } = itemsOf(first ?? UNKNOWN);
      const tuple = { type: "array", prefixItems: items.map(read) };
      if (isPartial) return withUnknown(tuple, "prefixItems");
      return {
        ...tuple,
        minItems: tuple.prefixItems.filter((each) => !notesOf(each).isOptional)
          .length,
        ...(second?.kind === "opaque"
          ? { items: read(second) }
          : { maxItems: items.length }),
      };
    }
    case "record":
    case "partialRecord": {
      const hasKeys = second?.kind === "opaque";
      const record = {
        type: "object",
        additionalProperties: read(hasKeys ? second : first),
      };
      return hasKeys && JSON.stringify(read(first)) !== '{"type":"string"}'
        ? withCall(record, CHECKS, call.node)
        : record;
    }
    case "union":
    case "discriminatedUnion": {
      const { items, isPartial } = itemsOf(
        (name === "union" ? first : second) ?? UNKNOWN,
      );
      const union = unionOf(items.map(read));
      return isPartial ? withUnknown({ anyOf: union.anyOf }, "anyOf") : union;
    }
    case "intersection":
      return { allOf: [read(first), read(second)] };
    case "optional":
    case "nullable":
    case "nullish":
      return refined(read(first), { ...call, name }, context);
    case "preprocess":
      return noted(read(second), { builder: name });
    case "lazy":
      return read(first && context.call(first, call.node));
    default:
      // Only a builder that we do not know. It still needs a value.
      return noted(UNKNOWN_SCHEMA, { isOptional: false });
  }
}

function unionOf(anyOf: ReadSchema[]): ReadSchema {
  return noted(
    { anyOf },
    { isOptional: anyOf.some((each) => notesOf(each).isOptional) },
  );
}

function oneOfValues(given: Value): ReadSchema {
  const json = jsonOf(given);
  if (json === undefined) return withUnknown({}, "enum");
  const values: unknown[] =
    typeof json === "object" && json !== null ? Object.values(json) : [json];
  const [type, ...others] = new Set(
    values.map((each) => (each === null ? "null" : typeof each)),
  );
  return {
    ...(others.length === 0 && { type }),
    ...(given.kind === "literal" ? { const: json } : { enum: values }),
  };
}

const BOUNDS: Record<string, Record<string, string[]>> = {
  string: {
    min: ["minLength"],
    max: ["maxLength"],
    length: ["minLength", "maxLength"],
  },
  array: {
    min: ["minItems"],
    max: ["maxItems"],
    length: ["minItems", "maxItems"],
  },
  number: {
    min: ["minimum"],
    gte: ["minimum"],
    gt: ["exclusiveMinimum"],
    max: ["maximum"],
    lte: ["maximum"],
    lt: ["exclusiveMaximum"],
    multipleOf: ["multipleOf"],
    step: ["multipleOf"],
  },
};
const SHORTHANDS = new Map<string, [method: string, bound: number]>([
  ["positive", ["gt", 0]],
  ["nonnegative", ["gte", 0]],
  ["negative", ["lt", 0]],
  ["nonpositive", ["lte", 0]],
  ["nonempty", ["min", 1]],
]);

const REFUSES_NOTHING =
  /^(pick|omit|partial|required|safeExtend|brand|readonly|trim|to(Lower|Upper)Case)$/;

function refined(
  schema: ReadSchema,
  call: ZodCall,
  context: SchemaContext,
): ReadSchema {
  const shorthand = SHORTHANDS.get(call.name);
  const name = shorthand?.[0] ?? call.name;
  const given = (): Value | undefined =>
    shorthand ? literalValue(shorthand[1]) : call.args[0]?.();
  const [type] = [schema.type].flat();
  const bounds = BOUNDS[type === "integer" ? "number" : String(type)];
  if (bounds && Object.hasOwn(bounds, name))
    return (bounds[name] ?? []).reduce(
      (each, keyword) =>
        isLooser(keyword, constantOf(given()), each[keyword])
          ? each
          : withKeyword(each, keyword, given()),
      schema,
    );
  if (type === "string" && FORMATS.has(name))
    return { ...schema, format: FORMATS.get(name) };

  switch (name) {
    case "describe":
      return withKeyword(schema, "description", given());
    case "meta":
    case "openapi": {
      const { members, isPartial } = membersOfValue(given() ?? UNKNOWN);
      const description = members.get("description");
      return description || isPartial
        ? withKeyword(schema, "description", description?.get())
        : schema;
    }
    case "optional":
      return noted(schema, { isOptional: true });
    case "nonoptional":
      return noted(schema, { isOptional: false });
    case "nullable":
      return nullable(schema);
    case "nullish":
      return noted(nullable(schema), { isOptional: true });
    case "default":
    case "prefault":
      return noted(withKeyword(schema, "default", given()), {
        isOptional: true,
      });
    case "catch":
      return noted(schema, { isOptional: true, builder: name });
    case "int":
      return schema.type === "number" ? { ...schema, type: "integer" } : schema;
    case "regex": {
      const pattern = constantOf(given());
      // The keyword holds one pattern, and no flags.
      if ("pattern" in schema) return withCall(schema, CHECKS, call.node);
      return withKeyword(
        pattern instanceof RegExp && pattern.flags
          ? withCall(schema, CHECKS, call.node)
          : schema,
        "pattern",
        pattern instanceof RegExp ? literalValue(pattern.source) : undefined,
      );
    }
    case "strict":
      return { ...schema, additionalProperties: false };
    case "passthrough":
    case "loose":
    case "strip":
      return { ...schema, additionalProperties: undefined };
    case "catchall":
      return { ...schema, additionalProperties: context.read(given()) };
    case "array":
      return { type: "array", items: schema };
    case "or":
      return unionOf([schema, context.read(given())]);
    case "extend":
    case "merge": {
      if (schema.properties) return schema;
      // The base is not known, but what is added to it is.
      const added =
        name === "extend"
          ? membersOfValue(given() ?? UNKNOWN)
          : shapeOf(given() ?? UNKNOWN);
      return added ? readShape({ ...added, isPartial: true }, context) : schema;
    }
    default:
      // Other methods check or convert a value, and keep its shape. These give another schema.
      if (
        /^(and|apply|keyof|unwrap|exclude|extract|deepPartial)$|\./.test(name)
      )
        return UNKNOWN_SCHEMA;
      return REFUSES_NOTHING.test(name)
        ? schema
        : withCall(schema, CHECKS, call.node);
  }
}

/** Every bound in a chain holds, so the tightest counts. */
function isLooser(keyword: string, bound: unknown, before: unknown): boolean {
  if (typeof bound !== "number" || typeof before !== "number") return false;
  return /min/i.test(keyword)
    ? bound < before
    : /max/i.test(keyword) && bound > before;
}

function nullable(schema: ReadSchema): ReadSchema {
  if (
    typeof schema.type === "string" &&
    !("enum" in schema) &&
    !("const" in schema)
  )
    return { ...schema, type: [schema.type, "null"] };
  const { description, ...rest } = schema;
  const { unknown = [], isOptional } = notesOf(schema);
  return noted(
    {
      anyOf: [rest, { type: "null" }],
      ...(description !== undefined && { description }),
    },
    {
      isOptional,
      unknown: unknown.filter((each) => each === "" || each === "description"),
    },
  );
}
