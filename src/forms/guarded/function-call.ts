import type { FunctionCall, Imported } from "../../model/function-call.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { printCall } from "../../typescript/function-call/print-call.js";
import { member } from "../../util/literal.js";

export interface FunctionView {
  imports: Imported[];
  types: Imported[];
  isAsync: boolean;
  /** The first parameter of `call`, and the keys that it takes from the second. */
  input: string;
  uses: string;
  lines: string[];
  throwsToolError: boolean;
}

/** Names that a tool's file, or its `call`, has already. */
const TAKEN =
  /^(z|defineTool|markdown|offset\w*|\w*Schema|input|items?|limit|result|context|signal|env)$/;

/** The `call` of a guarded tool that is made from a function. */
export function functionView(
  spec: ToolSpec,
  call: FunctionCall,
  identifier: string,
): FunctionView {
  const { name } = call.callee;
  const callee = TAKEN.test(name) || name === identifier ? `${name}Fn` : name;
  const isPaged = spec.pagination !== "none";
  const isFlat = call.args.some(
    (each) => "flattened" in each && each.flattened,
  );
  const { code, types } = printCall(call, {
    callee,
    input: "input",
    isExact: true,
    signal: "signal",
    context: (variable) => member("context", variable.replace(/^this\./, "")),
    env: (variable) => member("env", variable),
    isTyped: true,
  });
  const reads = (word: string): boolean =>
    new RegExp(`(?<![\\w$]|[^.]\\.)${word}\\b(?!:)`).test(code);
  const uses = ["context", "env", "signal"].filter(reads).join(", ");
  // The function is given only its own keys.
  const ours = [
    ...(isPaged ? ["offset", "limit"] : []),
    ...(isFlat && spec.responseFormat === "both" ? ["response_format: _"] : []),
    ...(reads("input") ? ["...input"] : []),
  ];
  const lines = linesOf(spec, call, code);
  return {
    imports: [{ ...call.callee, name: callee }],
    types,
    isAsync: lines.some((line) => /\bawait /.test(line)),
    input:
      ours.join() === "...input"
        ? "input"
        : ours.length > 0
          ? `{ ${ours.join(", ")} }`
          : uses && "_input",
    uses,
    lines,
    throwsToolError: reportsAbsence(spec, call),
  };
}

/** A read that gives nothing has found nothing. What a write means by it is not known, so the model gets `null`. */
export function reportsAbsence(
  { isReadOnly }: Pick<ToolSpec, "isReadOnly">,
  { mayBeAbsent }: FunctionCall,
): boolean {
  return mayBeAbsent && isReadOnly;
}

function linesOf(spec: ToolSpec, call: FunctionCall, code: string): string[] {
  const awaited = call.isAsync ? `await ${code}` : code;
  if (spec.pagination !== "none")
    return [
      `const items = ${awaited};`,
      "return offsetPage({ offset, limit }, items.slice(offset, offset + limit), items.length);",
    ];
  if (call.returns === "nothing") return [`${awaited};`];
  if (!reportsAbsence(spec, call))
    return [`return ${call.mayBeAbsent ? `(${awaited}) ?? null` : code};`];
  return [
    `const result = ${awaited};`,
    `if (result === undefined || result === null) {\nthrow new ToolError("Nothing was found for this input.");\n}`,
    "return result;",
  ];
}
