import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import { safetyClassOf } from "../../model/safety.js";
import { refused } from "../../util/errors.js";
import { literal } from "../../util/literal.js";
import { declaredBy } from "../footprint/pieces.js";
import { parameterNames } from "../footprint/slots.js";
import { printWork } from "../function-call/call-body.js";
import { declarationBehind, heldBy } from "../modules/bindings.js";
import {
  isEarlyExit,
  isGuardCondition,
  isGuardName,
} from "../syntax/guards.js";
import {
  descendantsOf,
  isFunction,
  isInvocation,
  isLabel,
  isWithin,
  lastName,
  rootOf,
  unwrap,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import { learnHandler } from "./handler-shape.js";
import { checksOf, commonTo, conditionOf } from "./guards.js";
import { isCheckName, workOf } from "./own-work.js";
import type { Cloning } from "./request.js";

const ABOUT_RESULT = /error|\bok\b|success|status|result|response/i;
const LOGGING = /^(log|debug|trace|track|checkpoint)/i;

export const NOT_IMPLEMENTED = "is not implemented yet.";

export function notImplemented({
  spec,
  report,
}: Pick<Cloning, "spec" | "report">): string {
  report.hasStub = true;
  return `throw new Error(${literal(`${spec.name} ${NOT_IMPLEMENTED}`)});`;
}

/** The sibling's parameters that the new tool lacks. */
export function lostParameters({ sibling, spec }: Cloning): string[] {
  return parameterNames(sibling).filter(
    (key) => !Object.hasOwn(spec.inputSchema.properties ?? {}, key),
  );
}

/** A handler's statements with its guards kept and its work left out. `code` is a block's statements, or one expression. */
export function stubBody(cloning: Cloning, code: readonly Node[]): string {
  const { spec, printer, report } = cloning;
  const statements = code
    .flatMap(flattened)
    .filter((each) => !Node.isBreakStatement(each));
  const [only] = statements;
  if (only && statements.length === 1 && delegates(cloning, only)) {
    const text = printer.print(only);
    const ending = code.flatMap(flattened).some(Node.isBreakStatement)
      ? "\nbreak;"
      : "";
    return Node.isStatement(only) ? text + ending : `return ${text};`;
  }

  const wanted = safetyClassOf(cloning.spec);
  const sameClass = cloning.peers.filter(
    ({ tool }) => safetyClassOf(tool) === wanted,
  );
  const peers = sameClass.length > 1 ? sameClass : cloning.peers;
  const common = commonTo(peers, checksOf);
  const doesWork = workOf(cloning.sibling, peers);
  const lost = lostParameters(cloning);
  const kept = new Set<Node>();
  /** A statement and the others that its parts read; nothing if any reads a parameter that is gone. */
  const withNeeds = (statement: Node, parts: Node[]): Node[] | undefined => {
    const needs = new Set([statement]);
    for (const each of needs) {
      const names = (each === statement ? parts : [each])
        .flatMap((part) => [
          part,
          ...descendantsOf(part, SyntaxKind.Identifier),
        ])
        .filter(Node.isIdentifier);
      if (names.some((name) => lost.includes(name.getText()))) return undefined;
      const read = names
        .filter((name) => !isLabel(name.compilerNode))
        .flatMap((name) => declarationOf(name) ?? []);
      for (const other of statements)
        if (read.some((declaration) => isWithin(declaration, other)))
          needs.add(other);
    }
    return [...needs];
  };

  const learnt = spec.call && learnHandler(cloning, spec.call, code);
  for (const node of learnt?.reads ?? []) {
    const at = statements.find((each) => isWithin(node, each));
    for (const each of (at && withNeeds(at, [node])) ?? [])
      if (each !== at) kept.add(each);
  }

  let isLeading = true;
  let ending: string | undefined;
  for (const statement of statements) {
    const call = callIn(statement);
    const label = isEarlyExit(statement)
      ? conditionOf(statement)
      : call && lastName(call.getExpression());
    const callback = call?.getArguments().map(unwrap).findLast(isFunction);
    const isNamed = Node.isIfStatement(statement)
      ? isGuardCondition(statement.getExpression()) ||
        descendantsOf(
          statement.getExpression(),
          SyntaxKind.CallExpression,
        ).some((each) => isGuardName(lastName(each.getExpression())))
      : isGuardName(label);
    const isCommon = label !== undefined && common.has(label);
    const isWrapper =
      callback &&
      !/^(then|catch|map|forEach|filter|find|some|every|reduce)$/.test(
        label ?? "",
      );
    // A method of some object is more likely part of the work.
    const isPlainCall =
      Node.isExpressionStatement(statement) &&
      /^(this\.)?[\w$]+$/.test(call?.getExpression().getText() ?? "") &&
      !LOGGING.test(label ?? "");
    const isCheck = Node.isIfStatement(statement) || isWrapper || isPlainCall;
    const isGuard =
      label !== undefined && (isNamed || (isCommon && isLeading && isCheck));
    const parts =
      isWrapper && call
        ? [
            call.getExpression(),
            ...call.getArguments().filter((each) => unwrap(each) !== callback),
          ]
        : [statement];
    const needs = withNeeds(statement, parts);
    const isLost = needs === undefined;
    isLeading &&= !isLost || isEarlyExit(statement);
    if (isGuard && isNamed && isCommon && isLost)
      throw lostGuard(cloning, statement, lost);
    if (isGuard && isNamed && isLost)
      report.notes.push(
        `The check at ${lineOf(statement)} reads a parameter that this tool lacks, so it was not copied.`,
      );
    // The last call is the work itself, whatever its name.
    const isWork =
      statement === statements.at(-1) &&
      !isWrapper &&
      !Node.isIfStatement(statement);
    if (
      isLost ||
      isWork ||
      !(isGuard || (!learnt && parsesInput(cloning, statement)))
    )
      continue;

    // A check of the work's result would bring the work with it.
    const work = needs.find((each) =>
      each === statement
        ? isPlainCall && !isWrapper && !isNamed && doesWork(each, false)
        : isGuard && doesWork(each, isNamed),
    );
    if (work) {
      isLeading = false;
      if (isNamed || !ABOUT_RESULT.test(label ?? ""))
        report.notes.push(
          `${work === statement ? "The call" : "The check"} at ${lineOf(statement)} was not copied, since it ${work === statement ? "may be" : "depends on"} ${cloning.sibling.name}'s own work.`,
        );
      continue;
    }

    for (const each of needs) kept.add(each);
    if (isGuard)
      report.guards.add(
        Node.isIfStatement(statement) ? `if (${label})` : `${label}()`,
      );
    if (isWrapper && call) {
      kept.delete(statement);
      ending = `return ${printer.print(call)};`;
      break;
    }
  }

  const lines = statements.filter((each) => kept.has(each));
  const codes = lines.map((statement) => printer.print(statement));
  if (spec.call && learnt && ending === undefined) {
    const shape = learnt.shapeAfter(codes.join("\n"));
    const work = printWork(spec, spec.call, shape);
    report.work?.types.push(...work.types);
    report.hasStub = true;
    report.work?.skippedChecks.push(
      ...statements.filter((each) => !kept.has(each)).flatMap(checksIn),
    );
    ending = work.code;
  }
  const last = ending ?? notImplemented(cloning);
  // A guard's result that nothing reads would be an unused variable.
  const bare = lines.map((statement, index) => {
    const rest = [...codes.slice(index + 1), ending ?? ""].join("\n");
    const [declaration] = declaredBy(statement);
    const value = declaration && heldBy(declaration);
    const isRead =
      declaration &&
      descendantsOf(declaration, SyntaxKind.Identifier).some(
        (name) =>
          declarationOf(name) === name.getParent() &&
          rest.includes(name.getText()),
      );
    return value && !isRead ? `${printer.print(value)};` : (codes[index] ?? "");
  });
  return [...bare, last].join("\n");
}

/** The calls in a statement that are named as checks are, each with its place. */
function checksIn(statement: Node): string[] {
  return descendantsOf(statement, SyntaxKind.CallExpression).flatMap((call) => {
    const name = lastName(call.getExpression()) ?? "";
    return isCheckName(name) ? `${name} (${lineOf(call)})` : [];
  });
}

/** The statements of a block or a `try`, as if they stood in its place. */
function flattened(statement: Node): Node[] {
  if (Node.isTryStatement(statement)) return flattened(statement.getTryBlock());
  return Node.isBlock(statement)
    ? statement.getStatements().flatMap(flattened)
    : [statement];
}

/** The call that a statement makes, returns or keeps the result of. */
function callIn(statement: Node): CallExpression | undefined {
  const [declaration] = Node.isVariableStatement(statement)
    ? statement.getDeclarations()
    : [];
  const value =
    Node.isExpressionStatement(statement) || Node.isReturnStatement(statement)
      ? statement.getExpression()
      : (declaration?.getInitializer() ?? statement);
  return value && unwrap(value).asKind(SyntaxKind.CallExpression);
}

/** Whether it only hands the call on to a function of the tool's own, which is then stubbed in its turn. */
function delegates(cloning: Cloning, statement: Node): boolean {
  const { sibling } = cloning;
  const lost = lostParameters(cloning);
  const names = descendantsOf(statement, [
    SyntaxKind.Identifier,
    SyntaxKind.PropertyAccessExpression,
  ]);
  const callsOwn = [
    statement,
    ...descendantsOf(statement, SyntaxKind.CallExpression),
  ]
    .filter(isInvocation)
    .some((call) =>
      [call.getExpression(), rootOf(call)].some((name) => {
        const declaration = declarationBehind(sibling.project, name);
        const piece = declaration && sibling.pieceAround(declaration);
        return (
          piece &&
          !isWithin(statement, piece.node) &&
          (piece.role !== "dependency" ||
            isFunction(unwrap(heldBy(declaration) ?? declaration)))
        );
      }),
    );
  return (
    callsOwn &&
    !Node.isIfStatement(statement) &&
    // A type that spells out the input is written anew.
    !names.some(
      (name) =>
        lost.includes(name.getText()) &&
        !Node.isPropertySignature(name.getParent()),
    )
  );
}

/** A low-level server checks no arguments, so its handlers parse them. */
function parsesInput({ sibling }: Cloning, statement: Node): boolean {
  const callee = callIn(statement)?.getExpression();
  if (
    !Node.isPropertyAccessExpression(callee) ||
    !/^parse(Async)?$/.test(callee.getName())
  )
    return false;
  const declaration = declarationBehind(
    sibling.project,
    callee.getExpression(),
  );
  return (
    declaration !== undefined &&
    sibling.pieceAround(declaration) !== undefined &&
    !/output|result|response/i.test(callee.getText())
  );
}

function lostGuard(
  { sibling }: Cloning,
  statement: Node,
  lost: string[],
): Error {
  const read = lost.filter((name) => statement.getText().includes(name));
  const needed = read.length > 0 ? read : lost;
  return refused(
    "guard_needs_input",
    `Most of its siblings have the check at ${lineOf(statement)}, which reads ${needed.join(" and ")} from ${sibling.name}'s input.`,
    `Give the new tool the same: ${needed.map((name) => `--param ${name}:string`).join(" ")}`,
  );
}
