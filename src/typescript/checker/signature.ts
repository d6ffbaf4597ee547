import { ts } from "ts-morph";
import type { Span } from "../../model/contract.js";
import type {
  Argument,
  FunctionCall,
  Imported,
} from "../../model/function-call.js";
import type { JsonSchema } from "../../model/json-schema.js";
import { isSecretName } from "../../model/name.js";
import { folded } from "../../model/renaming.js";
import type { Project } from "../../project/project.js";
import { invalid } from "../../util/errors.js";
import { escapeRegExp } from "../../util/text.js";
import { sourcesOf } from "../modules/sources.js";
import { exportsOf, findFunction } from "./find-function.js";
import { JsonTypes, NotJson } from "./json-type.js";
import {
  inputFor,
  isFromApp,
  isSignal,
  type Parameter,
  parametersOf,
  type Passed,
} from "./parameters.js";
import { openProgram, type Program } from "./program.js";
import { docsOf, isNullish } from "./types.js";

export interface SignatureRequest {
  file: string;
  name: string | undefined;
  /** The app's objects: each a parameter's name, or else the variable for the next parameter that JSON cannot carry. */
  context: readonly string[];
  /** A text parameter that is named like one of these variables is given its value. */
  env: readonly string[];
  /** The schemas that the user gives, which serve for a parameter with no type. */
  refined: ReadonlyMap<string, JsonSchema>;
  readsResult: boolean;
}

/** A function, as a tool would offer it. */
export interface Signature {
  call: FunctionCall;
  description: string;
  inputSchema: JsonSchema;
  /** None where the type says nothing, or the result is text. */
  outputSchema: JsonSchema | undefined;
  declaration: Span | undefined;
  notes: string[];
}

/** Reads an exported function with the type checker. Throws `NotJson` for a type that JSON cannot carry. */
export function readSignature(
  project: Project,
  request: SignatureRequest,
): Signature {
  sourcesOf(project).getValid(request.file);
  const program = openProgram(project, [request.file]);
  const { checker } = program;
  const { callee, symbol, signatures } = findFunction(
    program,
    request.file,
    request.name,
  );
  const [signature] = signatures;
  const passed = passAll(
    program,
    parametersOf(program, signature, callee.name),
    request,
  );
  const returned = signature.getReturnType();
  const awaited = checker.getAwaitedType(returned) ?? returned;
  const result = awaited.getNonNullableType();
  const schema =
    request.readsResult && !isNothing(result)
      ? resultSchemaOf(program, result)
      : {};
  const isText = checker.isTypeAssignableTo(result, checker.getStringType());
  const isAny = (result.flags & ts.TypeFlags.Any) !== 0;
  const returns = isNothing(result)
    ? "nothing"
    : isText && !isAny
      ? "text"
      : "data";
  const declaration = symbol.valueDeclaration;
  const at =
    declaration && (ts.getNameOfDeclaration(declaration) ?? declaration);
  return {
    ...flatten(passed, {
      callee,
      args: [],
      isAsync: awaited !== returned || isAny,
      returns,
      mayBeAbsent: returns !== "nothing" && isNullish(awaited),
    }),
    description: docsOf(checker, signature) || docsOf(checker, symbol),
    outputSchema:
      returns === "data" && (schema?.type ?? schema?.anyOf)
        ? schema
        : undefined,
    declaration: at && program.spanOf(at),
    notes: [
      ...(schema
        ? []
        : [
            "The result's type is too large for an output schema, so it is sent whole.",
          ]),
      ...(signatures.length > 1
        ? [`${callee.name} has overloads, and the tool calls the first.`]
        : []),
      ...passed
        .flatMap(({ leftOut }) => leftOut)
        .map((reason) => `Left out, since it is optional: ${reason}.`),
    ],
  };
}

/** Nothing, for a type that is too large. */
function resultSchemaOf(
  { program }: Program,
  type: ts.Type,
): JsonSchema | undefined {
  try {
    return new JsonTypes(program, "output").read(type, "result").schema;
  } catch (error) {
    if (error instanceof NotJson && error.kind === "large") return undefined;
    throw error;
  }
}

function isNothing({ flags }: ts.Type): boolean {
  return (flags & (ts.TypeFlags.Never | ts.TypeFlags.VoidLike)) !== 0;
}

function passAll(
  program: Program,
  parameters: readonly Parameter[],
  request: SignatureRequest,
): Passed[] {
  const { context, env, refined } = request;
  const bare = (variable: string): string => variable.replace(/^this\./, "");
  const spare = context.filter(
    (each) => !parameters.some(({ name }) => name === bare(each)),
  );
  const passed = parameters.map((parameter, index): Passed => {
    const { name, type, written, isOptional, isRest } = parameter;
    const base = { name, type: written, isOptional };
    const pass = (argument: Argument): Passed => ({ argument, leftOut: [] });
    const schema = refined.get(name);
    const isApp = isFromApp(program.checker, type);
    const variable =
      context.find((each) => bare(each) === name) ??
      (isApp && !isSignal(type)
        ? (spare.shift() ?? (isOptional ? undefined : name))
        : undefined);
    const secret = env.find((each) =>
      isSecretName(name)
        ? folded(each).endsWith(folded(name))
        : folded(each) === folded(name),
    );

    if (variable !== undefined)
      return pass({
        ...base,
        source: "context",
        variable,
        typeText: program.checker.typeToString(type),
        exported: exportFor(program.project, request, index, variable),
      });
    if (isSignal(type)) return pass({ ...base, source: "signal" });
    if (secret !== undefined)
      return pass({ ...base, source: "env", variable: secret });
    if (schema && type.flags & ts.TypeFlags.Any)
      return {
        ...pass({ ...base, source: "input", needsCast: false, isRest }),
        schema: schema.properties ? schema : {},
      };
    return inputFor(program, parameter);
  });
  const [unused] = spare;
  if (unused === undefined) return passed;
  throw invalid(
    "invalid_context",
    `The function has no parameter for --context ${unused}.`,
    `It takes ${parameters.map(({ name }) => name).join(", ") || "none"}.`,
  );
}

/** The project's one exported variable of this name, if it has the type of the parameter at `index`. */
function exportFor(
  project: Project,
  { file, name: callee }: SignatureRequest,
  index: number,
  name: string,
): Imported | undefined {
  const pattern = new RegExp(`\\bexport (const|let) ${escapeRegExp(name)}\\b`);
  const [home, another] = project.files
    .withRole("source")
    .filter((path) => pattern.test(project.draft.text(path)));
  if (home === undefined || another !== undefined) return undefined;
  // The function's file need not import that one, so it takes a program of both.
  const program = openProgram(project, [file, home]);
  const { checker } = program;
  const [signature] = findFunction(program, file, callee).signatures;
  const [given, wanted] = [
    exportsOf(program, home).find((each) => each.name === name),
    signature.getParameters()[index],
  ].map((symbol) => symbol && checker.getTypeOfSymbol(symbol));
  return given && wanted && checker.isTypeAssignableTo(given, wanted)
    ? { name, exported: name, from: { file: home } }
    : undefined;
}

/** The tool's parameters are the function's or, where the model gives one object alone, that object's fields. */
function flatten(
  passed: readonly Passed[],
  call: FunctionCall,
): Pick<Signature, "call" | "inputSchema"> {
  const inputs = passed.flatMap(({ argument, schema }) =>
    schema ? { argument, schema } : [],
  );
  const [only, another] = inputs;
  const { properties, required, additionalProperties } = only?.schema ?? {};
  const isFlat = properties && !additionalProperties && !another;
  const args = passed.map(({ argument }) =>
    isFlat && argument === only?.argument && argument.source === "input"
      ? {
          ...argument,
          flattened: Object.keys(properties),
          dates: argument.dates && {
            ...argument.dates,
            mayBeAbsent: false,
            mayBeNull: false,
          },
        }
      : argument,
  );
  return {
    call: { ...call, args },
    inputSchema: isFlat
      ? { type: "object", properties, required: required ?? [] }
      : {
          type: "object",
          properties: Object.fromEntries(
            inputs.map(({ argument, schema }) => [argument.name, schema]),
          ),
          required: inputs
            .filter(({ argument }) => !argument.isOptional)
            .map(({ argument }) => argument.name),
        },
  };
}
