import { Node, type SourceFile, SyntaxKind, type ts } from "ts-morph";
import type { Project } from "../../project/project.js";
import { once } from "../../util/collections.js";
import { descendantsOf, invocationsWhere, isWithin } from "../syntax/nodes.js";
import { readThroughCallers, type TracedRun } from "../values/callers.js";
import { evaluatorOf } from "../values/evaluator.js";
import { presentIn, type Value } from "../values/value.js";
import { CALLEES, matchOf, readMatched } from "./patterns.js";
import { hasExactName, isParticular, type Reading } from "./reading.js";
import { isUnused } from "./unused.js";

/** The tools that a file makes or registers through a framework's own calls. */
export function readFrameworkCalls(
  project: Project,
  file: SourceFile,
): Reading[] {
  const evaluator = evaluatorOf(project);
  const aliases = new Map(
    descendantsOf(
      file,
      SyntaxKind.ImportSpecifier,
      (each) => (each as ts.ImportSpecifier).propertyName !== undefined,
    ).map((each) => [each.getAliasNode()?.getText(), each.getName()]),
  );
  const mayDefine = (name: string): boolean =>
    CALLEES.has(aliases.get(name) ?? name) || /tool/i.test(name);
  return invocationsWhere(file, mayDefine).flatMap((node) => {
    const callee = node.getExpression();
    evaluator.refill();
    const match = matchOf(project, evaluator.evaluate(callee));
    if (!match || node.getArguments().length === 0) return [];
    const readings = readThroughCallers(
      project,
      node,
      (run) => {
        const read = once((): Reading => {
          evaluator.refill();
          return {
            ...readMatched(evaluator, match, {
              node,
              args: evaluator.argumentsOf(node, run.scope),
            }),
            calls: run.calls,
          };
        });
        if (!match.pattern.registers)
          return {
            read,
            isEnough: read().isKeyed
              ? isParticular(read())
              : hasExactName(read()),
          };
        const server = serverOf(evaluator.evaluate(callee, run.scope));
        const isComplete =
          !run.top ||
          (server.made !== undefined && isWithin(server.made, run.top));
        return {
          // Put off, since most runs give way to those of their callers.
          read: (): Reading => ({
            ...read(),
            server: server.made,
            registered: registrationOf(project, run, server, isComplete),
          }),
          isEnough: isComplete && hasExactName(read()),
        };
      },
      ({ isEnough }) => isEnough,
    ).map(({ read }) => read());
    if (readings.length > 0) return readings;
    // It lies in a branch that is never taken, or in a loop over nothing.
    const unreached = readMatched(evaluator, match, {
      node,
      args: evaluator.argumentsOf(node, evaluator.root),
    });
    return [
      { ...unreached, ...(match.pattern.registers && { registered: null }) },
    ];
  });
}

interface ServerOrigin {
  /** The call that makes it, where source shows one. */
  made: Node | undefined;
  isParameter: boolean;
}

function serverOf(method: Value): ServerOrigin {
  const targets = presentIn(method).filter((each) => each.kind === "opaque");
  const call = targets
    .flatMap(({ steps }) => steps)
    .find((step) => typeof step === "object");
  return {
    made: call?.node,
    isParameter: targets.some((each) => each.isParameter),
  };
}

function registrationOf(
  project: Project,
  { top, conditions }: TracedRun,
  server: ServerOrigin,
  isComplete: boolean,
): boolean | null {
  // A framework calls a server's own methods, such as `init`.
  const isOwnMethod =
    !server.isParameter && Node.isClassLikeDeclarationBase(top?.getParent());
  if (top && !isComplete && !isOwnMethod)
    return isUnused(project, top) ? false : null;
  // A condition that comes before the server decides whether there is one, not what it offers.
  const { made } = server;
  const comesFirst = (condition: Node): boolean =>
    made !== undefined &&
    condition.getStart() < made.getStart() &&
    isWithin(made, condition.getParentOrThrow());
  return conditions.every(comesFirst) || null;
}
