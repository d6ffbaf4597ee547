import type {
  Argument,
  Dates,
  FunctionCall,
  Imported,
  InputArgument,
} from "../../model/function-call.js";
import { member, propertyKey } from "../../util/literal.js";

/** How a handler reaches what it passes on. */
export interface CallScope {
  /** What the function is called there. */
  callee: string;
  /** The object of the tool's parameters. With none, each is a variable of its own. */
  input: string | undefined;
  /** Has no keys but the function's, so it can be passed as it is. */
  isExact: boolean;
  /** The parameters that arrive as `null` when they are left out. */
  nullable?: readonly string[];
  signal: string | undefined;
  context(variable: string): string;
  env(variable: string): string;
  isTyped: boolean;
}

/** The call of a function with a tool's input, and the types that its casts name. */
export function printCall(
  call: FunctionCall,
  scope: CallScope,
): { code: string; types: Imported[] } {
  const types: Imported[] = [];
  const codes = call.args.map((argument) => {
    if (argument.source === "context") return scope.context(argument.variable);
    if (argument.source === "env") return scope.env(argument.variable);
    if (argument.source !== "input")
      return (argument.source === "signal" && scope.signal) || "undefined";
    const code = inputCode(argument, scope);
    if (argument.isRest) return `...(${code} ?? [])`;
    if (!argument.needsCast || !scope.isTyped) return code;
    types.push(...argument.type.imports);
    const type = argument.type.code.replace(
      `<typeof ${call.callee.name}>`,
      `<typeof ${scope.callee}>`,
    );
    const mayBeAbsent =
      argument.isOptional &&
      !argument.flattened &&
      !/^Parameters<|\bundefined$/.test(type);
    return `(${code}) as ${type}${mayBeAbsent ? " | undefined" : ""}`;
  });
  while (
    codes.at(-1) === "undefined" &&
    call.args[codes.length - 1]?.isOptional
  )
    codes.pop();
  return { code: `${scope.callee}(${codes.join(", ")})`, types };
}

function inputCode(
  { name, flattened, dates, signalKey }: Argument & InputArgument,
  { input, isExact, signal, nullable = [] }: CallScope,
): string {
  const read = (key: string, own: Dates | undefined): string => {
    const code = revived(input === undefined ? key : member(input, key), own);
    return nullable.includes(key) && !code.endsWith(": undefined")
      ? `${own ? `(${code})` : code} ?? undefined`
      : code;
  };
  const more = signalKey && signal ? [entry(signalKey, signal)] : [];
  if (!flattened) {
    const code = read(name, dates);
    return more.length > 0 ? `{ ...${code}, ${more.join()} }` : code;
  }
  const fields = dates?.kind === "object" ? dates.fields : {};
  const isWhole =
    input !== undefined &&
    isExact &&
    nullable.length === 0 &&
    flattened.length > 0;
  const entries = [
    ...(isWhole ? Object.keys(fields) : flattened).map((key) =>
      entry(key, read(key, fields[key])),
    ),
    ...more,
  ];
  if (isWhole && entries.length === 0) return input;
  return `{ ${[...(isWhole ? [`...${input}`] : []), ...entries].join(", ")} }`;
}

function entry(key: string, code: string): string {
  return key === code ? key : `${propertyKey(key)}: ${code}`;
}

/** Code that gives a value with its dates made from their texts. */
function revived(code: string, dates: Dates | undefined): string {
  if (!dates) return code;
  const { mayBeAbsent, mayBeNull } = dates;
  if (dates.kind === "date") {
    const made = `new Date(${code})`;
    if (mayBeNull) return `typeof ${code} === "string" ? ${made} : ${code}`;
    return mayBeAbsent ? `${code} ? ${made} : undefined` : made;
  }
  const guard = mayBeAbsent || mayBeNull ? `${code} && ` : "";
  if (dates.kind === "object") {
    const entries = Object.entries(dates.fields).map(([key, each]) =>
      entry(key, revived(member(code, key), each)),
    );
    return `${guard}{ ...${code}, ${entries.join(", ")} }`;
  }
  const item = /^item\d*/.test(code) ? `item${code.length}` : "item";
  const value = `(${revived(item, dates.of)})`;
  return dates.kind === "array"
    ? `${guard}${code}.map((${item}) => ${value})`
    : `${guard}Object.fromEntries(Object.entries(${code}).map(([key, ${item}]) => [key, ${value}]))`;
}
