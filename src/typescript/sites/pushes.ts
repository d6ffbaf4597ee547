import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { append } from "../../util/collections.js";
import { listEntry } from "../edit/entry.js";
import { referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  holderOf,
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

/** The runs of `agent.tools.push(…)`, by the call that made the agent. */
export function pushesByAgent(project: Project): Map<Node, CallExpression[][]> {
  const sources = sourcesOf(project);
  const byAgent = new Map<Node, CallExpression[][]>();
  for (const file of sources.matching(/\.tools\s*\.push\(/)) {
    const runs = new Map<Node, CallExpression[]>();
    for (const call of descendantsOf(file, SyntaxKind.CallExpression)) {
      const array = pushedTo(call);
      if (
        !Node.isPropertyAccessExpression(array) ||
        array.getName() !== "tools"
      )
        continue;
      const owner = array.getExpression();
      const parameter = declarationOf(owner)?.asKind(SyntaxKind.Parameter);
      append(runs, parameter ?? sources.trace.value(owner), call);
    }
    for (const [owner, calls] of runs)
      for (const agent of agentsBehind(project, owner, calls))
        append(byAgent, agent, calls);
  }
  return byAgent;
}

/** For a parameter, what callers pass. A helper that pushes whatever it is given is no registry. */
function agentsBehind(
  project: Project,
  owner: Node,
  calls: readonly CallExpression[],
): Node[] {
  const fn = owner.getParent();
  if (!Node.isParameterDeclaration(owner) || !isFunction(fn)) return [owner];
  const isGiven = (name: Node): boolean =>
    fn
      .getParameters()
      .some((each) => each !== owner && each === declarationOf(name));
  const declaration = Node.isFunctionDeclaration(fn) ? fn : holderOf(fn);
  const isHelper = calls.every((call) =>
    descendantsOf(call, SyntaxKind.Identifier).some(isGiven),
  );
  if (isHelper || !declaration) return [];
  return referencesOf(project)
    .to(declaration)
    .flatMap(
      ({ node }) =>
        holderOf(node)?.asKind(SyntaxKind.CallExpression)?.getArguments()[
          fn.getParameters().indexOf(owner)
        ] ?? [],
    )
    .map((given) => sourcesOf(project).trace.value(given));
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
