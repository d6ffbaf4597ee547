import type { FunctionCall } from "../../model/function-call.js";
import { CASES, identifierOf } from "../../model/name.js";
import { isTypeScript } from "../../project/files.js";
import { readLintRules } from "../../project/lint.js";
import { notImplemented } from "../../typescript/clone/stub-body.js";
import {
  type PlainHandler,
  printPlainBody,
  printPlainHandler,
} from "../../typescript/function-call/plain-handler.js";
import { localName } from "../../typescript/function-call/import-names.js";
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

  const handler = plainHandlerOf(request, call, home);
  const { parameters, body } = printPlainHandler(handler, name !== undefined);
  return write(parameters, "", body);
}

/** A first tool's branch of a low-level server's handler. `input` is the code for the call's arguments. */
export function bodyOf(
  request: NativeRequest,
  home: string,
  input: string,
): string {
  const { call } = request.spec;
  return call
    ? printPlainBody(plainHandlerOf(request, call, home), {
        input,
        signal: undefined,
        isLoose: true,
      })
    : notImplemented(request);
}

function plainHandlerOf(
  request: NativeRequest,
  call: FunctionCall,
  home: string,
): PlainHandler {
  const { project, spec, framework, site } = request;
  const at = [site?.dispatcher, site?.host?.after].find(
    (each) => each && pathOf(each) === home,
  );
  const callee = localName(project, at?.getSourceFile(), call.callee, [
    identifierOf(spec.name),
    ...(at ? [] : [CASES.camel(spec.name)].filter(() => isDeclared(framework))),
  ]);
  return { ...request, call, home, callee, at };
}

/** Whether the handler is a function with the tool's name. */
function isDeclared({
  native,
  schemaKey,
}: NativeRequest["framework"]): boolean {
  return native.place === "folder" || schemaKey !== undefined;
}
