import { type IfStatement, Node, SyntaxKind } from "ts-morph";
import { once, remembered } from "../../util/collections.js";
import { hasGuardWord, isEarlyExit, isGuardName } from "../syntax/guards.js";
import { descendantsOf, isFunction, isWithin } from "../syntax/nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import type { Scope } from "../values/value.js";
import { calleesOf } from "./callees.js";
import { isBuiltIn, namesAlong } from "./calls.js";
import { type Handler, handlersIn } from "./functions.js";
import { calledFromOutside, calledWith, PREDICATE } from "./meaning.js";
import { spoken } from "./names.js";

/** A test that can refuse a call: a condition, or the call of a guard whose code is not shown. */
export interface Check {
  /** The guard function that makes it, or else its own text. */
  name: string;
  node: Node;
  scope(): Scope;
  isDirect: boolean;
}

/** What a function has that may lead to a check. */
interface Body {
  exits: IfStatement[];
  calls: { node: Node; args: Node[]; name: string; targets: Handler[] }[];
}

const MAX_DEPTH = 4;
const MAX_CALLS_PER_TOOL = 1000;
const CHECKS =
  /^(assert|ensure|require|verify|guard|enforce|auth|authori[sz]e|authenticate|confirm|check|validate|audit)\b/;
const REFUSES =
  /\b(denied|forbidden|unauthori[sz]ed|not (allowed|permitted)|permissions?|read only|readonly|confirm\w*|approv(al|ed)|(can|allow|enable) (write|delete)s?|writable)\b/;
// A missing key or a failed request stops a call too, but keeps nobody out.
const MISHAP =
  /\b(status|ok|err|error|res|response|message|token|key|credentials?|authors?|cached?)\b/;

/** Whether text speaks of who may do what. */
export function speaksOfAccess(text: string): boolean {
  const said = spoken(text);
  return (hasGuardWord(said) || REFUSES.test(said)) && !MISHAP.test(said);
}

function isGuardCall(name: string): boolean {
  const said = spoken(name);
  // Most that `ensure` something make it so.
  return (
    CHECKS.test(said) &&
    (speaksOfAccess(name) ||
      (isGuardName(name) && !said.startsWith("ensure") && !MISHAP.test(said)))
  );
}

/** The early exits of a function, other than those that handle an error. */
export function exitsIn(code: Node): IfStatement[] {
  return descendantsOf(code, SyntaxKind.IfStatement).filter(
    (each) => isEarlyExit(each) && !isInCatch(each, code),
  );
}

function isInCatch(node: Node, code: Node): boolean {
  const clause = node.getFirstAncestorByKind(SyntaxKind.CatchClause);
  return clause !== undefined && isWithin(clause, code);
}

const refusals = new WeakMap<Node, boolean>();

/** By its condition, or by the words that it refuses with. */
function isRefusal(exit: IfStatement): boolean {
  return remembered(refusals, exit, () => {
    // A session is passed around for much else, so only its absence counts.
    const test = exit
      .getExpression()
      .getText()
      .replace(/(?<!![\w.]*)\bsession\b/g, "");
    return (
      speaksOfAccess(test) ||
      (!MISHAP.test(spoken(test)) &&
        REFUSES.test(spoken(exit.getThenStatement().getText().slice(0, 300))))
    );
  });
}

function failsCall(exit: IfStatement): boolean {
  return (
    /\bthrow\b|\b(is)?error/i.test(exit.getThenStatement().getText()) &&
    // Whether a result is `ok` may be a check's answer.
    !MISHAP.test(spoken(exit.getExpression().getText().replaceAll(".ok", "")))
  );
}

/** Finds the checks in handlers and in the functions that they call, so that moving one between them changes nothing. */
export class Checks {
  readonly #evaluator: Evaluator;
  readonly #bodies = new WeakMap<Scope | Node, Map<Node, Body>>();

  constructor(evaluator: Evaluator) {
    this.#evaluator = evaluator;
  }

  /** `others` are the conditions that fail a call in words which say nothing of access. */
  of(handlers: readonly Handler[]): { checks: Check[]; others: Node[] } {
    const evaluator = this.#evaluator;
    const checks: Check[] = [];
    const others: Node[] = [];
    const seen = new Set<Node>();
    let budget = MAX_CALLS_PER_TOOL;
    const visit = (
      code: Handler,
      scope: () => Scope,
      path: readonly Node[],
      guard?: { name: string; isDirect: boolean },
    ): void => {
      const isDirect = path.length === 0;
      const { exits, calls } = this.#bodyOf(code);
      for (const exit of exits) {
        const node = exit.getExpression();
        if (guard !== undefined || isRefusal(exit))
          checks.push({
            name: node.getText(),
            isDirect,
            ...guard,
            node,
            scope,
          });
        else if (failsCall(exit)) others.push(node);
      }
      for (const { node, args, name, targets } of calls) {
        // One helper may check several things, by its arguments.
        if ((!guard && seen.has(node)) || budget-- < 0) continue;
        if (targets.some((each) => path.includes(each.node))) continue;
        seen.add(node);
        const before = checks.length;
        const isGuard = isGuardCall(name);
        const isPlain = speaksOfAccess(name);
        for (const target of path.length < MAX_DEPTH ? targets : []) {
          const { node: fn } = target;
          if (!isFunction(fn) || handlers.some((each) => each.node === fn))
            continue;
          const refuses =
            isPlain || descendantsOf(fn, SyntaxKind.ThrowStatement).length > 0;
          visit(
            target,
            once(() =>
              calledWith(evaluator, { ...target, node: fn }, args, scope()),
            ),
            [...path, fn],
            isGuard && refuses ? (guard ?? { name, isDirect }) : undefined,
          );
        }
        const isUnshown =
          targets.length === 0 && !/^(assert|ensure)/.test(name);
        if (isGuard && checks.length === before && (isPlain || isUnshown))
          checks.push({ name, isDirect, ...guard, node, scope });
      }
    };
    for (const each of handlers)
      visit(
        each,
        once(() => this.#scopeOf(each)),
        [],
      );
    return { checks, others };
  }

  #scopeOf({ node, scope, self }: Handler): Scope {
    return isFunction(node)
      ? calledFromOutside(this.#evaluator, node, scope, self)
      : scope;
  }

  #bodyOf(code: Handler): Body {
    const evaluator = this.#evaluator;
    // The instances of one class call the same methods.
    const self = code.scope.self?.();
    const known = remembered(
      this.#bodies,
      (self?.kind === "object" && self.node) || code.scope,
      () => new Map<Node, Body>(),
    );
    return remembered(known, code.node, () => {
      const scope = this.#scopeOf(code);
      const calls = descendantsOf(code.node, SyntaxKind.CallExpression).flatMap(
        (node) => {
          const names = namesAlong(node.getExpression());
          const name = names.at(-1) ?? "";
          // A predicate counts where it is tested.
          if (
            isBuiltIn(node, names) ||
            PREDICATE.test(name) ||
            isInCatch(node, code.node)
          )
            return [];
          evaluator.refill();
          const targets = calleesOf(evaluator, node.getExpression(), scope)
            .filter(({ kind }) => kind === "function")
            .flatMap((each) => handlersIn(evaluator, each))
            .filter((each) => !isWithin(each.node, code.node));
          return targets.length > 0 || isGuardCall(name)
            ? { node, args: node.getArguments(), name, targets }
            : [];
        },
      );
      return { exits: exitsIn(code.node), calls };
    });
  }
}
