import { type IfStatement, Node, SyntaxKind } from "ts-morph";
import { remembered } from "../../util/collections.js";
import { holderOf, isFunction, unwrap } from "../syntax/nodes.js";
import type { Evaluator } from "./evaluator.js";
import { areEqual } from "./operations.js";
import {
  entriesIn,
  itemsOf,
  optionsOf,
  perhaps,
  presentIn,
  type Scope,
  truthOf,
  UNKNOWN,
  type Value,
} from "./value.js";

/** One way in which a piece of code comes to run. */
export interface Run {
  scope: Scope;
  /** The branches on the way that only running would decide. */
  conditions: Node[];
}

const MAX_RUNS = 5000;
const ITERATES = /^(forEach|map|flatMap)$/;

/** How a node is reached from the start of `within`: once per iteration of each loop, and never in a dead branch. */
export function runsOf(
  evaluator: Evaluator,
  node: Node,
  within: Node | undefined,
  scope: Scope,
): Run[] {
  const above = node.getAncestors();
  const path = [
    node,
    ...above.slice(0, within ? above.indexOf(within) + 1 : undefined),
  ].reverse();
  let runs: Run[] = [{ scope, conditions: [] }];
  for (const [index, child] of path.entries()) {
    const parent = path[index - 1];
    if (parent)
      runs = runs
        .flatMap((run) => descend(evaluator, parent, child, run))
        .slice(0, MAX_RUNS);
  }
  return runs;
}

function descend(
  evaluator: Evaluator,
  parent: Node,
  child: Node,
  run: Run,
): Run[] {
  const { scope } = run;
  const when = (
    truth: boolean | undefined,
    condition = parent,
    from = run,
  ): Run[] => {
    if (truth !== undefined) return truth ? [from] : [];
    return [{ ...from, conditions: [...from.conditions, condition] }];
  };
  const is = (test: Node, wanted: boolean): boolean | undefined => {
    const truth = truthOf(evaluator.condition(test, scope));
    return truth === undefined ? truth : truth === wanted;
  };
  const iterations = (list: Value, enter: (item: Value) => Scope): Run[] => {
    const { items, isPartial } = itemsOf(list);
    const rest =
      optionsOf(list).find((each) => each.kind === "opaque") ?? UNKNOWN;
    return [...items, ...(isPartial ? [perhaps(rest)] : [])].flatMap((item) =>
      presentIn(item).flatMap((option) =>
        when(option === item || undefined, parent, {
          ...run,
          scope: enter(option),
        }),
      ),
    );
  };

  if (Node.isIfStatement(parent) && child !== parent.getExpression())
    return when(
      is(parent.getExpression(), child === parent.getThenStatement()),
    );
  if (Node.isConditionalExpression(parent) && child !== parent.getCondition())
    return when(is(parent.getCondition(), child === parent.getWhenTrue()));
  if (Node.isBinaryExpression(parent) && child === parent.getRight()) {
    const operator = parent.getOperatorToken().getText();
    if (operator === "&&" || operator === "||")
      return when(is(parent.getLeft(), operator === "&&"));
  }
  if (Node.isCaseBlock(parent))
    return when(reachesClause(evaluator, parent.getClauses(), child, scope));
  if (Node.isCatchClause(child)) return when(undefined);

  if (
    (Node.isForOfStatement(parent) || Node.isForInStatement(parent)) &&
    child === parent.getStatement()
  ) {
    const [variable = parent] =
      parent
        .getInitializer()
        .asKind(SyntaxKind.VariableDeclarationList)
        ?.getDeclarations() ?? [];
    const source = evaluator.evaluate(parent.getExpression(), scope);
    const isOverKeys = Node.isForInStatement(parent);
    return iterations(isOverKeys ? entriesIn(source) : source, (item) => ({
      node: parent,
      parent: scope,
      variables: new Map([
        [variable, () => (isOverKeys ? evaluator.member(item, "0") : item)],
      ]),
    }));
  }
  if (Node.isIterationStatement(parent) && child === parent.getStatement())
    return when(undefined);

  if (isFunction(child)) {
    const call = holderOf(child)?.asKind(SyntaxKind.CallExpression);
    const callee = call && unwrap(call.getExpression());
    if (
      Node.isPropertyAccessExpression(callee) &&
      ITERATES.test(callee.getName())
    ) {
      const list = evaluator.evaluate(callee.getExpression(), scope);
      return iterations(list, (item) => {
        const args =
          list.kind === "object"
            ? ["1", "0"].map((at) => evaluator.member(item, at))
            : [item, UNKNOWN];
        return evaluator.enter(
          child,
          scope,
          args.map((each) => () => each),
        );
      });
    }
    // A package calls what it is handed. The project's own helper may be a gate.
    if (
      !call ||
      (callee !== child && evaluator.evaluate(callee, scope).kind !== "opaque")
    )
      return when(undefined, child);
    return [
      {
        ...run,
        scope: evaluator.enter(
          child,
          scope,
          child.getParameters().map(() => () => UNKNOWN),
        ),
      },
    ];
  }

  if (!Node.isBlock(parent) && !Node.isCaseClause(parent)) return [run];
  return earlyExitsOf(parent)
    .filter((exit) => exit.getEnd() <= child.getPos())
    .reduce(
      (runs, exit) =>
        runs.flatMap((each) =>
          when(is(exit.getExpression(), false), exit, each),
        ),
      [run],
    );
}

const earlyExits = new WeakMap<Node, IfStatement[]>();

function earlyExitsOf(block: Node): IfStatement[] {
  return remembered(earlyExits, block, () =>
    block
      .forEachChildAsArray()
      .filter(Node.isIfStatement)
      .filter((each) => {
        const last = lastStatementOf(each.getThenStatement());
        return Node.isReturnStatement(last) || Node.isContinueStatement(last);
      }),
  );
}

function lastStatementOf(node: Node | undefined): Node | undefined {
  const holdsStatements =
    Node.isBlock(node) || Node.isCaseClause(node) || Node.isDefaultClause(node);
  return holdsStatements ? lastStatementOf(node.getStatements().at(-1)) : node;
}

function reachesClause(
  evaluator: Evaluator,
  clauses: readonly Node[],
  clause: Node,
  scope: Scope,
): boolean | undefined {
  const subject = evaluator.condition(
    clause.getFirstAncestorByKind(SyntaxKind.SwitchStatement)?.getExpression(),
    scope,
  );
  const [first, ...rest] = optionsOf(subject).map((each) =>
    entersClause(evaluator, clauses, clause, each, scope),
  );
  return rest.every((each) => each === first) ? first : undefined;
}

function entersClause(
  evaluator: Evaluator,
  clauses: readonly Node[],
  clause: Node,
  subject: Value,
  scope: Scope,
): boolean | undefined {
  if (truthOf(subject) === undefined) return undefined;
  const matches = clauses.map(
    (each) =>
      Node.isCaseClause(each) &&
      areEqual(subject, evaluator.evaluate(each.getExpression(), scope)),
  );
  if (matches.includes(undefined)) return undefined;
  const entry = matches.includes(true)
    ? matches.indexOf(true)
    : clauses.findIndex(Node.isDefaultClause);
  const end = clauses.indexOf(clause);
  const leaves = (each: Node): boolean =>
    /^(Break|Return|Throw|Continue)/.test(
      lastStatementOf(each)?.getKindName() ?? "",
    );
  return entry >= 0 && entry <= end && !clauses.slice(entry, end).some(leaves);
}
