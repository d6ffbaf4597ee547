import { Node } from "ts-morph";
import type { Effect } from "../../model/effects.js";
import { holderOf, isFunction } from "../syntax/nodes.js";
import {
  type Call,
  GAP,
  GLOBAL_MODULE,
  itemsOf,
  lastCallOf,
  type Opaque,
  optionsOf,
  textIn,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import {
  ANSWERS,
  COMMANDS,
  HTTP_METHODS,
  IN_MEMORY_RECEIVERS,
  LIBRARIES,
  NOT_CLIENTS,
  READS,
  SENDS_REQUEST,
  SENDS_STATEMENT,
  SETTINGS,
  STATEMENTS,
  TAKES_DESTINATION,
} from "./known.js";
import { isKeptForItself, matching, operationNamed, spoken } from "./names.js";

export interface Evidence {
  kind: Effect["kind"];
  /** What shows it besides the callee's name, such as `DELETE`. */
  detail?: string | undefined;
  /** Set where readers do it too. The names of the calls that lead to it then decide. */
  doubt?: "post" | "folder" | "settings" | undefined;
}

/** A call of code that is not the project's. */
interface Outside extends Call {
  /** The package, or the global, that the callee comes from, where source shows one. */
  module: string | undefined;
  /** The names on the way to the callee. */
  names: string[];
  /** The names in the callee's text. */
  written: string[];
  name: string;
  callee: Opaque;
}

/** What a call that leaves the project's code does. */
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
  const name = names.at(-1) ?? module ?? "";
  const outside = { ...call, callee, module, names, written, name };
  return (
    ofLibrary(outside) ??
    ofStatement(outside) ??
    ofRequest(outside) ??
    ofClient(outside)
  );
}

function unpromisified(callee: Opaque): Opaque {
  const call = lastCallOf(callee);
  const inner = call?.name === "promisify" ? call.args[0]?.() : undefined;
  return inner?.kind === "opaque" ? inner : callee;
}

/** The texts that a value is, or that it has under one of these keys. */
function textsIn(value: Value | undefined, ...keys: string[]): string[] {
  return (value ? optionsOf(value) : []).flatMap((each) =>
    each.kind === "object"
      ? keys.flatMap((key) => textsIn(each.members.get(key)?.get()))
      : (textIn(each)?.value ?? []),
  );
}

function ofLibrary(call: Outside): Evidence | undefined {
  const { module = "", name, args, node } = call;
  const [found] = LIBRARIES.filter(({ modules }) =>
    modules.test(module),
  ).flatMap(({ signs, doubt }) => {
    const kind = matching(signs, [name])?.kind;
    return kind ? { kind, doubt } : [];
  });
  if (!found) return undefined;
  if (found.kind === "executes") return ofCommand(call) ?? found;
  const index = TAKES_DESTINATION.test(name) ? 1 : 0;
  const path = [
    Node.isCallExpression(node) ? node.getArguments()[index]?.getText() : "",
    ...wordsBehind(args[index]?.() ?? UNKNOWN),
  ].join(" ");
  if (isKeptForItself(path)) return undefined;
  const isSettings = found.kind === "writes" && SETTINGS.test(spoken(path));
  return isSettings && !found.doubt ? { ...found, doubt: "settings" } : found;
}

function ofCommand({ args }: Outside): Evidence | undefined {
  const parts = [
    args[0]?.() ?? UNKNOWN,
    ...itemsOf(args[1]?.() ?? UNKNOWN).items,
  ];
  const line = parts
    // A flag that is only sometimes there, as `--dry-run` is, excuses nothing.
    .map((each) =>
      optionsOf(each).includes(UNDEFINED) ? GAP : (textIn(each)?.value ?? GAP),
    )
    .join(" ");
  const isOwn =
    /^(rm|mv)/.test(line) &&
    isKeptForItself(parts.flatMap((each) => wordsBehind(each)).join(" "));
  return isOwn ? undefined : matching(COMMANDS, [line]);
}

/** The names and texts that a path is put together from. */
function wordsBehind(value: Value, depth = 0): string[] {
  const below = (each: Value): string[] => wordsBehind(each, depth + 1);
  return (depth > 4 ? [] : optionsOf(value)).flatMap((each) => {
    if (each.kind === "array") return each.items.flatMap(below);
    if (each.kind === "literal")
      return [
        String(each.value),
        ...each.origins.slice(0, 5).map((origin) => origin.getText()),
      ];
    return (each.kind === "opaque" ? each.steps : []).flatMap((step) =>
      typeof step === "string"
        ? step
        : step.args.flatMap((arg) => below(arg())),
    );
  });
}

function ofRequest(call: Outside): Evidence | undefined {
  const { module = "", name, written, args, node } = call;
  // A router's `put("/path", handler)` sends nothing, and a map's `delete` is not waited for.
  const isMethod =
    matching(HTTP_METHODS, [name]) &&
    args[1]?.().kind !== "function" &&
    (SENDS_REQUEST.test(module) ||
      (textsIn(args[0]?.()).some((url) => url.includes("/")) &&
        isAwaited(node, true)));
  if (
    !isMethod &&
    ![name, written.at(-1) ?? ""].some((each) => SENDS_REQUEST.test(each))
  )
    return undefined;
  const methods = isMethod
    ? [name]
    : args.flatMap((arg) => textsIn(arg(), "method", "httpMethod"));
  const found =
    matching(
      HTTP_METHODS,
      methods.filter((each) => !/^post/i.test(each)),
    ) ?? matching(HTTP_METHODS, methods);
  if (!found) return undefined;
  const method = found.detail?.toUpperCase();
  const detail = isMethod ? undefined : method;
  return method === "POST"
    ? ofPost(call, detail)
    : { kind: found.kind, detail };
}

/** A POST proves nothing, but it may carry a GraphQL mutation, or name an operation at the end of its path. */
function ofPost({ args }: Outside, detail?: string): Evidence | undefined {
  const given = args.map((arg) => arg());
  const mutation = matching(
    STATEMENTS,
    given
      .flatMap((each) => {
        const body = each.kind === "object" && each.members.get("body")?.get();
        return (body && lastCallOf(body)?.args[0]?.()) || each;
      })
      .flatMap((body) => textsIn(body, "query"))
      .filter((text) => /^\s*mutation/.test(text)),
  );
  if (mutation) return mutation;
  const [url = ""] = given
    .flatMap((each) => textsIn(each, "url", "path"))
    .filter((text) => text.includes("/"));
  const steps = url.replace(/\?.*/s, "").split(/[/.:]/);
  const last = steps.at(-1) ?? "";
  const kind =
    /^[\w-]+$/.test(last) &&
    operationNamed(
      steps.filter((step) => step !== GAP),
      true,
    );
  if (kind) return { kind, detail: `POST ${GAP}/${last}` };
  return READS.test(spoken(last)) || ANSWERS.test(spoken(last))
    ? undefined
    : { kind: "writes", detail, doubt: "post" };
}

function ofStatement(call: Outside): Evidence | undefined {
  const { name, args, node, callee } = call;
  if (!SENDS_STATEMENT.test(name) && !Node.isTaggedTemplateExpression(node))
    return undefined;
  // A statement may have been prepared elsewhere.
  const prepared = lastCallOf({ ...callee, steps: callee.steps.slice(0, -1) });
  const sent =
    prepared?.name === "prepare" &&
    !Node.isPropertyAccessExpression(holderOf(prepared.node))
      ? prepared.args
      : args;
  const texts = textsIn(sent[0]?.(), "text", "sql", "query", "mutation")
    .map((text) => text.replace(/'[^']*'|--.*|\/\*[^]*?\*\//g, " "))
    .filter((text) => !/^\s*explain\s(?!\s*\(?analy)/i.test(text));
  const table = /\b(?:into|from|update|table(?: if exists)?)\s+(\S+)/i.exec(
    texts.join(" "),
  )?.[1];
  return isKeptForItself(table ?? "") ? undefined : matching(STATEMENTS, texts);
}

function ofClient(call: Outside): Evidence | undefined {
  const { module, callee, names, written, name, node } = call;
  const isKnown = module !== undefined;
  if (NOT_CLIENTS.test(module ?? "")) return undefined;
  // The AWS SDK has a class for each operation.
  const command = Node.isNewExpression(node) && /^(\w+)Command$/.exec(name);
  const kind = operationNamed(command ? [command[1] ?? ""] : names, isKnown);
  if (!kind || command) return kind && { kind };

  const isLocal = isKnown
    ? // Only a client of the platform's, which nothing declares, is a global.
      (callee.module === GLOBAL_MODULE &&
        /^[A-Z]|^(crypto|document|window|process)$/.test(module)) ||
      // A package's own `create` makes a client, not a record.
      (name === "create" && callee.steps.length < 3)
    : IN_MEMORY_RECEIVERS.test(spoken(names.at(-2) ?? ""));
  return !isLocal &&
    Node.isCallExpression(node) &&
    written.length > 1 &&
    isAwaited(node, isKnown)
    ? { kind }
    : undefined;
}

/** A client's call is waited for; that of a `Map`, a hash or a builder is not. */
function isAwaited(call: Node, mayBeReturned: boolean): boolean {
  const parent = call.getParent();
  if (Node.isAwaitExpression(parent) || Node.isVoidExpression(parent))
    return true;
  if (
    Node.isPropertyAccessExpression(parent) &&
    /^(then|catch|run|exec(ute)?)$/.test(parent.getName())
  )
    return true;
  if (Node.isReturnStatement(parent) || Node.isArrowFunction(parent)) {
    const fn = call.getFirstAncestor(isFunction);
    if (mayBeReturned || (Node.isAsyncable(fn) && fn.isAsync())) return true;
    // As in `await retry(() => client.remove(id))`.
    const outer = fn?.getParent();
    return Node.isCallExpression(outer) && isAwaited(outer, false);
  }
  const isOn = Node.isCallExpression(parent)
    ? parent.getExpression() === call ||
      /^Promise\.|transaction$/.test(parent.getExpression().getText())
    : Node.isExpression(parent);
  return parent !== undefined && isOn && isAwaited(parent, mayBeReturned);
}
