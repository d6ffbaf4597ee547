import { Node, SyntaxKind } from "ts-morph";
import { remembered } from "../../util/collections.js";
import type { Footprint } from "../footprint/footprint.js";
import {
  hasGuardWord,
  isEarlyExit,
  isGuardCondition,
  isGuardName,
} from "../syntax/guards.js";
import {
  descendantsOf,
  invocationsIn,
  isFunction,
  lastName,
} from "../syntax/nodes.js";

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
    /^[\w$]+$/.test(check) ? isGuardName(check) : hasGuardWord(check);
  return new Set([...checksOf(tool), ...gatesOf(tool)].filter(isGuard));
}
