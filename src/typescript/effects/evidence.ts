import { Node } from "ts-morph";
import type { Effect } from "../../model/effects.js";
import { words } from "../../model/name.js";
import { holderOf, isFunction } from "../syntax/nodes.js";
import {
  type Call,
  GLOBAL_MODULE,
  itemsOf,
  type Opaque,
  optionsOf,
  textIn,
  type Value,
} from "../values/value.js";
import {
  BOOKKEEPING,
  CLIENT_METHODS,
  COMMANDS,
  HTTP_METHODS,
  INCIDENTAL,
  LIBRARIES,
  MAKES_FOLDER,
  NOT_CLIENTS,
  PASSING,
  SENDS_REQUEST,
  SENDS_STATEMENT,
  SETS_UP,
  type Signs,
  STATEMENTS,
  TAKES_DESTINATION,
} from "./known.js";

export interface Evidence {
  kind: Effect["kind"];
  /** What shows it besides the callee's name, such as `DELETE`. */
  detail?: string | undefined;
  /** It counts only in a handler that does nothing else. */
  isWeak?: boolean;
}

/** A call of code that is not the project's. */
interface Outside extends Call {
  /** The package, or the global, that the callee comes from, where source shows one. */
  module: string | undefined;
  /** The names on the way to the callee. */
  names: string[];
  name: string;
  callee: Opaque;
}

const spoken = (text: string): string => words(text).join(" ");

/** Whether a call, by the names in `a.b.c()`, is one of logging, caching or setting up. */
export function isIncidental(names: readonly string[]): boolean {
  const [all, last] = [spoken(names.join(" ")), spoken(names.at(-1) ?? "")];
  return (
    INCIDENTAL.test(all) ||
    SETS_UP.test(last) ||
    (BOOKKEEPING.test(all) && !/^(delete|revoke)\b/.test(last))
  );
}

/** What a call that leaves the project's code does. `written` are the names in its callee's text. */
export function evidenceOf(
  given: Opaque,
  written: string[],
  call: Call,
): Evidence | undefined {
  const callee = unpromisified(given);
  const steps = callee.steps.filter((step) => typeof step === "string");
  const module =
    callee.module === GLOBAL_MODULE
      ? steps[0]
      : callee.module?.replace(/^node:/, "");
  const names =
    module === undefined
      ? written
      : steps.map((step) => (step === "default" ? module : step));
  const outside = {
    ...call,
    callee,
    module,
    names,
    name: names.at(-1) ?? module ?? "",
  };
  return (
    ofLibrary(outside) ??
    ofRequest(outside, written) ??
    ofStatement(outside) ??
    ofClient(outside, written)
  );
}

function unpromisified(callee: Opaque): Opaque {
  const [name, call] = callee.steps.slice(-2);
  const inner =
    name === "promisify" && typeof call === "object" && call.args[0]?.();
  return inner && inner.kind === "opaque" ? inner : callee;
}

function matching(
  signs: Signs,
  texts: readonly string[],
): Evidence | undefined {
  for (const kind of ["deletes", "writes", "executes"] as const) {
    const found = texts.map((text) => signs[kind]?.exec(text)).find(Boolean);
    if (found) return { kind, detail: found[1]?.replace(/\s+/g, " ") };
  }
  return undefined;
}

/** The texts that a value is, or that it has under one of these keys. */
function textsIn(value: Value | undefined, ...keys: string[]): string[] {
  return (value ? optionsOf(value) : []).flatMap((each) =>
    each.kind === "object"
      ? keys.flatMap((key) => textsIn(each.members.get(key)?.get()))
      : (textIn(each)?.value ?? []),
  );
}

function ofLibrary({
  module = "",
  name,
  args,
  node,
}: Outside): Evidence | undefined {
  const libraries = LIBRARIES.filter(({ modules }) => modules.test(module));
  const isWeak = libraries.length > 0 && MAKES_FOLDER.test(name);
  const kind = isWeak
    ? "writes"
    : libraries.map(({ signs }) => matching(signs, [name])).find(Boolean)?.kind;
  if (!kind) return undefined;
  const index = TAKES_DESTINATION.test(name) ? 1 : 0;
  const subject = [
    Node.isCallExpression(node) ? node.getArguments()[index]?.getText() : "",
    ...(kind === "executes" ? args : args.slice(index, index + 1)).flatMap(
      (arg) => wordsBehind(arg()),
    ),
  ].join(" ");
  const isOwn = [INCIDENTAL, BOOKKEEPING].some((each) =>
    each.test(spoken(subject)),
  );
  if (kind !== "executes") return isOwn ? undefined : { kind, isWeak };
  const line = args
    .slice(0, 2)
    .flatMap((arg, at) => (at === 0 ? [arg()] : itemsOf(arg()).items))
    .map((each) => textIn(each)?.value ?? "…")
    .join(" ");
  return (!isOwn && matching(COMMANDS, [line])) || { kind };
}

/** The names and texts that a path is put together from. */
function wordsBehind(value: Value, depth = 0): string[] {
  return (depth > 4 ? [] : optionsOf(value)).flatMap((each) => {
    if (each.kind === "literal")
      return [
        String(each.value),
        ...each.origins.slice(0, 5).map((origin) => origin.getText()),
      ];
    return (each.kind === "opaque" ? each.steps : []).flatMap((step) =>
      typeof step === "string"
        ? step
        : step.args.flatMap((arg) => wordsBehind(arg(), depth + 1)),
    );
  });
}

function ofRequest(
  { module = "", name, args }: Outside,
  written: string[],
): Evidence | undefined {
  // A router's `put("/path", handler)` sends nothing, and a map's `delete` takes no path.
  const isMethod = matching(HTTP_METHODS, [name]);
  if (
    isMethod &&
    args[1]?.().kind !== "function" &&
    (SENDS_REQUEST.test(module) ||
      textsIn(args[0]?.()).some((url) => url.includes("/")))
  )
    return { kind: isMethod.kind };
  if (![name, written.at(-1) ?? ""].some((each) => SENDS_REQUEST.test(each)))
    return undefined;
  const found = matching(
    HTTP_METHODS,
    args.flatMap((arg) => textsIn(arg(), "method", "httpMethod")),
  );
  if (found) return { ...found, detail: found.detail?.toUpperCase() };
  // GraphQL over a POST.
  const bodies = args.flatMap((arg) => {
    const options = arg();
    const body =
      options.kind === "object"
        ? options.members.get("body")?.get()
        : undefined;
    const made = body?.kind === "opaque" ? body.steps.at(-1) : undefined;
    return typeof made === "object" ? textsIn(made.args[0]?.(), "query") : [];
  });
  return matching(
    STATEMENTS,
    bodies.filter((text) => /^\s*mutation/.test(text)),
  );
}

function ofStatement({
  name,
  args,
  node,
  callee,
}: Outside): Evidence | undefined {
  if (!SENDS_STATEMENT.test(name) && !Node.isTaggedTemplateExpression(node))
    return undefined;
  // A statement may have been prepared elsewhere.
  const prepared = callee.steps.at(-2);
  const sent =
    callee.steps.at(-3) === "prepare" &&
    typeof prepared === "object" &&
    !isInChain(prepared.node)
      ? prepared.args
      : args;
  const texts = textsIn(sent[0]?.(), "text", "sql", "query", "mutation").map(
    (text) => text.replace(/'[^']*'|--.*|\/\*[^]*?\*\//g, " "),
  );
  const found = matching(
    STATEMENTS,
    texts.filter((text) => !/^\s*explain\s(?!\s*\(?analy)/i.test(text)),
  );
  const table =
    /\b(?:into|from|update|table(?: if exists)?)\s+(\S+)/i.exec(
      texts.join(" "),
    )?.[1] ?? "";
  return found && !isIncidental([table, ""]) ? found : undefined;
}

function isInChain(call: Node): boolean {
  return Node.isPropertyAccessExpression(holderOf(call));
}

function ofClient(
  { module, callee, names, name, node }: Outside,
  written: string[],
): Evidence | undefined {
  // The AWS SDK has a class for each operation.
  const command =
    Node.isNewExpression(node) && /^(\w+)Command$/.exec(name)?.[1];
  const isMethod =
    Node.isCallExpression(node) && names.length > 1 && written.length > 1;
  if (
    !(command || (isMethod && isAwaited(node, module !== undefined))) ||
    NOT_CLIENTS.test(module ?? "")
  )
    return undefined;
  // Only a client of the platform's, which nothing declares, is a global.
  if (
    callee.module === GLOBAL_MODULE &&
    /^[A-Z]|^(crypto|document|window|process)$/.test(module ?? "")
  )
    return undefined;
  const method = spoken(command || name);
  const found = matching(CLIENT_METHODS, [method]);
  if (!found) return undefined;
  const noun = method.includes(" ") ? method : spoken(names.at(-2) ?? "");
  const isWeakVerb =
    /^(create|add|send|cancel|save|publish|install|terminate)\b/.test(method);
  const isPassing = isWeakVerb
    ? PASSING.test(noun) || (module === undefined && /^messages?$/.test(noun))
    : /(listener|handler|progress|header|cookie)s?$/.test(noun);
  return isPassing ? undefined : { kind: found.kind };
}

/** A client's call is waited for; that of a `Map`, a hash or a builder is not. */
function isAwaited(call: Node, mayBeReturned: boolean): boolean {
  const parent = call.getParent();
  if (Node.isAwaitExpression(parent)) return true;
  if (
    Node.isPropertyAccessExpression(parent) &&
    /^(then|catch|run|exec(ute)?)$/.test(parent.getName())
  )
    return true;
  if (Node.isReturnStatement(parent) || Node.isArrowFunction(parent)) {
    const fn = call.getFirstAncestor(isFunction);
    return mayBeReturned || (Node.isAsyncable(fn) && fn.isAsync());
  }
  const isOn = Node.isCallExpression(parent)
    ? parent.getExpression() === call || /^Promise\./.test(parent.getText())
    : Node.isExpression(parent) && !Node.isObjectLiteralExpression(parent);
  return parent !== undefined && isOn && isAwaited(parent, mayBeReturned);
}
