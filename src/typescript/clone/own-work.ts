import { Node, SyntaxKind } from "ts-morph";
import { words } from "../../model/name.js";
import { folded } from "../../model/renaming.js";
import { inferSafety } from "../../model/safety.js";
import type { Footprint } from "../footprint/footprint.js";
import { isGuardName } from "../syntax/guards.js";
import { descendantsOf, lastName } from "../syntax/nodes.js";
import { checksOf, commonTo } from "./guards.js";

/** Whether a function's name says that it checks something. */
export function isCheckName(name: string): boolean {
  return /^(validate|check|assert|verify|ensure|sanitize)(?![a-z])/.test(name);
}

/**
 * Tells whether a statement may do the sibling's own work, which a copy must
 * never repeat. What most tools have word for word is no one tool's work.
 */
export function workOf(
  sibling: Footprint,
  peers: readonly Footprint[],
): (statement: Node, isForNamedGuard: boolean) => boolean {
  const common = commonTo(peers, statementsOf);
  const commonCalls = commonTo(peers, checksOf);
  return (statement, isForNamedGuard) =>
    !common.has(textOf(statement, sibling)) &&
    descendantsOf(statement, SyntaxKind.CallExpression).some((call) => {
      const name = lastName(call.getExpression()) ?? "";
      if (isGuardName(name) || isCheckName(name) || /^(safe)?parse/i.test(name))
        return false;
      // A guard may look up the user, or the record whose owner it compares.
      const { isReadOnly, isDestructive } = inferSafety(name);
      if (!isForNamedGuard)
        return !(isReadOnly && words(name).length > 1 && commonCalls.has(name));
      return Node.isAwaitExpression(call.getParent())
        ? !isReadOnly || name === "fetch"
        : !isReadOnly &&
            (isDestructive !== null || /^(run|exec|update)/.test(name));
    });
}

function statementsOf(tool: Footprint): Set<string> {
  return new Set(
    tool.pieces
      .flatMap(({ node }) =>
        descendantsOf(node, [
          SyntaxKind.VariableStatement,
          SyntaxKind.ExpressionStatement,
        ]),
      )
      .map((each) => textOf(each, tool)),
  );
}

function textOf(statement: Node, { name }: Footprint): string {
  return folded(statement.getText().replace(/\s/g, "")).replaceAll(
    folded(name),
    "",
  );
}
