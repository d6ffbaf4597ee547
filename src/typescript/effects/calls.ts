import {
  type CallExpression,
  type NewExpression,
  Node,
  SyntaxKind,
  type TaggedTemplateExpression,
  ts,
} from "ts-morph";
import { remembered } from "../../util/collections.js";
import { isEarlyExit } from "../syntax/guards.js";
import { descendantsOf, isFunction, unwrap, valueOf } from "../syntax/nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import { runsOf } from "../values/runs.js";
import {
  choiceOf,
  presentIn,
  type Scope,
  truthOf,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { mayBeName } from "./dispatch.js";
import { type Handler, handlersIn } from "./functions.js";
import { isIncidental, isTidyingUp } from "./names.js";

/** A call in a function's own body. */
export interface CallSite {
  node: CallExpression | NewExpression | TaggedTemplateExpression;
  callee: Node;
  /** The names in `a.b().c`. */
  names: string[];
  /** It is a method of texts, lists or promises, or it logs, caches or tidies up. Only what it is handed can matter. */
  isPassedOver: boolean;
  /** The count of arguments before the callee's own, as in `fn.call(this, …)`. */
  skipped: number;
}

// Clients have methods of these names too, whose results are waited for.
const ALSO_CLIENTS = /^(find|search|push|fill|link)$/;
const ITERATES = /^(map|flatMap|forEach)$/;
const RUNS_ARGUMENT =
  /^(map|flatMap|forEach|then|finally|setTimeout|run\w*|with\w+|startActiveSpan)$|retry|limit|transaction/i;
const sites = new WeakMap<Node, CallSite[]>();

/** The calls that code makes itself, and not in a function inside it. */
export function callsIn(code: Node): CallSite[] {
  const isOwn = (call: ts.Node): boolean =>
    ts.findAncestor(
      call,
      (up) => up === code.compilerNode || ts.isFunctionLike(up),
    ) === code.compilerNode;
  return remembered(sites, code, () => {
    const found: CallSite[] = [];
    for (const node of descendantsOf(
      code,
      [
        SyntaxKind.CallExpression,
        SyntaxKind.NewExpression,
        SyntaxKind.TaggedTemplateExpression,
      ],
      isOwn,
    )) {
      const written = unwrap(
        Node.isTaggedTemplateExpression(node)
          ? node.getTag()
          : node.getExpression(),
      );
      const isIndirect =
        Node.isCallExpression(node) &&
        Node.isPropertyAccessExpression(written) &&
        written.getName() === "call" &&
        /^(this|null|undefined)$/.test(node.getArguments()[0]?.getText() ?? "");
      const callee = isIndirect ? written.getExpression() : written;
      const names = namesAlong(callee);
      const isPassedOver =
        isBuiltIn(node, names) ||
        isIncidental(names) ||
        isTidyingUp(names, found);
      found.push({
        node,
        callee,
        names,
        isPassedOver,
        skipped: Number(isIndirect),
      });
    }
    return found;
  });
}

export function isBuiltIn(call: Node, names: readonly string[]): boolean {
  const name = names.at(-1) ?? "";
  return (
    names.length > 1 &&
    (/^(JSON|Math|Object|Array|Promise|console)$/.test(names[0] ?? "") ||
      (!(
        ALSO_CLIENTS.test(name) && !Node.isExpressionStatement(call.getParent())
      ) &&
        [String, Array, Promise].some(({ prototype }) => name in prototype)))
  );
}

export function namesAlong(node: Node): string[] {
  const inner = unwrap(node);
  if (Node.isPropertyAccessExpression(inner))
    return [...namesAlong(inner.getExpression()), inner.getName()];
  if (Node.isCallExpression(inner) || Node.isElementAccessExpression(inner))
    return namesAlong(inner.getExpression());
  return [
    Node.isIdentifier(inner) || Node.isThisExpression(inner)
      ? inner.getText()
      : "",
  ];
}

/** The functions that a call is handed, as arguments or as options, less the arguments at `skipped`. */
export function callbacksOf(
  evaluator: Evaluator,
  { node, callee, names }: CallSite,
  scope: Scope,
  skipped: ReadonlySet<number>,
): (Handler & { name: string })[] {
  const given = Node.isTaggedTemplateExpression(node)
    ? []
    : node.getArguments();
  const method = names.at(-1) ?? "";
  const anyItem = (): Value => {
    const list = Node.isPropertyAccessExpression(callee)
      ? evaluator.condition(callee.getExpression(), scope)
      : UNKNOWN;
    return list.kind === "array" && list.items.length > 0
      ? choiceOf(list.items)
      : UNKNOWN;
  };
  const args = ITERATES.test(method)
    ? [anyItem, () => UNKNOWN, () => UNKNOWN]
    : undefined;
  return (
    given
      .filter((_, index) => !skipped.has(index))
      .map(unwrap)
      .flatMap((arg) =>
        Node.isObjectLiteralExpression(arg)
          ? arg.getProperties().map(valueOf).filter(isFunction)
          : arg,
      )
      // A name may be any value, and working each one out would be slow.
      .filter(
        (arg) =>
          isFunction(arg) ||
          (Node.isIdentifier(arg) && RUNS_ARGUMENT.test(method)),
      )
      .flatMap((arg) =>
        presentIn(evaluator.condition(arg, scope))
          .filter(({ kind }) => kind === "function")
          .flatMap((fn) => handlersIn(evaluator, fn))
          .map((each) => ({
            ...each,
            args,
            name: isFunction(arg) ? "" : arg.getText(),
          })),
      )
  );
}

/** Whether the arguments leave a way from the start of `code` to a call in it. Any loop may run. */
export function isReached(
  evaluator: Evaluator,
  call: Node,
  code: Node,
  scope: Scope,
): boolean {
  const above = [call, ...call.getAncestors()];
  const path = above.slice(0, above.indexOf(code));
  return path.every((node) => {
    const parent = node.getParentOrThrow();
    if (Node.isIterationStatement(parent)) return true;
    const [run] = runsOf(evaluator, node, parent, scope);
    // Where the name that is dispatched on was lost, the branch is most likely another tool's.
    if (run && Node.isCaseBlock(parent))
      return (
        run.conditions.length === 0 ||
        !mayBeName(parent.getParent().getExpression())
      );
    return (
      run !== undefined &&
      !(Node.isStatement(node) ? parent.forEachChildAsArray() : [])
        .filter(Node.isIfStatement)
        .filter((each) => each.getEnd() <= node.getPos() && isEarlyExit(each))
        .some((exit) =>
          truthOf(evaluator.condition(exit.getExpression(), scope)),
        )
    );
  });
}
