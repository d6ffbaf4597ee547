import type { Node } from "ts-morph";
import { contextOf, type FunctionCall } from "../../model/function-call.js";
import { isTypeScript } from "../../project/files.js";
import { signalPathOf } from "../../project/frameworks.js";
import type { Project } from "../../project/project.js";
import { typeOf } from "../clone/print-schema.js";
import type { Cloning } from "../clone/request.js";
import { declarationOf } from "../syntax/scope.js";
import {
  bindableFields,
  type HandlerShape,
  printWork,
  wantsWholeInput,
} from "./call-body.js";

/** A handler that follows no other: its framework says how it is written. */
export interface PlainHandler extends Pick<
  Cloning,
  "spec" | "framework" | "report"
> {
  project: Project;
  call: FunctionCall;
  /** Its file, what that calls the function, and a node in its scope, if the file exists. */
  home: string;
  callee: string;
  at: Node | undefined;
}

/** A `declared` function has no framework to give its input a type, or to pass it a signal. */
export function printPlainHandler(
  handler: PlainHandler,
  isDeclared = false,
): { parameters: string; body: string } {
  const { project, spec, framework, call, home } = handler;
  const isWhole = wantsWholeInput(spec, call);
  const signal = !isDeclared && signalPathOf(project.packages, framework);
  const body = printPlainBody(handler, {
    input: isWhole ? "input" : undefined,
    signal: signal ? `extra${signal}` : undefined,
    isLoose: false,
  });
  const fields = bindableFields(spec).join(", ");
  const input = isWhole ? "input" : fields && `{ ${fields} }`;
  const type =
    isDeclared && isTypeScript(home) && input
      ? `: ${typeOf(spec.inputSchema)}`
      : "";
  const parameters = /\bextra\??\./.test(body)
    ? `${input || "_input"}, extra`
    : input + type;
  return { parameters, body };
}

export function printPlainBody(
  { spec, framework, report, call, home, callee, at }: PlainHandler,
  given: Pick<HandlerShape, "input" | "signal" | "isLoose">,
): string {
  const { code, types } = printWork(spec, call, {
    ...given,
    callee,
    sendsNull: framework?.isStrict === true,
    result: framework?.result ?? "value",
    context: (variable) => variable,
    isTyped: isTypeScript(home),
    before: "",
  });
  report.work = {
    file: home,
    callee,
    types,
    skippedChecks: [],
    context: contextOf(call).filter(
      ({ variable }) => !at || !declarationOf(at, variable),
    ),
    isLoose: given.isLoose,
    hasSignal: given.signal !== undefined,
  };
  return code;
}
