import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  holderOf,
  isFunction,
  isList,
  isSpread,
  lastName,
  type List,
  membersOf,
  returnsOf,
  valueOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { isFallback } from "./fallbacks.js";
import { pushedTo } from "./pushes.js";

/** The literals that an expression gets its members from. */
export interface Trail {
  lists: List[];
  /** The predicates of each `.filter(…)` on the way. */
  filters: Node[];
  /** The literals on the way that start empty, each with the calls that push onto it. */
  pushes: Map<List, CallExpression[]>;
}

const CONVERTS = /^(Object\.(freeze|values|entries|fromEntries)|Array\.from)$/;
const NOTHING = /^(undefined|null)$/;
const PASSES_ON = /^(filter|map|flatMap|flat|concat|slice|sort|toSorted)$/;

/** Follows names, imports, branches, factories and spreads down to the leaf lists. */
export function trailOf(project: Project, start: Node): Trail {
  const { trace } = sourcesOf(project);
  const filters: Node[] = [];
  const pushes: Trail["pushes"] = new Map();
  const seen = new Set<Node>();
  const followed = new Set<Node>();

  function follow(node: Node): List[] {
    const assigned = assignmentsTo(
      Node.isIdentifier(node) ? declarationOf(node) : undefined,
    );
    if (assigned.length > 0) {
      const values = assigned.filter((each) => !followed.has(each));
      for (const each of values) followed.add(each);
      return either(values);
    }
    const value = trace.value(node);
    if (seen.has(value)) return [];
    seen.add(value);
    if (isList(value)) return leavesOf(value);
    if (isFunction(value)) return either(returnsOf(value));
    if (Node.isConditionalExpression(value))
      return either([value.getWhenTrue(), value.getWhenFalse()]);
    if (Node.isBinaryExpression(value)) {
      const isGuard = value.getOperatorToken().getText() === "&&";
      return either([...(isGuard ? [] : [value.getLeft()]), value.getRight()]);
    }
    if (
      Node.isNewExpression(value) &&
      lastName(value.getExpression()) === "Set"
    ) {
      return value.getArguments().flatMap(follow);
    }
    return Node.isCallExpression(value) ? throughCall(value) : [];
  }

  /** Of a choice between tools and none, only the branch with tools. */
  function either(branches: Node[]): List[] {
    const found = branches
      .filter((each) => !isFallback(each) && !NOTHING.test(each.getText()))
      .map(follow);
    const some = found.flat().filter((list) => membersOf(list).length > 0);
    if (some.length > 0) return some;
    // Beside tools that source does not show, an empty list only stands in for them.
    return found.some((lists) => lists.length === 0) ? [] : found.flat();
  }

  function throughCall(call: CallExpression): List[] {
    const callee = call.getExpression();
    if (CONVERTS.test(callee.getText()))
      return call.getArguments().slice(0, 1).flatMap(follow);
    if (
      Node.isPropertyAccessExpression(callee) &&
      PASSES_ON.test(callee.getName())
    ) {
      if (callee.getName() === "filter") filters.push(...call.getArguments());
      return follow(callee.getExpression());
    }
    return isFunction(trace.value(callee)) ? follow(callee) : [];
  }

  function leavesOf(list: List): List[] {
    const members = membersOf(list);
    if (members.length === 0) {
      // An empty literal that is filled later is a decoy for what fills it.
      const fillers = fillersOf(list);
      const calls = fillers
        .flatMap(
          (each) => each.getParentIfKind(SyntaxKind.CallExpression) ?? [],
        )
        .filter(pushedTo);
      if (calls.length > 0) pushes.set(list, [...new Set(calls)]);
      return fillers.length > 0
        ? fillers.flatMap((each) =>
            isSpread(each) || Node.isObjectLiteralExpression(list)
              ? follow(valueOf(each))
              : [],
          )
        : [list];
    }
    if (!members.every(isSpread)) return [list];
    // What is spread under a condition must not take the new tool with it.
    const always = members
      .map(valueOf)
      .filter(
        (each) =>
          !/^(Conditional|Binary)/.test(trace.value(each).getKindName()),
      );
    const leaves = always
      .flatMap(follow)
      .filter((leaf) => leaf.getKind() === list.getKind());
    return leaves.length > 0 ? leaves : [list];
  }

  return { lists: follow(start), filters, pushes };
}

/** Every value of a `let` that is assigned again. */
function assignmentsTo(declaration: Node | undefined): Node[] {
  if (!Node.isVariableDeclaration(declaration)) return [];
  const statement = declaration.getVariableStatement();
  if (statement?.getDeclarationKind() !== "let") return [];
  const later = descendantsOf(
    statement.getParent(),
    SyntaxKind.BinaryExpression,
  )
    .filter(
      (each) =>
        each.getOperatorToken().getText() === "=" &&
        Node.isIdentifier(each.getLeft()) &&
        declarationOf(each.getLeft()) === declaration,
    )
    .map((each) => each.getRight());
  return later.length > 0
    ? [declaration.getInitializer() ?? [], later].flat()
    : [];
}

/** What `list.push(…)`, `Object.assign(list, …)` and `list.x = …` add to a literal. */
function fillersOf(list: List): Node[] {
  const declaration = holderOf(list);
  if (!Node.isVariableDeclaration(declaration)) return [];
  const scope = declaration.getVariableStatement()?.getParent();
  return descendantsOf(scope, SyntaxKind.Identifier)
    .filter(
      (name) =>
        name.getText() === declaration.getName() &&
        declarationOf(name) === declaration,
    )
    .flatMap((name): Node[] => {
      const parent = name.getParent();
      const outer = parent.getParent();
      if (
        Node.isCallExpression(parent) &&
        parent.getExpression().getText() === "Object.assign"
      ) {
        return parent.getArguments()[0] === name
          ? parent.getArguments().slice(1)
          : [];
      }
      if (Node.isCallExpression(outer) && lastName(parent) === "push")
        return outer.getArguments();
      const isAssigned =
        Node.isBinaryExpression(outer) &&
        outer.getLeft() === parent &&
        outer.getOperatorToken().getText() === "=";
      return isAssigned ? [outer] : [];
    });
}
