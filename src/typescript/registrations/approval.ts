import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Framework } from "../../frameworks/framework.js";
import { FRAMEWORKS } from "../../frameworks/index.js";
import { type Approval, APPROVALS } from "../../model/choices.js";
import { isInSpan, type Span } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { isLog } from "../syntax/dropped.js";
import {
  descendantsOf,
  isWithin,
  keyOf,
  lastName,
  returnsOf,
  valueOf,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import {
  constantOf,
  GAP,
  itemsOf,
  lastCallOf,
  optionsOf,
  textIn,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from "../values/value.js";

/** What an entry of a tool says of approval. */
export interface EntryApproval {
  at: Span;
  framework: Framework;
  /** `approve` where the entry brings its own function. Nothing where source does not show it. */
  approval: Approval | "approve" | undefined;
  /** Where that function is, if it says yes to every call. */
  alwaysYes: Span | undefined;
  hasMiddleware: boolean;
}

/** Of the calls to our adapters among these uses of a tool. */
export function approvalsAt(
  project: Project,
  uses: readonly Node[],
): EntryApproval[] {
  const evaluator = evaluatorOf(project);
  return uses.flatMap((use) => {
    const call = use
      .getFirstAncestor(
        (each) => Node.isCallExpression(each) && adapterOf(each) !== undefined,
      )
      ?.asKind(SyntaxKind.CallExpression);
    const framework = call && adapterOf(call);
    if (!call || !framework) return [];
    const last = call.getArguments().at(-1);
    evaluator.refill();
    const options =
      last && !isWithin(use, last) ? evaluator.evaluate(last) : UNDEFINED;
    const given = evaluator.member(options, "approval");
    const approval =
      options.kind === "object" && options.members.has("approve")
        ? "approve"
        : given === UNDEFINED
          ? "ask"
          : APPROVALS.find((each) => each === constantOf(given));
    const approve = evaluator.member(options, "approve");
    return {
      at: spanOf(call),
      framework,
      approval,
      alwaysYes: alwaysYesOf(evaluator, approve),
      hasMiddleware: options.kind === "object" && options.members.has("use"),
    };
  });
}

/** Each `approve` option of these files that says yes to every call, and the function that it holds. */
export function alwaysYesIn(
  project: Project,
  paths: readonly string[],
): { at: Span; alwaysYes: Span }[] {
  const evaluator = evaluatorOf(project);
  return paths
    .filter((path) => /\bapprove\b/.test(project.draft.text(path)))
    .flatMap((path) =>
      descendantsOf(
        sourcesOf(project).get(path),
        SyntaxKind.ObjectLiteralExpression,
      ),
    )
    .flatMap((object) => {
      const member = object
        .getProperties()
        .find((each) => keyOf(each) === "approve");
      if (!member) return [];
      evaluator.refill();
      const alwaysYes = alwaysYesOf(
        evaluator,
        evaluator.member(evaluator.evaluate(object), "approve"),
      );
      return alwaysYes ? { at: spanOf(member), alwaysYes } : [];
    });
}

/** The place of a function that gives `true` whatever it is asked, and has no way to refuse. */
function alwaysYesOf(evaluator: Evaluator, approve: Value): Span | undefined {
  if (approve.kind !== "function") return undefined;
  const body = approve.node.getBody();
  const steps = Node.isBlock(body) ? body.getStatements() : [];
  const [result, ...others] = returnsOf(approve.node);
  // What it does first may throw to refuse, unless it only logs.
  const mayRefuse = steps.some(
    (each) =>
      !Node.isReturnStatement(each) &&
      !isLog(each.asKind(SyntaxKind.ExpressionStatement)?.getExpression()),
  );
  const answer = evaluator.evaluate(result, approve.scope);
  const call = lastCallOf(answer);
  const isYes =
    !mayRefuse &&
    others.length === 0 &&
    constantOf(call?.name === "resolve" ? call.args[0]?.() : answer) === true;
  return isYes ? spanOf(approve.node) : undefined;
}

function adapterOf(call: CallExpression): Framework | undefined {
  const name = lastName(call.getExpression());
  return Object.values(FRAMEWORKS).find(
    ({ wrapper, server }) =>
      name !== undefined &&
      (name === (wrapper ?? "createRegistry") ||
        name === server?.lowLevel.caller),
  );
}

/** The option, if any, that lets a tool's calls past the host's prompt. */
export function preApprovalOf(
  project: Project,
  { preApproval }: Framework,
  tool: string,
  entry?: Span,
): { at: Span; rule: string } | undefined {
  if (!preApproval) return undefined;
  const { listKey, modeKey, bypass } = preApproval;
  const evaluator = evaluatorOf(project);
  const members = sourcesOf(project)
    .matching(new RegExp(`${listKey}|${bypass}`))
    .flatMap((file) => descendantsOf(file, SyntaxKind.ObjectLiteralExpression))
    .flatMap((object) => object.getProperties())
    .filter((member) => keyOf(member) === listKey || keyOf(member) === modeKey);
  for (const member of members) {
    evaluator.refill();
    const value = evaluator.evaluate(valueOf(member));
    const servers = serversBeside(project, member, entry);
    const rule = (keyOf(member) === listKey ? itemsOf(value).items : [value])
      .flatMap(optionsOf)
      .map((each) => textIn(each)?.value ?? "")
      .find(
        (text) =>
          servers?.length !== 0 &&
          (text === bypass || covers(text, tool, servers)),
      );
    if (rule !== undefined) return { at: spanOf(member), rule };
  }
  return undefined;
}

/** The keys under which the same options mount the tool's server; nothing if source does not show them. */
function serversBeside(
  project: Project,
  member: Node,
  entry: Span | undefined,
): string[] | undefined {
  const evaluator = evaluatorOf(project);
  const mounted = evaluator.member(
    evaluator.evaluate(member.getParent()),
    "mcpServers",
  );
  if (mounted.kind !== "object" || mounted.isPartial) return undefined;
  return [...mounted.members].flatMap(([key, { get }]) => {
    const server = get();
    // A plain object describes another process.
    if (server.kind === "object") return [];
    const { items, isPartial } = itemsOf(
      evaluator.member(lastCallOf(server)?.args[0]?.() ?? UNKNOWN, "tools"),
    );
    if (isPartial || !entry) return [key];
    const mayHold = (item: Value): boolean => {
      const call = lastCallOf(item);
      const at = call && spanOf(call.node);
      return !at || isInSpan(entry, at) || !/^to(ol|[A-Z]\w+)$/.test(call.name);
    };
    return items.some(mayHold) ? [key] : [];
  });
}

/** A rule names a tool, all of a server's tools, or a pattern with `*`. */
function covers(
  rule: string,
  tool: string,
  servers: string[] | undefined,
): boolean {
  const [, server = "", name = "*"] =
    /^mcp__(.+?)(?:__(.+))?$/.exec(rule) ?? [];
  const matches = (pattern: string, text: string): boolean =>
    pattern.endsWith("*")
      ? text.startsWith(pattern.slice(0, -1))
      : pattern === text;
  return (
    server !== "" &&
    matches(name, tool) &&
    (server.includes(GAP) ||
      (servers?.some((each) => matches(server, each)) ?? true))
  );
}
