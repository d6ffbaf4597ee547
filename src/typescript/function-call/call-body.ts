import type { ResultKind } from "../../frameworks/framework.js";
import type { FunctionCall, Imported } from "../../model/function-call.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { propertyKey } from "../../util/literal.js";
import { printCall } from "./print-call.js";
import { typeOf } from "../clone/print-schema.js";

/** How a handler in the repo's form takes its input and gives its result. */
export interface HandlerShape {
  callee: string;
  /** The code for the object of arguments. With none, the handler's parameter is destructured. */
  input: string | undefined;
  /** Nothing gives that object a type. */
  isLoose: boolean;
  /** A parameter that was left out arrives as `null`. */
  sendsNull: boolean;
  result: ResultKind;
  /** The repo's function that makes a result of that value or text. */
  resultHelper?: string | undefined;
  /** Nothing types the result, so `"text"` would widen to `string`. */
  needsConst?: boolean;
  signal: string | undefined;
  context(variable: string): string;
  isTyped: boolean;
  /** The code before it, whose names are taken. */
  before: string;
}

const RESERVED =
  /^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|var|void|while|with|yield|Error)$/;

/** The parameters that can be variables of their own. */
export function bindableFields({ inputSchema }: ToolSpec): string[] {
  return Object.keys(inputSchema.properties ?? {}).filter(
    (key) => propertyKey(key) === key && !RESERVED.test(key),
  );
}

/** Whether a handler is better off with its input whole than destructured. */
export function wantsWholeInput(spec: ToolSpec, call: FunctionCall): boolean {
  const { properties = {}, required = [] } = spec.inputSchema;
  const keys = Object.keys(properties);
  // Passed one by one, an absent field would overwrite the function's default.
  const isFlat = call.args.some(
    (each) => "flattened" in each && each.flattened,
  );
  return (
    (isFlat && required.length < keys.length) ||
    bindableFields(spec).length < keys.length ||
    keys.some((key) => key === call.callee.name || key === "extra")
  );
}

/** The statements that call the function and give back its result. */
export function printWork(
  spec: ToolSpec,
  call: FunctionCall,
  shape: HandlerShape,
): { code: string; types: Imported[] } {
  const { properties = {}, required = [] } = spec.inputSchema;
  const keys = Object.keys(properties);
  const free = (...names: string[]): string =>
    names.find(
      (name) =>
        !(shape.input === undefined && keys.includes(name)) &&
        !new RegExp(`\\b${name}\\b`).test(
          `${shape.before} ${shape.input} ${shape.callee}`,
        ),
    ) ?? `${names[0]}2`;
  const isCast = shape.isLoose && shape.isTyped;
  const isHeld =
    keys.length > 0 && (isCast || !/^[\w$]*$/.test(shape.input ?? ""));
  const input = isHeld ? free("input", "args", "params") : shape.input;
  // A client may leave out the arguments of a tool that needs none.
  const given =
    shape.isLoose && required.length === 0
      ? `(${shape.input} ?? {})`
      : shape.input;
  const { code, types } = printCall(call, {
    ...shape,
    input,
    nullable: keys.filter(
      (key) =>
        shape.sendsNull &&
        !required.includes(key) &&
        (shape.isLoose || properties[key]?.default === undefined),
    ),
    // What nothing has parsed may hold keys that the tool does not offer.
    isExact: !shape.isLoose,
    env: (variable) => variable,
  });
  const lines = [
    ...(isHeld
      ? [
          `const ${input} = ${given}${isCast ? ` as ${typeOf(spec.inputSchema)}` : ""};`,
        ]
      : []),
    ...resultLines(spec, call, shape, code, free("result", "output")),
  ];
  return { code: lines.join("\n"), types };
}

function resultLines(
  { outputSchema }: ToolSpec,
  { isAsync, returns, mayBeAbsent, wrapsResult }: FunctionCall,
  { result, resultHelper, needsConst, isTyped }: HandlerShape,
  code: string,
  name: string,
): string[] {
  const awaited = isAsync ? `await ${code}` : code;
  const isText = returns !== "data" && !mayBeAbsent;
  const isPlain =
    result === "value" ? !wrapsResult : result === "text" && isText;
  if (isPlain && !resultHelper && returns !== "nothing")
    return [`return ${mayBeAbsent ? `(${awaited}) ?? null` : code};`];

  const held = mayBeAbsent ? `(${awaited}) ?? null` : awaited;
  const value = returns === "nothing" ? '"Done."' : name;
  const structured = wrapsResult
    ? `{ ${value === "result" ? value : `result: ${value}`} }`
    : value;
  const text = isText ? value : `JSON.stringify(${value})`;
  const type = `"text"${needsConst && isTyped ? " as const" : ""}`;
  const given = {
    value: structured,
    text,
    content: `{ content: [{ type: ${type}, text: ${text} }]${outputSchema ? `, structuredContent: ${wrapsResult ? structured : `{ ...${value} }`}` : ""} }`,
  }[result];
  return [
    returns === "nothing" ? `${awaited};` : `const ${name} = ${held};`,
    `return ${resultHelper ? `${resultHelper}(${given})` : given};`,
  ];
}
