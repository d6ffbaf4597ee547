import { Node } from "ts-morph";
import { words } from "../../model/name.js";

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

export function hasGuardWord(text: string): boolean {
  return GUARD_WORD.test(words(text).join(" "));
}

export function isGuardCondition(condition: Node): boolean {
  return hasGuardWord(condition.getText());
}

/** Whether it is `if (…) return` or `if (…) throw`. */
export function isEarlyExit(statement: Node): boolean {
  if (!Node.isIfStatement(statement) || statement.getElseStatement())
    return false;
  const then = statement.getThenStatement();
  const last = Node.isBlock(then) ? then.getStatements().at(-1) : then;
  return Node.isReturnStatement(last) || Node.isThrowStatement(last);
}

/** The test of an `if`, a `? :` or a `&&`, and then its arms. Any other node has none. */
export function partsOfBranch(node: Node | undefined): Node[] {
  return Node.isIfStatement(node) ||
    Node.isConditionalExpression(node) ||
    Node.isBinaryExpression(node)
    ? node.forEachChildAsArray()
    : [];
}
