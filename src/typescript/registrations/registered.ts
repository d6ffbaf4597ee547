import { Node, SyntaxKind } from "ts-morph";
import { SERVERS } from "../../frameworks/index.js";
import { type GuardedTool, isInSpan, type Span } from "../../model/contract.js";
import { isUnused } from "../definitions/unused.js";
import { entryAround } from "../edit/remove-entry.js";
import type { Reference } from "../modules/references.js";
import { holderOf, lastName } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { spanOf } from "../syntax/span.js";
import { namedFunctionAround } from "../values/callers.js";
import { evaluatorOf } from "../values/evaluator.js";
import { runsOf } from "../values/runs.js";
import { isDeadEnd } from "./dead-ends.js";
import type { ToolUses } from "./uses.js";

/** Whether any code hands a tool on, here or anywhere else. */
export function isHandedOn(uses: ToolUses, tool: GuardedTool): boolean {
  return uses
    .of(tool)
    .some((use) => handsOn(uses, use) && !isDeadEnd(uses.project, use.node));
}

/** For a tool that is not handed on: where code takes it all the same, to no end. */
export function parkedUseOf(
  uses: ToolUses,
  tool: GuardedTool,
): Span | undefined {
  const use = uses.of(tool).find((each) => handsOn(uses, each));
  return use && spanOf(use.node);
}

function handsOn(uses: ToolUses, { node, isWholesale }: Reference): boolean {
  const holder = holderOf(node);
  if (isWholesale) return true;
  if (node.getFirstAncestorByKind(SyntaxKind.TypeQuery)) return false;
  if (!Node.isPropertyAccessExpression(holder)) return true;
  if (holder.getName() !== "run") return holder.getName() === "with";
  // A wrapper written by hand runs the tool; so does a script, or another tool.
  const at = spanOf(node);
  return (
    uses.project.files.roleOf(at.file) !== "aside" &&
    !uses
      .definedIn(at.file)
      .some(({ source }) => isInSpan(at, source.definition))
  );
}

/** True for an entry that nothing makes conditional, and `null` for any other use. */
export function registrationOfGuarded(
  uses: ToolUses,
  tool: GuardedTool,
): boolean | null {
  if (tool.source.identifier === undefined) return null;
  if (!isHandedOn(uses, tool) || missingHandler(uses, tool)) return false;
  const { project } = uses;
  const isCertain = ({ node, isWholesale }: Reference): boolean =>
    !isWholesale &&
    project.files.roleOf(pathOf(node)) === "source" &&
    entryAround(project, node, tool.name) !== undefined &&
    !isUnused(project, node) &&
    runsOf(
      evaluatorOf(project),
      node,
      namedFunctionAround(node),
      evaluatorOf(project).root,
    ).some(({ conditions }) => conditions.length === 0);
  return uses.of(tool).some(isCertain) || null;
}

/** A low-level server lists a tool in one handler and calls it in another. This is set if it has only one. */
export function missingHandler(
  uses: ToolUses,
  tool: GuardedTool,
): { has: string; lacks: string } | undefined {
  const callees = new Set(
    uses.of(tool).map(({ node }) => {
      const call = holderOf(node)?.asKind(SyntaxKind.CallExpression);
      return call && lastName(call.getExpression());
    }),
  );
  return SERVERS.flatMap(({ lowLevel: { lister, caller } }) => [
    { has: lister, lacks: caller },
    { has: caller, lacks: lister },
  ]).find(({ has }) => callees.size === 1 && callees.has(has));
}

/** The files that hold an entry of any tool. */
export function registryFiles(uses: ToolUses): Set<string> {
  return new Set(
    uses.tools.flatMap((tool) =>
      uses
        .of(tool)
        .filter(({ node }) => entryAround(uses.project, node, tool.name))
        .map(({ node }) => pathOf(node)),
    ),
  );
}
