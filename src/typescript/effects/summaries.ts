import { Node, SyntaxKind } from "ts-morph";
import type { Effect, Walk } from "../../model/effects.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { isFunction, unwrap } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import {
  choiceOf,
  type Lazy,
  presentIn,
  routeOf,
  type Scope,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { type CallSite, callsIn, scopesOf } from "./calls.js";
import { calleesOf } from "./declared-types.js";
import { type Evidence, evidenceOf } from "./evidence.js";
import { type Handler, handlersIn } from "./functions.js";

/** What code does itself, and those of its calls that lead to more. */
interface Deeds {
  found: (Evidence & { node: Node; name: string })[];
  /** A callback has no name. */
  calls: { name: string | undefined; summary: Summary }[];
}

/** A function's deeds, for any call that agrees on the arguments that they were found to depend on. */
interface Summary extends Deeds {
  node: Node;
  scope: Scope;
  /** The arguments that were read, by position. */
  given: Map<number, unknown>;
  isOpen: boolean;
}

// Calls can nest and branch without end. Past these limits they are not followed.
const MAX_DEPTH = 200;
const MAX_READINGS_PER_TOOL = 40;
const MAX_STEPS_PER_TOOL = 300_000;
const MAX_ITERATIONS = 20;
const KEPT_PER_FUNCTION = 8;

/** Follows calls from handlers, and keeps each function's summary for the next. */
export class Summaries {
  readonly #evaluator: Evaluator;
  readonly #kept = new Map<Node, Summary[]>();
  readonly #open: Summary[] = [];
  readonly #readings = new Map<Node, number>();
  #lastStep = 0;
  /** How often a limit was met. What was cut short for one tool is not kept for the next. */
  #cuts = 0;

  constructor(project: Project) {
    this.#evaluator = evaluatorOf(project);
  }

  /** Each effect once, by its shortest chain of calls. */
  walk(handlers: readonly Handler[]): Walk {
    if (handlers.length === 0) return { effects: [], gap: "handler-not-found" };
    const cuts = this.#cuts;
    this.#readings.clear();
    this.#lastStep = this.#evaluator.spent + MAX_STEPS_PER_TOOL;
    const chains = new Map<Summary, string[]>(
      handlers.map((each) => [this.#summarise(each, each.args), []]),
    );
    const [effects, weak] = [new Map<Node, Effect>(), new Map<Node, Effect>()];
    for (const [{ found, calls }, via] of chains) {
      for (const { kind, name, detail, node, isWeak } of found) {
        const { file, line } = spanOf(node);
        if (!isWeak || via.length === 0)
          remembered(isWeak ? weak : effects, node, () => ({
            kind,
            file,
            line,
            via: [...via, detail ? `${name} ${detail}` : name],
          }));
      }
      for (const { name, summary } of calls)
        remembered(chains, summary, () => (name ? [...via, name] : via));
    }
    return {
      effects: [...(effects.size > 0 ? effects : weak).values()],
      gap: cuts === this.#cuts ? undefined : "cut-short",
    };
  }

  /** With no `args`, the parameters are unknown. */
  #summarise({ node, scope, self }: Handler, args?: readonly Lazy[]): Summary {
    const at = (index: number): Value =>
      args ? (args[index]?.() ?? UNDEFINED) : UNKNOWN;
    const kept = remembered(this.#kept, node, (): Summary[] => []);
    const same = kept.find(
      (each) =>
        each.scope === scope &&
        [...each.given].every(([index, key]) => identityOf(at(index)) === key),
    );
    // A cycle is gone round once more, since the inner call may have other arguments.
    const known = same ?? this.#open.filter((each) => each.node === node)[1];
    if (known) return known;

    const summary: Summary = {
      node,
      scope,
      given: new Map(),
      found: [],
      calls: [],
      isOpen: false,
    };
    const count = this.#readings.get(node) ?? 0;
    if (
      count >= MAX_READINGS_PER_TOOL ||
      this.#open.length >= MAX_DEPTH ||
      this.#evaluator.spent > this.#lastStep
    ) {
      this.#cuts += 1;
      return summary;
    }
    this.#readings.set(node, count + 1);
    const read = (index: number) => (): Value => {
      const value = at(index);
      summary.given.set(index, identityOf(value));
      return value;
    };
    const length =
      isFunction(node) &&
      Math.max(node.getParameters().length, args?.length ?? 0);
    const inner = isFunction(node)
      ? this.#evaluator.enter(
          node,
          scope,
          Array.from({ length: length || 0 }, (_, index) => read(index)),
          self,
        )
      : scope;
    const cuts = this.#cuts;
    summary.isOpen = true;
    this.#open.push(summary);
    for (const site of callsIn(node)) {
      for (const { found, calls } of this.#deedsAt(site, node, inner)) {
        summary.found.push(...found);
        summary.calls.push(...calls);
      }
    }
    this.#open.pop();
    summary.isOpen = false;
    if (cuts === this.#cuts) kept.unshift(summary);
    kept.splice(KEPT_PER_FUNCTION);
    return summary;
  }

  /** Conditions cost more than calls, so they are decided only around a call that acts. */
  #deedsAt(site: CallSite, code: Node, scope: Scope): Deeds[] {
    const scopes = (): Scope[] => {
      this.#evaluator.refill();
      return scopesOf(this.#evaluator, site.node, code, scope);
    };
    const loop = site.node.getFirstAncestor(
      (each) => each === code || each.isKind(SyntaxKind.ForOfStatement),
    );
    if (loop !== code && !site.isBuiltIn)
      return scopes()
        .slice(0, MAX_ITERATIONS)
        .map((each) => this.#follow(site, each));
    const deeds = this.#follow(site, scope);
    return acts(deeds) && scopes().length > 0 ? [deeds] : [];
  }

  #follow({ node, callee, names, isBuiltIn }: CallSite, scope: Scope): Deeds {
    const evaluator = this.#evaluator;
    evaluator.refill();
    const isTag = Node.isTaggedTemplateExpression(node);
    const args = isTag
      ? [evaluator.later(node.getTemplate(), scope)]
      : evaluator.argumentsOf(node, scope);
    const owner = Node.isPropertyAccessExpression(callee)
      ? callee.getExpression()
      : undefined;
    const name = names
      .filter((each) => each !== "this")
      .slice(-2)
      .join(".");
    const deeds: Deeds = { found: [], calls: [] };
    const targets = isBuiltIn ? [UNKNOWN] : calleesOf(evaluator, callee, scope);
    for (const target of targets) {
      for (const each of target.kind === "function"
        ? handlersIn(evaluator, target)
        : [])
        deeds.calls.push({ name, summary: this.#summarise(each, args) });
      const evidence =
        target.kind === "opaque" &&
        !isBuiltIn &&
        evidenceOf(target, names, { node, args });
      if (evidence) deeds.found.push({ ...evidence, node, name });
    }
    // What code outside the project is handed, it calls.
    const handed =
      isTag || targets.some(({ kind }) => kind !== "opaque")
        ? []
        : node.getArguments();
    for (const [index, arg] of handed.entries()) {
      const isNamed =
        Node.isIdentifier(arg) &&
        (isBuiltIn
          ? /^(map|flatMap|forEach|then|finally)$/.test(names.at(-1) ?? "")
          : index === handed.length - 1);
      if (!isNamed && !isFunction(unwrap(arg))) continue;
      const items =
        isBuiltIn && owner && /^(map|flatMap|forEach)$/.test(names.at(-1) ?? "")
          ? [
              () => anyItem(evaluator.evaluate(owner, scope)),
              () => UNKNOWN,
              () => UNKNOWN,
            ]
          : undefined;
      for (const each of presentIn(args[index]?.() ?? UNKNOWN)
        .filter(({ kind }) => kind === "function")
        .flatMap((fn) => handlersIn(evaluator, fn)))
        deeds.calls.push({
          name: isNamed ? arg.getText() : undefined,
          summary: this.#summarise(each, items),
        });
    }
    return {
      ...deeds,
      calls: deeds.calls.filter(
        ({ summary }) => summary.isOpen || acts(summary),
      ),
    };
  }
}

function anyItem(list: Value): Value {
  return list.kind === "array" && list.items.length > 0
    ? choiceOf(list.items)
    : UNKNOWN;
}

function acts({ found, calls }: Deeds): boolean {
  return found.length + calls.length > 0;
}

/** What two values must share for a function to do the same with both. */
function identityOf(value: Value): unknown {
  if (value.kind === "literal")
    return `${typeof value.value} ${String(value.value)}`;
  return value.kind === "opaque" && value.module === undefined
    ? routeOf(value)
    : value;
}
