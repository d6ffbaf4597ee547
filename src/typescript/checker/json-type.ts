import { ts } from "ts-morph";
import type { Dates } from "../../model/function-call.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { escapeRegExp } from "../../util/text.js";
import { docsOf, fieldsOf, isAppObject, isNamed, isNullish } from "./types.js";

/** A type as JSON carries it. */
export interface JsonType {
  schema: JsonSchema;
  dates?: Dates | undefined;
}

/** A type that no schema can stand for. */
export class NotJson extends Error {
  readonly path: string;
  /** An `unresolved` type's package is missing, so nothing is known of it. */
  readonly kind: "input" | "output" | "unresolved" | "untyped" | "large";

  constructor(path: string, problem: string, kind: NotJson["kind"]) {
    super(`${path} ${problem}`);
    this.path = path;
    this.kind = kind;
  }
}

const { TypeFlags } = ts;
const MAX_TYPES = 600;

/** Reads the types of what a model sends (`input`), or of what it is sent (`output`). */
export class JsonTypes {
  /** Set once a type says more than its schema does. */
  needsCast = false;
  /** Why each optional part of an input was left out. */
  readonly leftOut: string[] = [];
  readonly #checker: ts.TypeChecker;
  readonly #direction: "input" | "output";
  readonly #isInput: boolean;
  readonly #hasExactOptionals: boolean;
  readonly #open = new Set<ts.Type>();
  #count = 0;

  constructor(program: ts.Program, direction: "input" | "output") {
    this.#checker = program.getTypeChecker();
    this.#direction = direction;
    this.#isInput = direction === "input";
    this.#hasExactOptionals =
      program.getCompilerOptions().exactOptionalPropertyTypes === true;
  }

  /** `undefined` is left out: whoever holds the value says that it is optional. */
  read(given: ts.Type, path: string): JsonType {
    const checker = this.#checker;
    const type =
      given.flags & TypeFlags.Instantiable &&
      !(given.flags & TypeFlags.StringLike)
        ? (checker.getBaseConstraintOfType(given) ?? checker.getUnknownType())
        : given;
    if (type.flags & TypeFlags.Any && type !== checker.getAnyType())
      throw new NotJson(
        path,
        `is ${checker.typeToString(type)}, a type that cannot be found`,
        "unresolved",
      );
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never))
      return { schema: {} };
    if ((type.isUnion() ? type.types : [type]).some(isComputedEnum)) {
      if (!this.#isInput) return { schema: {} };
      throw this.#notJson(
        type,
        path,
        "is an enum whose values its declaration does not show",
      );
    }
    if (++this.#count > MAX_TYPES)
      throw new NotJson(
        path,
        `is past the limit of ${MAX_TYPES} fields`,
        this.#isInput ? "input" : "large",
      );
    if (!this.#open.has(type)) {
      this.#open.add(type);
      try {
        return type.isUnion()
          ? this.#union(type, path)
          : this.#single(type, path);
      } finally {
        this.#open.delete(type);
      }
    }
    if (!this.#isInput) return { schema: {} };
    throw this.#notJson(type, path, "contains itself, which providers refuse");
  }

  /** An object's fields. `skipped` is a key that the tool fills in itself. */
  object(type: ts.Type, path: string, skipped?: string): JsonType {
    const checker = this.#checker;
    const properties: Record<string, JsonSchema> = {};
    const required: string[] = [];
    const fields: Record<string, Dates> = {};
    for (const { symbol, type: own, isOptional } of fieldsOf(checker, type)) {
      const { name } = symbol;
      const isCode = own.getCallSignatures().length > 0;
      if (name === skipped || (isCode && !this.#isInput)) continue;
      const mayBeAbsent = isOptional || isNullish(own, TypeFlags.Undefined);
      const read = (): JsonType => this.read(own, `${path}.${name}`);
      const field = mayBeAbsent ? this.orLeftOut(read) : read();
      // The key must be there, or may not be there as `undefined`.
      if (mayBeAbsent)
        this.needsCast ||= !isOptional || this.#hasExactOptionals;
      if (!field) continue;
      Object.defineProperty(properties, name, {
        value: described(field.schema, docsOf(checker, symbol)),
        enumerable: true,
        writable: true,
      });
      const isUntyped = Object.keys(field.schema).length === 0;
      if (!mayBeAbsent && (this.#isInput || !isUntyped)) required.push(name);
      if (field.dates)
        fields[name] = mayBeAbsent
          ? { ...field.dates, mayBeAbsent }
          : field.dates;
    }
    const name = (type.aliasSymbol ?? type.getSymbol())?.name;
    const index = type.getStringIndexType() ?? type.getNumberIndexType();
    const rest = index && this.read(index, `${path}[key]`);
    if (rest && Object.keys(properties).length === 0)
      return {
        schema: { type: "object", additionalProperties: rest.schema },
        dates: rest.dates && { kind: "record", of: rest.dates },
      };
    if (rest?.dates) throw this.#notJson(type, path, MIXED_DATES);
    return {
      schema: {
        type: "object",
        properties,
        required,
        ...(rest && { additionalProperties: rest.schema }),
        ...(name && !name.startsWith("__") && { name }),
      },
      dates:
        Object.keys(fields).length > 0 ? { kind: "object", fields } : undefined,
    };
  }

  /** A part of an input that need not be given is left out, if JSON cannot carry it. */
  orLeftOut(read: () => JsonType): JsonType | undefined {
    try {
      return read();
    } catch (error) {
      const mayGo = this.#isInput && this.#count <= MAX_TYPES;
      if (!(error instanceof NotJson) || error.kind === "unresolved" || !mayGo)
        throw error;
      this.leftOut.push(error.message);
      return undefined;
    }
  }

  #single(type: ts.Type, path: string): JsonType {
    const checker = this.#checker;
    const primitive = this.#primitive(type);
    if (primitive) return { schema: primitive };
    if (isNamed(type, "Date"))
      return this.#isInput
        ? {
            schema: { type: "string", format: "date-time" },
            dates: { kind: "date" },
          }
        : { schema: { type: "date" } };
    if (checker.isArrayType(type) || checker.isTupleType(type))
      return this.#array(type as ts.TypeReference, path);
    // Of a list with more on it, as a driver's rows are, JSON keeps the items.
    const list = [
      ...(type.isIntersection() ? type.types : []),
      ...(type.getBaseTypes() ?? []),
    ].find((each) => checker.isArrayType(each));
    if (list && !this.#isInput) return this.read(list, path);
    if (type.flags & TypeFlags.NonPrimitive)
      return { schema: { type: "object" } };
    const isBinary = type.getProperty("byteLength") !== undefined;
    if (!this.#isInput && type.getProperty("toJSON") && !isBinary)
      return { schema: {} };
    const isObject = type.flags & (TypeFlags.Object | TypeFlags.Intersection);
    if (isObject && !isAppObject(checker, type, this.#isInput))
      return this.object(type, path);
    throw this.#notJson(type, path);
  }

  #primitive(type: ts.Type): JsonSchema | undefined {
    const { flags } = type;
    if (type.isStringLiteral() || type.isNumberLiteral()) {
      this.needsCast ||= type.isStringLiteral() && isEnum(type);
      return { type: typeof type.value, enum: [type.value] };
    }
    if (flags & TypeFlags.BooleanLiteral)
      return { type: "boolean", enum: [type === this.#checker.getTrueType()] };
    if (flags & TypeFlags.Null) return { type: "null" };
    if (flags & TypeFlags.NumberLike) return { type: "number" };
    if (flags & TypeFlags.String) return { type: "string" };
    if (flags & TypeFlags.StringLike) {
      this.needsCast = true;
      const { texts } = type as Partial<ts.TemplateLiteralType>;
      const pattern = texts && `^${texts.map(escapeRegExp).join(".*")}$`;
      return { type: "string", ...(this.#isInput && pattern && { pattern }) };
    }
    // A brand, as in `string & { __brand: "Id" }`.
    const branded = type.isIntersection()
      ? type.types.map((each) => this.#primitive(each)).find(Boolean)
      : undefined;
    this.needsCast ||= branded !== undefined;
    return branded;
  }

  #array(type: ts.TypeReference, path: string): JsonType {
    const checker = this.#checker;
    const all = [...new Set(checker.getTypeArguments(type))];
    const [item = checker.getUnknownType()] = all;
    const { minLength, fixedLength, combinedFlags, readonly } =
      type.target as Partial<ts.TupleType>;
    if (all.length > 1 && this.#isInput)
      throw this.#notJson(type, path, "is a tuple, which providers refuse");
    const isLoose = all.length > 1 || isNullish(item, TypeFlags.Undefined);
    const { schema, dates }: JsonType =
      isLoose && !this.#isInput ? { schema: {} } : this.read(item, `${path}[]`);
    const isFixed = !((combinedFlags ?? 0) & ts.ElementFlags.Variable);
    this.needsCast ||= minLength !== undefined;
    return {
      schema: {
        type: "array",
        items: schema,
        ...(this.#isInput
          ? minLength !== undefined && {
              minItems: minLength,
              maxItems: isFixed ? fixedLength : undefined,
            }
          : (readonly ?? isNamed(type, "ReadonlyArray")) && {
              isReadonly: true,
            }),
      },
      dates: dates && { kind: "array", of: dates },
    };
  }

  #union(type: ts.UnionType, path: string): JsonType {
    const members = inWrittenOrder(this.#checker, type).filter(
      ({ flags }) => !(flags & TypeFlags.VoidLike),
    );
    const isNull = ({ flags }: ts.Type): boolean => flags === TypeFlags.Null;
    const given = members.filter((each) => !isNull(each));
    // Text serves for a date or a URL, where the function takes either.
    const takesText =
      this.#isInput && given.some(({ flags }) => flags & TypeFlags.String);
    const branches = given
      .filter((each) => !(takesText && isNamed(each, "Date", "URL", "RegExp")))
      .map((each) => this.read(each, path));
    const [only] = branches;
    if (branches.length > 1 && branches.some(({ dates }) => dates))
      throw this.#notJson(type, path, MIXED_DATES);

    const schemas = joinLiterals(branches.map(({ schema }) => schema));
    const mayBeNull = members.some(isNull);
    const all = mayBeNull ? [...schemas, { type: "null" }] : schemas;
    const [first = { type: "null" }] = all;
    // A number alone tells the model nothing.
    const legend = given.flatMap((each) =>
      each.isNumberLiteral() && isEnum(each)
        ? `${each.value} = ${each.symbol.name}`
        : [],
    );
    return {
      schema: described(
        all.length > 1 ? { anyOf: all, tag: tagOf(schemas) } : first,
        legend.join(", "),
      ),
      dates: only?.dates && { ...only.dates, mayBeNull },
    };
  }

  #notJson(
    type: ts.Type,
    path: string,
    problem = "JSON cannot carry",
  ): NotJson {
    const text = this.#checker.typeToString(type);
    const joint = problem.startsWith("JSON") ? ", which" : ": it";
    return new NotJson(path, `is ${text}${joint} ${problem}`, this.#direction);
  }
}

const MIXED_DATES = "has a Date in only some of its forms";

function isComputedEnum({ flags }: ts.Type): boolean {
  return (flags & TypeFlags.Enum) !== 0 && !(flags & TypeFlags.Union);
}

function isEnum({ flags }: ts.Type): boolean {
  return (flags & TypeFlags.EnumLiteral) !== 0;
}

/** Puts a description before any that the type gave. */
export function described(schema: JsonSchema, text: string): JsonSchema {
  const own = schema.description;
  const description = text && own ? `${text} (${own})` : text || own;
  return description ? { ...schema, description } : schema;
}

/** The checker keeps a union's members in the order that it first met them, anywhere. */
function inWrittenOrder(
  checker: ts.TypeChecker,
  type: ts.UnionType,
): ts.Type[] {
  const text =
    checker
      .getNonNullableType(type)
      .aliasSymbol?.declarations?.[0]?.getText() ?? "";
  const place = (each: ts.Type): number =>
    each.isStringLiteral()
      ? text.search(new RegExp(`["'\`]${escapeRegExp(each.value)}["'\`]`))
      : -1;
  return type.types.toSorted((a, b) => place(a) - place(b));
}

/** `"a" | "b" | true | false` is an enum and a boolean. */
function joinLiterals(schemas: readonly JsonSchema[]): JsonSchema[] {
  const joined: JsonSchema[] = [];
  for (const schema of schemas) {
    const same =
      schema.enum &&
      joined.find((each) => each.enum && each.type === schema.type);
    if (same) same.enum = [...(same.enum ?? []), ...(schema.enum ?? [])];
    else joined.push({ ...schema });
  }
  return joined.map((each) =>
    each.type === "boolean" && each.enum?.length === 2
      ? { type: "boolean" }
      : each,
  );
}

/** The key that has another constant in each of several objects. */
function tagOf(schemas: readonly JsonSchema[]): string | undefined {
  return schemas[0]?.required?.find((key) => {
    const values = schemas.map(({ properties, required }) =>
      required?.includes(key) ? properties?.[key]?.enum : undefined,
    );
    return (
      schemas.length > 1 &&
      values.every((each) => each?.length === 1) &&
      new Set(values.flat()).size === schemas.length
    );
  });
}
