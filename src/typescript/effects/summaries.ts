import { Node, SyntaxKind, ts } from "ts-morph";
import type { Effect } from "../../model/effects.js";
import { words } from "../../model/name.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { descendantsOf, isFunction, unwrap } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import { runsOf } from "../values/runs.js";
import {
  type Call,
  type Lazy,
  presentIn,
  routeOf,
  type Scope,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { type Evidence, evidenceOf } from "./evidence.js";
import { type Handler, handlersIn } from "./functions.js";
import { INCIDENTAL } from "./known.js";

/** What one function does, given the arguments that it was found to depend on. */
interface Summary {
  scope: Scope;
  /** The arguments that were read, by position; `this` is -1. Any call that agrees on them shares the summary. */
  given: Map<number, unknown>;
  found: (Evidence & { node: Node })[];
  calls: { name: string; summary: Summary }[];
  isOpen: boolean;
}

const MAX_DEPTH = 100;
const MAX_KEPT = 8;
const MAX_READINGS_PER_TOOL = 40;

/** Follows calls from handlers, and keeps a summary of each function for the next. */
export class Summaries {
  readonly #evaluator: Evaluator;
  readonly #kept = new Map<Node, Summary[]>();
  readonly #open: { node: Node; summary: Summary }[] = [];
  readonly #readings = new Map<Node, number>();

  constructor(project: Project) {
    this.#evaluator = evaluatorOf(project);
  }

  /** Each effect once, by its shortest chain of calls. */
  effectsOf(handlers: readonly Handler[]): Effect[] {
    this.#readings.clear();
    const chains = new Map(
      handlers.map((each) => [this.#summarise(each), [] as string[]]),
    );
    const effects = new Map<Node, Effect>();
    for (const [{ found, calls }, via] of chains) {
      for (const { kind, label, node } of found) {
        const { file, line } = spanOf(node);
        if (!effects.has(node))
          effects.set(node, { kind, file, line, via: [...via, label] });
      }
      for (const { name, summary } of calls)
        if (!chains.has(summary)) chains.set(summary, [...via, name]);
    }
    return [...effects.values()];
  }

  /** With no `args`, the parameters are unknown. */
  #summarise({ node, scope, self }: Handler, args?: readonly Lazy[]): Summary {
    const at = (index: number): Value =>
      index < 0
        ? (self?.() ?? UNKNOWN)
        : args
          ? (args[index]?.() ?? UNDEFINED)
          : UNKNOWN;
    const kept = remembered(this.#kept, node, (): Summary[] => []);
    const same = kept.find(
      (each) =>
        each.scope === scope &&
        [...each.given].every(([index, key]) => identityOf(at(index)) === key),
    );
    if (same) return same;
    const open = this.#open.filter((each) => each.node === node);
    if (open[1]) return open[1].summary;

    const summary: Summary = {
      scope,
      given: new Map(),
      found: [],
      calls: [],
      isOpen: false,
    };
    const count = this.#readings.get(node) ?? 0;
    if (count >= MAX_READINGS_PER_TOOL || this.#open.length >= MAX_DEPTH)
      return summary;
    this.#readings.set(node, count + 1);
    const read = (index: number) => (): Value => {
      const value = at(index);
      summary.given.set(index, identityOf(value));
      return value;
    };
    const inner = isFunction(node)
      ? this.#evaluator.enter(
          node,
          scope,
          Array.from(
            {
              length: Math.max(node.getParameters().length, args?.length ?? 0),
            },
            (_, index) => read(index),
          ),
          self && read(-1),
        )
      : scope;
    summary.isOpen = true;
    this.#open.push({ node, summary });
    for (const call of callsIn(node)) this.#follow(call, node, inner, summary);
    this.#open.pop();
    summary.isOpen = false;
    kept.unshift(summary);
    kept.splice(MAX_KEPT);
    return summary;
  }

  #follow(node: Node, within: Node, scope: Scope, summary: Summary): void {
    const evaluator = this.#evaluator;
    const isTag = Node.isTaggedTemplateExpression(node);
    if (!isTag && !Node.isCallExpression(node) && !Node.isNewExpression(node))
      return;
    const callee = unwrap(isTag ? node.getTag() : node.getExpression());
    const names = namesAlong(callee);
    if (INCIDENTAL.test(words(names.join(" ")).join(" "))) return;
    evaluator.refill();
    const call: Call = {
      node,
      args: isTag
        ? [evaluator.later(node.getTemplate(), scope)]
        : evaluator.argumentsOf(node, scope),
    };
    const self = Node.isPropertyAccessExpression(callee)
      ? evaluator.later(callee.getExpression(), scope)
      : undefined;
    const found: Summary["found"] = [];
    const callees: Summary["calls"] = [];
    const name = names.slice(-2).join(".");
    for (const target of presentIn(evaluator.evaluate(callee, scope))) {
      if (target.kind === "function")
        callees.push({
          name,
          summary: this.#summarise({ ...target, self }, call.args),
        });
      if (target.kind !== "opaque") continue;
      const evidence = evidenceOf(target, names, call);
      if (evidence) found.push({ ...evidence, node });
      for (const [index, arg] of (isTag ? [] : node.getArguments()).entries())
        if (isFunction(unwrap(arg)))
          for (const each of handlersIn(
            evaluator,
            call.args[index]?.() ?? UNKNOWN,
          ))
            callees.push({ name, summary: this.#summarise(each) });
    }
    const calls = callees.filter(
      ({ summary: { isOpen, found, calls } }) =>
        isOpen || found.length + calls.length > 0,
    );
    evaluator.refill();
    if (
      found.length + calls.length === 0 ||
      runsOf(evaluator, node, within, scope).length === 0
    )
      return;
    summary.found.push(...found);
    summary.calls.push(...calls);
  }
}

function identityOf(value: Value): unknown {
  if (value.kind === "literal")
    return `${typeof value.value} ${String(value.value)}`;
  return value.kind === "opaque" && value.module === undefined
    ? routeOf(value)
    : value;
}

const ownCalls = new WeakMap<Node, Node[]>();

function callsIn(code: Node): Node[] {
  const isOwn = (call: ts.Node): boolean =>
    ts.findAncestor(
      call,
      (up) => up === code.compilerNode || ts.isFunctionLike(up),
    ) === code.compilerNode;
  return remembered(ownCalls, code, () =>
    descendantsOf(
      code,
      [
        SyntaxKind.CallExpression,
        SyntaxKind.NewExpression,
        SyntaxKind.TaggedTemplateExpression,
      ],
      isOwn,
    ),
  );
}

/** The names in `a.b().c`. */
function namesAlong(node: Node): string[] {
  const inner = unwrap(node);
  if (Node.isPropertyAccessExpression(inner))
    return [...namesAlong(inner.getExpression()), inner.getName()];
  if (Node.isCallExpression(inner) || Node.isElementAccessExpression(inner))
    return namesAlong(inner.getExpression());
  return Node.isIdentifier(inner) ? [inner.getText()] : [];
}
