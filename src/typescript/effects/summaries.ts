import { Node } from "ts-morph";
import type { Effect, Walk } from "../../model/effects.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { isFunction } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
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
import { type Evidence, evidenceOf } from "./evidence.js";
import { type Handler, handlersIn } from "./functions.js";
import { READS } from "./known.js";
import { operationNamed, spoken } from "./names.js";

/** An effect, with the calls that lead to it from the function that is summarised. */
interface Found extends Evidence {
  via: string[];
  node: Node;
}

/** What code does itself, and those of its calls that lead to more. */
interface Actions {
  found: Found[];
  /** Evidence that waits for a caller's name to confirm it. */
  weak: Found[];
  calls: { via: string[]; summary: Summary }[];
}

/** A function's actions, for any call that agrees on the arguments that they were found to depend on. */
interface Summary extends Actions {
  code: Handler;
  /** The arguments that were read, by position. */
  given: Map<number, unknown>;
  state: "open" | "done" | "cut";
}

// Deeper calls are put off until the stack has unwound.
const MAX_DEPTH = 60;
// Calls can branch without end. Past these limits a walk is cut short.
const MAX_READINGS_PER_FUNCTION = 100;
const MAX_STEPS_PER_TOOL = 300_000;
const STEPS_PER_ARGUMENT = 2000;
const KEPT_PER_FUNCTION = 8;

/** Follows calls from handlers, and keeps each function's summary for the next. */
export class Summaries {
  readonly #evaluator: Evaluator;
  readonly #kept = new Map<Node, Summary[]>();
  readonly #open: Summary[] = [];
  readonly #putOff: Summary[] = [];
  readonly #readings = new Map<Node, number>();
  #lastStep = 0;

  constructor(project: Project) {
    this.#evaluator = evaluatorOf(project);
  }

  /** Each effect once, by its shortest chain of calls. */
  walk(handlers: readonly Handler[]): Walk {
    if (handlers.length === 0) return { effects: [], gap: "handler-not-found" };
    this.#readings.clear();
    this.#lastStep = this.#evaluator.spent + MAX_STEPS_PER_TOOL;
    const chains = new Map<Summary, string[]>(
      handlers.map((each) => [this.#summarise(each), []]),
    );
    for (const { calls, code } of this.#putOff)
      calls.push({ via: [], summary: this.#summarise(code) });
    this.#putOff.length = 0;

    const effects = new Map<string, Effect>();
    for (const [summary, above] of chains) {
      const { found, weak, calls } = summary;
      const isAlone = above.length === 0 && !acts(summary);
      const own = weak.filter(
        ({ countsIn, via }) =>
          isAlone && countsIn === "handler" && via.length === 1,
      );
      for (const { kind, node, via } of [...found, ...own]) {
        const { file, line, start } = spanOf(node);
        remembered(effects, `${kind} ${start} ${file}`, () => ({
          kind,
          file,
          line,
          via: [...above, ...via],
        }));
      }
      for (const { via, summary: callee } of calls)
        remembered(chains, callee, () => [...above, ...via]);
    }
    const isCut = [...chains.keys()].some(({ state }) => state === "cut");
    // The next tool has steps of its own, and may get further.
    if (isCut) this.#kept.clear();
    return {
      effects: [...effects.values()],
      gap: isCut ? "cut-short" : undefined,
    };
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
      state: "open",
    };
    const count = this.#readings.get(node) ?? 0;
    if (
      count >= MAX_READINGS_PER_FUNCTION ||
      this.#evaluator.spent > this.#lastStep
    )
      return { ...summary, state: "cut" };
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
    this.#open.push(summary);
    for (const site of callsIn(node)) {
      const actions = this.#follow(site, inner);
      // Conditions cost more than calls, so they are decided only around a call that acts.
      const isKept =
        (acts(actions) ||
          (actions.weak.length > 0 && summary.weak.length === 0)) &&
        isReached(this.#evaluator, site.node, node, inner);
      if (!isKept) continue;
      summary.found.push(...actions.found);
      summary.weak.push(...actions.weak.slice(0, 1));
      summary.calls.push(...actions.calls);
    }
    this.#open.pop();
    summary.state = "done";
    kept.unshift(summary);
    kept.splice(KEPT_PER_FUNCTION);
    return summary;
  }

  #follow(site: CallSite, scope: Scope): Actions {
    const { node, callee, names, isPassedOver } = site;
    const evaluator = this.#evaluator;
    evaluator.refill();
    const args = (
      Node.isTaggedTemplateExpression(node)
        ? [evaluator.later(node.getTemplate(), scope)]
        : evaluator.argumentsOf(node, scope).slice(site.skipped)
    ).map((arg) => lazy(() => evaluator.briefly(arg, STEPS_PER_ARGUMENT)));
    const name = names
      .filter((each) => each !== "this" && each !== "")
      .slice(-2)
      .join(".");
    const actions = noActions();
    const targets = isPassedOver ? [] : calleesOf(evaluator, callee, scope);
    const read = new Set<number>();
    for (const target of targets) {
      if (target.kind === "opaque") {
        const evidence = evidenceOf(target, names, { node, args });
        const via = [[name, evidence?.detail].filter(Boolean).join(" ")];
        if (evidence)
          actions[evidence.countsIn ? "weak" : "found"].push({
            ...evidence,
            node,
            via,
          });
      } else if (target.kind === "function") {
        for (const each of handlersIn(evaluator, target)) {
          const summary = this.#summarise({ ...each, args });
          for (const index of summary.given.keys()) read.add(index);
          addCall(actions, summary, name, names);
        }
      }
    }
    // A function that is handed over, and not seen to be called, is taken to be.
    for (const each of callbacksOf(evaluator, site, scope, read))
      addCall(actions, this.#summarise(each), each.name, [each.name]);
    return actions;
  }
}

function noActions(): Actions {
  return { found: [], weak: [], calls: [] };
}

function acts({ found, calls }: Actions): boolean {
  return found.length + calls.length > 0;
}

function addCall(
  actions: Actions,
  summary: Summary,
  name: string,
  names: string[],
): void {
  const via = name ? [name] : [];
  if (summary.state !== "done" || acts(summary))
    actions.calls.push({ via, summary });
  const [weak] = summary.weak;
  if (!weak || READS.test(spoken(names.at(-1) ?? ""))) return;
  const kind = operationNamed(names);
  const longer = { ...weak, via: [...via, ...weak.via] };
  if (!kind) actions.weak.push(longer);
  else if (!acts(summary)) actions.found.push({ ...longer, kind });
}

/** What two values must share for a function to do the same with both. */
function identityOf(value: Value): unknown {
  if (value.kind === "literal")
    return `${typeof value.value} ${String(value.value)}`;
  return value.kind === "opaque" && value.module === undefined
    ? routeOf(value)
    : value;
}
