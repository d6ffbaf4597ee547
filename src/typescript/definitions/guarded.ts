import {
  type CallExpression,
  Node,
  type ObjectLiteralExpression,
  type SourceFile,
  SyntaxKind,
  ts,
} from "ts-morph";
import {
  type GuardedTool,
  isUnknown,
  type ToolOutline,
} from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { isInPackage } from "../../project/runtime-package.js";
import { namesRuntime } from "../modules/resolve.js";
import { nodeAt, sourcesOf } from "../modules/sources.js";
import { fingerprint } from "../syntax/fingerprint.js";
import {
  declaredName,
  descendantsOf,
  keyOf,
  lastName,
  rootOf,
  valueOf,
} from "../syntax/nodes.js";
import {
  parseSource,
  pathOf,
  syntaxError,
  type SyntaxProblem,
} from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { spanOf } from "../syntax/span.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import { constantOf, membersOfValue, type Value } from "../values/value.js";
import { type ContractFields, identifierAt, toContract } from "./contract.js";

/** The `defineTool({ … })` calls of a file that are of our runtime. */
function guardedCallsIn(project: Project, file: SourceFile): CallExpression[] {
  // Most calls are methods of zod, which need no closer look.
  const mayBeOurs = (call: ts.Node): boolean => {
    const { expression } = call as ts.CallExpression;
    return (
      !ts.isPropertyAccessExpression(expression) ||
      expression.name.text === "defineTool"
    );
  };
  return descendantsOf(file, SyntaxKind.CallExpression, mayBeOurs).filter(
    (call) =>
      isDefineTool(project, call.getExpression()) &&
      literalOf(project, call) !== undefined,
  );
}

/**
 * The tools on our runtime, with only their names read. Those of a file that
 * does not parse are read as far as it does.
 */
export function findGuardedTools(project: Project): {
  tools: GuardedOutline[];
  unparsed: SyntaxProblem[];
} {
  const files = sourcesOf(project).matching(/defineTool/);
  // Helpers are not followed: a project that passes `check` must not start to fail on what they hold.
  const evaluator = evaluatorOf(project, { followsCalls: false });
  const outline = (call: CallExpression): GuardedOutline => {
    evaluator.refill();
    const name = constantOf(
      evaluator.member(evaluator.evaluate(literalOf(project, call)), "name"),
    );
    return {
      form: "guarded",
      name: typeof name === "string" ? name : undefined,
      source: { definition: spanOf(call), identifier: identifierAt(call) },
      read: () => readGuarded(project, call, evaluator),
    };
  };
  return {
    tools: files.flatMap((file) => guardedCallsIn(project, file)).map(outline),
    unparsed: files.flatMap((file) => syntaxError(file) ?? []),
  };
}

interface GuardedOutline extends ToolOutline {
  read(): GuardedTool;
}

/** Repos have helpers of their own by that name, so the import decides. */
function isDefineTool(project: Project, callee: Node): boolean {
  const isMember = Node.isPropertyAccessExpression(callee);
  if (isMember ? callee.getName() !== "defineTool" : !Node.isIdentifier(callee))
    return false;
  const imported = importedBy(declarationOf(rootOf(callee)));
  if (imported?.name !== (isMember ? "*" : "defineTool")) return false;
  if (namesRuntime(project, imported.specifier)) return true;
  // Through an alias or a barrel, or after the runtime was moved.
  const { trace } = sourcesOf(project);
  const origin = trace.declaration(callee);
  return origin
    ? project.files.isRuntime(pathOf(origin))
    : isInPackage(trace.external(callee)?.specifier ?? "");
}

function literalOf(
  project: Project,
  call: CallExpression,
): ObjectLiteralExpression | undefined {
  const [argument] = call.getArguments();
  return (
    argument &&
    sourcesOf(project)
      .trace.value(argument)
      .asKind(SyntaxKind.ObjectLiteralExpression)
  );
}

function readGuarded(
  project: Project,
  call: CallExpression,
  evaluator: Evaluator,
): GuardedTool {
  evaluator.refill();
  const object = literalOf(project, call);
  const { members, isPartial } = membersOfValue(evaluator.evaluate(object));
  const fields: ContractFields = new Map(
    [...members].map(([key, { node, get }]) => [key, { node, value: get() }]),
  );
  const isHidden = (field: string): boolean =>
    isPartial || (field === "inputSchema" && !members.has(field));
  const contract = toContract(evaluator, call, fields, isHidden);
  return {
    ...contract,
    // The other commands go by the name, so a guess will not do.
    name: isUnknown(contract, "name") ? undefined : contract.name,
    form: "guarded",
    framework: project.config.framework,
    keys:
      object?.getProperties().flatMap((member) => keyOf(member) ?? []) ?? [],
    isStub: isStub(fields.get("call")?.value),
    takesContext: /\bToolCall<\s*(?!\s|unknown\b)/.test(
      object?.getText() ?? "",
    ),
    mayBeExported: mayBeExported(call),
  };
}

function isStub(call: Value | undefined): boolean {
  const body = call?.kind === "function" ? call.node.getBody() : undefined;
  return (
    Node.isBlock(body) &&
    body.getStatements().some((statement) => {
      const thrown = statement
        .asKind(SyntaxKind.ThrowStatement)
        ?.getExpression();
      return (
        Node.isCallExpression(thrown) &&
        lastName(thrown.getExpression()) === "notImplemented"
      );
    })
  );
}

function mayBeExported(call: Node): boolean {
  const names = [
    declaredName(call),
    call.getFirstAncestorByKind(SyntaxKind.FunctionDeclaration)?.getName(),
    ...call
      .getAncestors()
      .map((each) => each.asKind(SyntaxKind.VariableDeclaration)?.getName()),
  ];
  return call
    .getSourceFile()
    .getStatements()
    .filter((each) => /^(exports?|module\.exports)\b/.test(each.getText()))
    .some(
      (statement) =>
        statement.containsRange(call.getPos(), call.getEnd()) ||
        descendantsOf(statement, SyntaxKind.Identifier).some((word) =>
          names.includes(word.getText()),
        ),
    );
}

/** Whether `code`, as the file at `path`, would declare the same tool. Bodies are the user's to fill. */
export function declaresSame(
  project: Project,
  tool: ToolOutline,
  path: string,
  code: string,
): boolean {
  const [fresh] = guardedCallsIn(project, parseSource(path, code));
  const existing = nodeAt(project, tool.source.definition).asKindOrThrow(
    SyntaxKind.CallExpression,
  );
  return (
    fresh !== undefined &&
    declarationPrint(literalOf(project, fresh)) ===
      declarationPrint(literalOf(project, existing))
  );
}

function declarationPrint(fields: ObjectLiteralExpression | undefined): string {
  const prints = (fields?.getProperties() ?? []).map((member) => {
    const key = keyOf(member) ?? member.getText();
    if (/^(call|validateInput|checkPermissions)$/.test(key)) return key;
    const value = valueOf(member);
    return `${key} ${fingerprint(...withShared(initializerOf(value) ?? value))}`;
  });
  return prints.sort().join();
}

function initializerOf(node: Node): Node | undefined {
  const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
  return Node.isVariableDeclaration(declaration)
    ? declaration.getInitializer()
    : undefined;
}

/** A value, and the schemas declared beside it that it is built from. */
function withShared(value: Node): Node[] {
  const all = new Set([value]);
  for (const node of all) {
    for (const name of descendantsOf(node, SyntaxKind.Identifier)) {
      const shared =
        /Schema(_\d+)?$/.test(name.getText()) && initializerOf(name);
      if (shared) all.add(shared);
    }
  }
  return [...all];
}

/** The same tool, with what the project's helpers add to it. */
export function readInFull(project: Project, tool: GuardedTool): GuardedTool {
  if (tool.unknown.length === 0) return tool;
  const call = nodeAt(project, tool.source.definition).asKindOrThrow(
    SyntaxKind.CallExpression,
  );
  return readGuarded(project, call, evaluatorOf(project));
}
