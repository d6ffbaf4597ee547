import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import { listEntry } from "../edit/entry.js";
import {
  descendantsOf,
  isFunction,
  isSpread,
  rootOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import type { FoundSite } from "./site.js";
import { alwaysRuns, beforeEarlyExit, statementOf } from "./statements.js";

/** The array in `array.push(…)`, where what is pushed is not just another list. */
export function pushedTo(call: CallExpression): Node | undefined {
  const callee = call.getExpressionIfKind(SyntaxKind.PropertyAccessExpression);
  return callee?.getName() === "push" && !call.getArguments().every(isSpread)
    ? callee.getExpression()
    : undefined;
}

/** The pushes onto one array as a registry, if some of them always run. */
export function pushSite(
  calls: readonly CallExpression[],
  name: string,
  wrapper: string | undefined,
): FoundSite | undefined {
  const [first] = calls;
  const array = first && pushedTo(first);
  if (!array) return undefined;
  const root = rootOf(array);
  const declaration = declarationOf(root);
  const owner = declaration?.getFirstAncestor(
    (each) => isFunction(each) || Node.isBlock(each) || Node.isSourceFile(each),
  );
  const home = isFunction(owner) ? owner.getBody() : owner;
  const statements = calls.flatMap((call) => statementOf(call) ?? []);
  const always = beforeEarlyExit(
    statements.filter((each) => home && alwaysRuns(each, home)),
  );
  // What is pushed after the list was handed on may come too late.
  const handedOn = always[0]
    ?.getNextSiblings()
    .find((next) =>
      descendantsOf(next, SyntaxKind.Identifier).some(
        (each) =>
          each.getText() === root.getText() &&
          !calls.some((call) => rootOf(call) === each),
      ),
    );
  const run = always.filter(
    (each) => !handedOn || each.getPos() < handedOn.getPos(),
  );
  const after = run.at(-1);
  if (!after) return undefined;
  const receiver = array.getText();
  return {
    node: first,
    names: [...new Set([name, root.getText()])],
    isCandidate: true,
    siblings: calls.flatMap((call) => call.getArguments()),
    place: {
      kind: "run",
      run,
      after,
      wrapper,
      receiver,
      write: (parts) =>
        `${receiver}.push(${listEntry(parts, wrapper, false)});`,
    },
  };
}
