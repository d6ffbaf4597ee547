import { type CallExpression, Node } from "ts-morph";
import { SERVERS } from "../../frameworks/index.js";
import { CASES } from "../../model/name.js";
import type { Project } from "../../project/project.js";
import { nameGateOf } from "../mentions/name-gate.js";
import { holderOf, keyOf, lastName, unwrap } from "../syntax/nodes.js";

const REGISTERS = /^(register|add)(\w*Tool)?$|^(push|set)$/;

/**
 * The list member, statement or `case` that does nothing but register the tool
 * that `use` names. Any other code around a tool is the user's own.
 */
export function entryAround(
  project: Project,
  use: Node,
  name = "",
): Node | undefined {
  const value = wrapped(use);
  const holder = holderOf(value);
  if (Node.isArrayLiteralExpression(holder))
    return holder.getElements().find((each) => unwrap(each) === value);
  if (Node.isShorthandPropertyAssignment(holder)) return holder;
  const callee = Node.isCallExpression(value)
    ? (lastName(value.getExpression()) ?? "")
    : "";
  if (Node.isPropertyAssignment(holder)) {
    const key = keyOf(holder);
    const isOwnKey =
      key === undefined ||
      [name, lastName(use)?.replace(/Tool$/, "") ?? ""]
        .map(CASES.snake)
        .includes(CASES.snake(key));
    return isOwnKey || /^to[A-Z]/.test(callee) ? holder : undefined;
  }
  if (Node.isCallExpression(value) && REGISTERS.test(callee)) {
    const own = Node.isExpressionStatement(holder) ? widest(holder) : undefined;
    return gateAround(project, value) ?? own;
  }
  const branch = Node.isReturnStatement(holder) ? widest(holder) : undefined;
  const isDispatch =
    Node.isCaseClause(branch) ||
    (Node.isIfStatement(branch) &&
      SERVERS.some(({ lowLevel }) => lowLevel.caller === callee));
  return isDispatch ? branch : undefined;
}

/** The gate by name around a registration, if all that it holds is about that name. */
function gateAround(project: Project, call: CallExpression): Node | undefined {
  const gate = nameGateOf(project, call);
  if (!gate) return undefined;
  const block = holderOf(call)?.getParent();
  const isOwn =
    !Node.isBlock(block) ||
    !gate.statement.containsRange(block.getPos(), block.getEnd()) ||
    block
      .getStatements()
      .every(
        (each) =>
          each === holderOf(call) ||
          each.getText().includes(gate.name.getText()),
      );
  return isOwn ? gate.statement : undefined;
}

/** The tool with `.with(…)` and every call that takes it as its subject. */
function wrapped(node: Node): Node {
  const holder = holderOf(node);
  if (Node.isPropertyAccessExpression(holder) && holder.getName() === "with") {
    const call = holderOf(holder);
    return Node.isCallExpression(call) ? wrapped(call) : node;
  }
  if (!Node.isCallExpression(holder)) return node;
  // `pair(aTool, bTool)` serves another tool too.
  const others = holder.getArguments().filter((each) => unwrap(each) !== node);
  const isShared =
    (others.length > 0 && lastName(holder.getExpression()) === "push") ||
    others.some((each) => /.Tool$/.test(lastName(each) ?? ""));
  return isShared || others.length === holder.getArguments().length
    ? node
    : wrapped(holder);
}

/** A statement with the `if` or `case` that holds nothing else. */
function widest(statement: Node): Node | undefined {
  const parent = statement.getParentOrThrow();
  const body =
    Node.isBlock(parent) && parent.getStatements().length === 1
      ? parent
      : statement;
  const outer = body.getParentOrThrow();
  if (Node.isIfStatement(outer) && !outer.getElseStatement())
    return widest(outer) ?? (body === statement ? undefined : statement);
  if (Node.isCaseClause(outer) && outer.getStatements().length === 1) {
    // An empty case above falls through to this one, and needs it.
    const above = outer.getPreviousSibling();
    const isShared =
      Node.isCaseClause(above) && above.getStatements().length === 0;
    return isShared ? undefined : outer;
  }
  return Node.isBlock(parent) || Node.isSourceFile(parent)
    ? statement
    : undefined;
}
