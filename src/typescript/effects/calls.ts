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
import { descendantsOf, unwrap } from "../syntax/nodes.js";
import type { Evaluator } from "../values/evaluator.js";
import { runsOf } from "../values/runs.js";
import { type Scope, truthOf } from "../values/value.js";
import { mayBeName } from "./dispatch.js";
import { isIncidental } from "./evidence.js";

/** A call in a function's own body. */
export interface CallSite {
  node: CallExpression | NewExpression | TaggedTemplateExpression;
  callee: Node;
  /** The names in `a.b().c`. */
  names: string[];
  /** It is a method of texts, lists or promises, so only what it is handed can matter. */
  isBuiltIn: boolean;
}

// Clients have methods of these names too.
const ALSO_CLIENTS = /^(find|search|replace|push|fill|link|call|apply)$/;
const sites = new WeakMap<Node, CallSite[]>();

/** The calls that code makes itself, less those that are for logs, caches and the like. */
export function callsIn(code: Node): CallSite[] {
  const isOwn = (call: ts.Node): boolean =>
    ts.findAncestor(
      call,
      (up) => up === code.compilerNode || ts.isFunctionLike(up),
    ) === code.compilerNode;
  return remembered(sites, code, () =>
    descendantsOf(
      code,
      [
        SyntaxKind.CallExpression,
        SyntaxKind.NewExpression,
        SyntaxKind.TaggedTemplateExpression,
      ],
      isOwn,
    ).flatMap((node) => {
      const callee = unwrap(
        Node.isTaggedTemplateExpression(node)
          ? node.getTag()
          : node.getExpression(),
      );
      const names = namesAlong(callee);
      const name = names.at(-1) ?? "";
      const isBuiltIn =
        names.length > 1 &&
        !ALSO_CLIENTS.test(name) &&
        [String, Array, Promise].some(({ prototype }) => name in prototype);
      return isIncidental(names) ? [] : { node, callee, names, isBuiltIn };
    }),
  );
}

function namesAlong(node: Node): string[] {
  const inner = unwrap(node);
  if (Node.isPropertyAccessExpression(inner))
    return [...namesAlong(inner.getExpression()), inner.getName()];
  if (Node.isCallExpression(inner) || Node.isElementAccessExpression(inner))
    return namesAlong(inner.getExpression());
  return Node.isIdentifier(inner) || Node.isThisExpression(inner)
    ? [inner.getText()]
    : [];
}

/** The scopes in which a call may run: one for each item of a loop, and none where the arguments rule it out. */
export function scopesOf(
  evaluator: Evaluator,
  call: Node,
  code: Node,
  scope: Scope,
): Scope[] {
  const around = [call, ...call.getAncestors()];
  const exits = around
    .slice(0, around.indexOf(code))
    .flatMap((node) =>
      Node.isStatement(node)
        ? (node.getParent()?.forEachChildAsArray() ?? [])
        : [],
    )
    .filter(Node.isIfStatement)
    .filter((each) => each.getEnd() <= call.getPos() && isEarlyExit(each));
  return runsOf(evaluator, call, code, scope)
    .filter(
      (run) =>
        // Where the name that is dispatched on was lost, the branch is most likely another tool's.
        !run.conditions.some(
          (each) =>
            Node.isCaseBlock(each) &&
            mayBeName(each.getParent().getExpression()),
        ) &&
        !exits.some((exit) =>
          truthOf(evaluator.condition(exit.getExpression(), run.scope)),
        ),
    )
    .map((run) => run.scope);
}
