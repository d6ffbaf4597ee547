import { Node } from "ts-morph";
import type { Walk } from "../../model/effects.js";
import type { Project } from "../../project/project.js";
import { once, remembered } from "../../util/collections.js";
import { holderOf, isFunction } from "../syntax/nodes.js";
import { syntaxError } from "../syntax/parse.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import {
  lazy,
  routeOf,
  type Scope,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { calleesOf } from "./callees.js";
import { callbacksOf, type CallSite, callsIn, isReached } from "./calls.js";
import { type Actions, effectsBelow } from "./chains.js";
import { evidenceOf } from "./evidence.js";
import { type Handler, handlersIn } from "./functions.js";

/** A function's actions, for any call that agrees on the arguments that they were found to depend on. */
interface Summary extends Actions {
  code: Handler;
  /** The arguments that were read, by position. */
  given: Map<number, unknown>;
  isOpen: boolean;
}

// Deeper calls are put off until the stack has unwound.
const MAX_DEPTH = 60;
// Calls can branch without end. Past these limits a walk is cut short.
const MAX_READINGS_PER_FUNCTION = 50;
const MAX_STEPS_PER_TOOL = 300_000;
const LEAST_SHARE = 1 / 8;
const STEPS_PER_ARGUMENT = 2000;
const KEPT_PER_FUNCTION = 8;

/** Stands for the code past a limit, or in a file of the project's that cannot be read. */
const CUT = noActions();
/** Stands for a function that the work is handed to, and that source does not show. */
const NOT_SHOWN = noActions();

/** Follows calls from handlers, and keeps each function's summary for the next. */
export class Summaries {
  readonly #evaluator: Evaluator;
  readonly #kept = new Map<Node, Summary[]>();
  readonly #open: Summary[] = [];
  readonly #putOff: Summary[] = [];
  readonly #readings = new Map<Node, number>();
  /** The part of the limits that a tool gets. It shrinks, so that many tools which pass them do not take long. */
  #share = 1;
  #lastStep = 0;
  #isOverLimit = false;

  constructor(project: Project) {
    this.#evaluator = evaluatorOf(project);
  }

  walk(handlers: readonly Handler[]): Walk {
    if (handlers.length === 0) return { effects: [], gap: "handler-not-found" };
    this.#readings.clear();
    this.#isOverLimit = false;
    this.#lastStep = this.#evaluator.spent + MAX_STEPS_PER_TOOL * this.#share;
    const roots = handlers.map((each) => this.#summarise(each));
    for (const { calls, code } of this.#putOff)
      calls.push({ names: [], callee: this.#summarise(code) });
    this.#putOff.length = 0;

    if (this.#isOverLimit) {
      // The next tool may get further.
      this.#kept.clear();
      this.#share = Math.max(this.#share / 2, LEAST_SHARE);
    }

    const { effects, reached } = effectsBelow(roots);
    if (reached.has(CUT)) {
      return { effects, gap: "cut-short" };
    }
    const isHidden =
      effects.length === 0 &&
      roots.some(({ calls }) =>
        calls.some(({ callee }) => callee === NOT_SHOWN),
      );
    return { effects, gap: isHidden ? "handler-not-found" : undefined };
  }

  #summarise(code: Handler): Summary {
    const { node, scope, self, args } = code;
    const at = (index: number): Value =>
      args ? (args[index]?.() ?? UNDEFINED) : UNKNOWN;
    const kept = remembered(this.#kept, node, (): Summary[] => []);
    const known =
      kept.find(
        ({ code, given }) =>
          code.scope === scope &&
          [...given].every(([index, key]) => identityOf(at(index)) === key),
      ) ??
      // A cycle is gone round once more, since the inner call may have other arguments.
      this.#open.filter((each) => each.code.node === node)[1];
    if (known) return known;

    const summary: Summary = {
      ...noActions(),
      code,
      given: new Map(),
      isOpen: true,
    };
    const count = this.#readings.get(node) ?? 0;
    if (
      count >= MAX_READINGS_PER_FUNCTION * this.#share ||
      this.#evaluator.spent > this.#lastStep
    ) {
      this.#isOverLimit = true;
      return { ...summary, calls: [{ names: [], callee: CUT }] };
    }
    this.#readings.set(node, count + 1);
    if (this.#open.length >= MAX_DEPTH) {
      this.#putOff.push(summary);
      return summary;
    }

    const read = (_: unknown, index: number) => (): Value => {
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
            read,
          ),
          self,
        )
      : scope;
    if (syntaxError(node.getSourceFile()))
      summary.calls.push({ names: [], callee: CUT });
    this.#open.push(summary);
    for (const site of callsIn(node)) {
      const actions = this.#follow(site, inner);
      // Conditions cost more than calls, so they are decided only around a call that acts.
      if (acts(actions) && isReached(this.#evaluator, site.node, node, inner)) {
        summary.found.push(...actions.found);
        summary.calls.push(...actions.calls);
      }
    }
    this.#open.pop();
    summary.isOpen = false;
    kept.unshift(summary);
    kept.splice(KEPT_PER_FUNCTION);
    return summary;
  }

  #follow(site: CallSite, scope: Scope): Actions {
    const { node, callee, names, isPassedOver } = site;
    const evaluator = this.#evaluator;
    evaluator.refill();
    const args = once(() =>
      (Node.isTaggedTemplateExpression(node)
        ? [evaluator.later(node.getTemplate(), scope)]
        : evaluator.argumentsOf(node, scope).slice(site.skipped)
      ).map((arg) => lazy(() => evaluator.briefly(arg, STEPS_PER_ARGUMENT))),
    );
    const actions = noActions();
    const call = (names: string[], code: Handler): Summary => {
      const summary = this.#summarise(code);
      if (summary.isOpen || acts(summary))
        actions.calls.push({ names, callee: summary });
      return summary;
    };
    const read = new Set<number>();
    for (const target of isPassedOver
      ? []
      : calleesOf(evaluator, callee, scope)) {
      if (target.kind === "function")
        for (const each of handlersIn(evaluator, target))
          for (const index of call(names, {
            ...each,
            args: args(),
          }).given.keys())
            read.add(index);
      if (target.kind !== "opaque") continue;
      const evidence = evidenceOf(target, names, { node, args: args() });
      if (evidence) actions.found.push({ ...evidence, node, names });
      else if (target.module?.startsWith("."))
        actions.calls.push({ names, callee: CUT });
      else if (
        target.isParameter &&
        target.steps.length === 0 &&
        Node.isReturnStatement(holderOf(node))
      )
        actions.calls.push({ names, callee: NOT_SHOWN });
    }
    // A function that is handed over, and not seen to be called, is taken to be.
    for (const each of callbacksOf(evaluator, site, scope, read))
      call([each.name], each);
    return actions;
  }
}

function noActions(): Actions {
  return { found: [], calls: [] };
}

function acts({ found, calls }: Actions): boolean {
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
