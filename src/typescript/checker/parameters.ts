import { SyntaxKind, ts } from "ts-morph";
import type { Argument, WrittenType } from "../../model/function-call.js";
import { type JsonSchema, misfit } from "../../model/json-schema.js";
import { CASES } from "../../model/name.js";
import { escapeRegExp } from "../../util/text.js";
import { nodeAt } from "../modules/sources.js";
import { importableType } from "../sites/context-type.js";
import { described, type JsonType, JsonTypes, NotJson } from "./json-type.js";
import type { Program } from "./program.js";
import { fieldsOf, isAppObject, isNamed, isNullish, prose } from "./types.js";

/** One parameter of a function, as the checker has it. */
export interface Parameter {
  name: string;
  type: ts.Type;
  written: WrittenType;
  declaration: ts.ParameterDeclaration | undefined;
  isOptional: boolean;
  isRest: boolean;
}

/** What a tool passes for a parameter, and the schema of what the model gives for it. */
export interface Passed {
  argument: Argument;
  schema?: JsonSchema;
  leftOut: string[];
}

export function parametersOf(
  program: Program,
  signature: ts.Signature,
  callee: string,
): Parameter[] {
  const { checker } = program;
  return signature.getParameters().map((symbol, index) => {
    const node = symbol.valueDeclaration;
    const declaration = node && ts.isParameter(node) ? node : undefined;
    const type = checker.getTypeOfSymbol(symbol);
    // A generic function's types name what only it has.
    const written =
      declaration && !signature.typeParameters
        ? writtenTypeOf(program, declaration)
        : undefined;
    const isRest = declaration?.dotDotDotToken !== undefined;
    return {
      name: symbol.name.startsWith("__")
        ? patternName(declaration, type, index)
        : symbol.name.replace(/^_(?=[a-z])/, ""),
      type,
      written: written ?? {
        code: `Parameters<typeof ${callee}>[${index}]`,
        imports: [],
      },
      declaration,
      isOptional:
        isRest ||
        isNullish(type, ts.TypeFlags.Undefined) ||
        (declaration !== undefined && checker.isOptionalParameter(declaration)),
      isRest,
    };
  });
}

function writtenTypeOf(
  program: Program,
  declaration: ts.ParameterDeclaration,
): WrittenType | undefined {
  const { project } = program;
  const span = program.spanOf(declaration);
  const type =
    span && nodeAt(project, span).asKind(SyntaxKind.Parameter)?.getTypeNode();
  return type && importableType(project, type);
}

/** A destructured parameter is named by its doc comment, or after its type. */
function patternName(
  declaration: ts.ParameterDeclaration | undefined,
  type: ts.Type,
  index: number,
): string {
  const [tag] = declaration ? ts.getJSDocParameterTags(declaration) : [];
  const symbol = type.getNonNullableType().aliasSymbol ?? type.getSymbol();
  const typeName = symbol?.name.startsWith("__") ? undefined : symbol?.name;
  if (tag && ts.isIdentifier(tag.name)) return tag.name.text;
  return typeName ? CASES.camel(typeName) : index > 0 ? "options" : "input";
}

export function isSignal(type: ts.Type): boolean {
  return isNamed(type.getNonNullableType(), "AbortSignal");
}

/** Whether only the app can give it: a client, a callback, or an object of such. */
export function isFromApp(checker: ts.TypeChecker, given: ts.Type): boolean {
  const type = given.getNonNullableType();
  const isObject = type.flags & ts.TypeFlags.StructuredType && !type.isUnion();
  const isData = (each: ts.Type): boolean =>
    isNamed(each, "Date") ||
    checker.isArrayType(each) ||
    checker.isTupleType(each) ||
    (each.isIntersection() &&
      each.types.some(({ flags }) => !(flags & ts.TypeFlags.Object)));
  if (!isObject || isData(type)) return false;
  const fields = fieldsOf(checker, type)
    .map((field) => field.type.getNonNullableType())
    .filter((each) => !isSignal(each));
  return (
    isAppObject(checker, type, true) ||
    (fields.length > 0 &&
      fields.every(
        (each) =>
          each.flags & ts.TypeFlags.Object &&
          !isData(each) &&
          isAppObject(checker, each, true),
      ))
  );
}

/** A parameter that the model gives. Throws `NotJson` for a required one that it cannot. */
export function inputFor(program: Program, parameter: Parameter): Passed {
  const { checker } = program;
  const { name, written, isOptional, isRest } = parameter;
  const types = new JsonTypes(program.program, "input");
  const type = parameter.type.getNonNullableType();
  const signalKey =
    type.flags & ts.TypeFlags.Object && !isAppObject(checker, type, true)
      ? fieldsOf(checker, type).find((each) => isSignal(each.type))?.symbol.name
      : undefined;
  const read = (): JsonType => {
    // It may as well be a client as a string.
    if (type === checker.getAnyType())
      throw new NotJson(name, "has no type, or the type any", "untyped");
    return signalKey === undefined
      ? types.read(parameter.type, name)
      : types.object(type, name, signalKey);
  };
  const json = isOptional ? types.orLeftOut(read) : read();
  const base = { name, type: written, isOptional };
  const { leftOut, needsCast } = types;
  if (!json) return { argument: { ...base, source: "none" }, leftOut };

  const { dates } = json;
  const isEmpty =
    signalKey !== undefined &&
    Object.keys(json.schema.properties ?? {}).length === 0;
  return {
    argument: {
      ...base,
      source: "input",
      dates: dates && isOptional ? { ...dates, mayBeAbsent: true } : dates,
      flattened: isEmpty ? [] : undefined,
      needsCast,
      isRest,
      signalKey,
    },
    ...(!isEmpty && { schema: annotated(checker, json.schema, parameter) }),
    leftOut,
  };
}

/** Adds what the declaration says beside the type: `@param` texts and default values. */
function annotated(
  checker: ts.TypeChecker,
  given: JsonSchema,
  { name, declaration }: Parameter,
): JsonSchema {
  if (!declaration) return given;
  const tags = ts
    .getJSDocTags(declaration.parent)
    .filter(ts.isJSDocParameterTag)
    .flatMap((tag) => {
      const type = tag.typeExpression?.type;
      const inner = type && ts.isJSDocTypeLiteral(type) ? type : undefined;
      return [tag, ...(inner?.jsDocPropertyTags ?? [])];
    });
  const isPattern = ts.isObjectBindingPattern(declaration.name);
  const own = `_?${escapeRegExp(name)}`;
  const elements = isPattern ? declaration.name.elements : [];
  const annotate = (
    schema: JsonSchema,
    path: RegExp,
    initializer: ts.Expression | undefined,
  ): JsonSchema => {
    const tag = tags.find((each) => path.test(each.name.getText()));
    const text = prose(ts.getTextOfJSDocComment(tag?.comment) ?? "");
    const value = initializer && constantOf(checker, initializer);
    return {
      ...(schema.description === text ? schema : described(schema, text)),
      ...(value !== undefined && !misfit(value, schema) && { default: value }),
    };
  };
  const properties = Object.entries(given.properties ?? {}).map(
    ([key, field]): [string, JsonSchema] => [
      key,
      annotate(
        field,
        new RegExp(
          `^${isPattern ? "(\\w+\\.)?" : `${own}\\.`}${escapeRegExp(key)}$`,
        ),
        elements.find(
          (each) => (each.propertyName ?? each.name).getText() === key,
        )?.initializer,
      ),
    ],
  );
  return annotate(
    given.properties
      ? { ...given, properties: Object.fromEntries(properties) }
      : given,
    new RegExp(`^${own}$`),
    declaration.initializer,
  );
}

/** The value of a literal, or of a constant or an enum member that holds one. */
function constantOf(checker: ts.TypeChecker, node: ts.Expression): unknown {
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map((each) => constantOf(checker, each));
    return items.includes(undefined) ? undefined : items;
  }
  const type = checker.getTypeAtLocation(node);
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return type.flags & ts.TypeFlags.BooleanLiteral
    ? checker.typeToString(type) === "true"
    : undefined;
}
