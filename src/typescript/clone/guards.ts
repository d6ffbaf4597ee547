import { Node, SyntaxKind } from "ts-morph";
import { words } from "../../model/name.js";
import { remembered } from "../../util/collections.js";
import type { Footprint } from "../footprint/footprint.js";
import {
  descendantsOf,
  invocationsIn,
  isFunction,
  lastName,
} from "../syntax/nodes.js";

const GUARD_VERB =
  /^(assert|ensure|require|verify|guard|enforce|authori[sz]e|authenticate|confirm)$/;
const GUARD_WORD =
  /\b(auth\w*|permissions?|permitted|allowed|access|scopes?|roles?|admin|read only|readonly|writes? enabled|rate limit\w*|session|forbidden|guard\w*|audit\w*)\b/;

/** Whether a function's name says that it refuses or records calls. */
export function isGuardName(name: string | undefined): boolean {
  const all = words(name ?? "");
  const [verb = ""] = all;
  return (
    (GUARD_VERB.test(verb) && name !== "require") ||
    (!/^(get|list|create|update|delete|set|fetch|new|format)$/.test(verb) &&
      GUARD_WORD.test(all.join(" ")))
  );
}

export function isGuardCondition(condition: Node): boolean {
  return GUARD_WORD.test(words(condition.getText()).join(" "));
}

/** Whether it is `if (…) return` or `if (…) throw`. */
export function isEarlyExit(statement: Node): boolean {
  if (!Node.isIfStatement(statement) || statement.getElseStatement())
    return false;
  const then = statement.getThenStatement();
  const last = Node.isBlock(then) ? then.getStatements().at(-1) : then;
  return Node.isReturnStatement(last) || Node.isThrowStatement(last);
}

export function conditionOf(statement: Node): string {
  return statement
    .asKindOrThrow(SyntaxKind.IfStatement)
    .getExpression()
    .getText()
    .replace(/\s+/g, " ");
}

const census = new WeakMap<Footprint, Set<string>>();

/** The names of the functions that a tool's code calls, and the conditions on which it stops early. */
export function checksOf(footprint: Footprint): Set<string> {
  return remembered(census, footprint, () => {
    const nodes = footprint.pieces.map(({ node }) => node);
    return new Set([
      ...nodes
        .flatMap((node) => [node, ...invocationsIn(node)])
        .flatMap(
          (call) =>
            (Node.isCallExpression(call) && lastName(call.getExpression())) ||
            [],
        ),
      ...nodes
        .flatMap((node) => descendantsOf(node, SyntaxKind.IfStatement))
        .filter(isEarlyExit)
        .map(conditionOf),
    ]);
  });
}

/** The conditions under which a tool is registered at all, other than those on its own name. */
export function gatesOf(footprint: Footprint): Set<string> {
  const entries = footprint.pieces
    .filter(({ role }) => role === "definition" || role === "use")
    .map(({ node }) => node);
  const around = [footprint.definition, ...entries].flatMap((node) => [
    node,
    ...node.getAncestors(),
  ]);
  return new Set(
    around.flatMap((node) => {
      const parent = node.getParent();
      if (Node.isIfStatement(parent) && node !== parent.getExpression())
        return footprint.pieceAround(parent)?.node === parent
          ? []
          : [
              `${node === parent.getThenStatement() ? "" : "not "}${conditionOf(parent)}`,
            ];
      if (
        Node.isConditionalExpression(parent) &&
        node !== parent.getCondition()
      )
        return [
          `${node === parent.getWhenTrue() ? "" : "not "}${parent.getCondition().getText()}`,
        ];
      const isInFunction =
        Node.isBlock(parent) && isFunction(parent.getParent());
      return (isInFunction ? parent.getStatements() : [])
        .filter(
          (each) =>
            each.getEnd() <= node.getStart() &&
            isEarlyExit(each) &&
            isGuardCondition(each.getChildAtIndex(2)),
        )
        .map((each) => `not ${conditionOf(each)}`);
    }),
  );
}

/** What more than half of the tools have, and at least two. */
export function commonTo(
  tools: readonly Footprint[],
  of: (tool: Footprint) => Set<string>,
): Set<string> {
  const all = tools.map(of);
  return new Set(
    all
      .flatMap((each) => [...each])
      .filter((item) => {
        const count = all.filter((each) => each.has(item)).length;
        return count > 1 && count * 2 > tools.length;
      }),
  );
}

/** The guards and gates that most tools of a class have. A class of one has those of its one. */
export function guardsOfClass(tools: readonly Footprint[]): Set<string> {
  const [only] = tools;
  return only && tools.length === 1
    ? guardsOf(only)
    : commonTo(tools, guardsOf);
}

export function guardsOf(tool: Footprint): Set<string> {
  const isGuard = (check: string): boolean =>
    /^[\w$]+$/.test(check)
      ? isGuardName(check)
      : GUARD_WORD.test(words(check).join(" "));
  return new Set([...checksOf(tool), ...gatesOf(tool)].filter(isGuard));
}
