import { contextOf, type FunctionCall } from "../../model/function-call.js";
import { CASES, identifierOf } from "../../model/name.js";
import { isTypeScript } from "../../project/files.js";
import { signalPathOf } from "../../project/frameworks.js";
import { readLintRules } from "../../project/lint.js";
import { typeOf } from "../../typescript/clone/print-schema.js";
import { notImplemented } from "../../typescript/clone/stub-body.js";
import {
  bindableFields,
  printWork,
  wantsWholeInput,
} from "../../typescript/function-call/call-body.js";
import { localName } from "../../typescript/function-call/import-names.js";
import { declarationOf } from "../../typescript/syntax/scope.js";
import { pathOf } from "../../typescript/syntax/parse.js";
import type { NativeRequest } from "./native.js";

/** A first tool's handler, in the file `home`: an arrow function or, given a name, a declaration. */
export function handlerOf(
  request: NativeRequest,
  home: string,
  name: string | undefined,
): string {
  const { project, spec, framework } = request;
  const { call } = spec;
  const isTyped = isTypeScript(home);
  const isEager = name === undefined && !readLintRules(project).requiresAwait;
  const write = (parameters: string, type: string, body: string): string =>
    `${isEager || /\bawait /.test(body) ? "async " : ""}${name ? `function ${name}` : ""}(${parameters})${isTyped && type ? `: ${type}` : ""}${name ? "" : " =>"} {\n${body}\n}`;
  if (!call)
    return write(
      "",
      name ? "never" : framework.needsResultType ? "Promise<unknown>" : "",
      notImplemented(request),
    );

  const isWhole = wantsWholeInput(spec, call);
  const signal = !name && signalPathOf(project.packages, framework);
  const body = workOf(request, call, home, {
    input: isWhole ? "input" : undefined,
    signal: signal ? `extra${signal}` : undefined,
    isLoose: false,
  });
  const fields = bindableFields(spec).join(", ");
  const input = isWhole ? "input" : fields && `{ ${fields} }`;
  const type = name && isTyped && input ? `: ${typeOf(spec.inputSchema)}` : "";
  return write(
    /\bextra\??\./.test(body) ? `${input || "_input"}, extra` : input + type,
    "",
    body,
  );
}

/** A first tool's branch of a low-level server's handler. `input` is the code for the call's arguments. */
export function bodyOf(
  request: NativeRequest,
  home: string,
  input: string,
): string {
  const { call } = request.spec;
  return call
    ? workOf(request, call, home, { input, signal: undefined, isLoose: true })
    : notImplemented(request);
}

function workOf(
  { project, spec, framework, site, report }: NativeRequest,
  call: FunctionCall,
  home: string,
  given: {
    input: string | undefined;
    signal: string | undefined;
    isLoose: boolean;
  },
): string {
  const at = [site?.dispatcher, site?.host?.after].find(
    (each) => each && pathOf(each) === home,
  );
  const callee = localName(project, at?.getSourceFile(), call.callee, [
    identifierOf(spec.name),
    ...(at ? [] : [CASES.camel(spec.name)].filter(() => isDeclared(framework))),
  ]);
  const { code, types } = printWork(spec, call, {
    ...given,
    callee,
    sendsNull: framework.isStrict === true,
    result: framework.result ?? "value",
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

/** Whether the handler is a function with the tool's name. */
function isDeclared({
  native,
  schemaKey,
}: NativeRequest["framework"]): boolean {
  return native.place === "folder" || schemaKey !== undefined;
}
