import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import { FRAMEWORKS } from "../../frameworks/index.js";
import type { Project } from "../../project/project.js";
import { escapeRegExp } from "../../util/text.js";
import { sourcesOf } from "../modules/sources.js";
import type { Site } from "../sites/site.js";
import {
  computedKeyOf,
  declaredName,
  descendantsOf,
  holderOf,
  isSpread,
  keyOf,
  stringOf,
} from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { activeLists } from "./active-tools.js";
import { gateDependenciesOf } from "./gate-dependencies.js";
import type { FoundMention, Mention } from "./mention.js";
import type { NameTable } from "./name-table.js";

export const ALLOWS = /allow|white_?list|enabled|permit|active/i;
export const DENIES = /disallow|den(y|ied)|block|disabled|exclude|inactive/i;
export const ACTIVE_KEYS = Object.values(FRAMEWORKS).flatMap(({ finder }) =>
  typeof finder === "object" ? (finder.activeTools?.keys ?? []) : [],
);
const MCP_PREFIX = /^mcp__.+?__/;

const MAY_MENTION = [
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.UnionType,
  SyntaxKind.TypeLiteral,
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.StringLiteral,
];

export function findMentions(
  project: Project,
  site: Site,
  names: ReadonlySet<string>,
  table: NameTable | undefined,
): Mention[] {
  const active = activeLists(project, site);
  const placed = (mention: FoundMention): Mention => ({
    ...mention,
    at: spanOf(mention.node),
    label: keyPathOf(mention.node),
  });
  if (names.size === 0) return active.map(placed);
  const { trace } = sourcesOf(project);
  const needles = [
    ...names,
    ...(table ? [declaredName(table.node) ?? keyOf(table.node) ?? ""] : []),
  ].filter(Boolean);
  const pattern = new RegExp(
    needles.map((each) => escapeRegExp(each)).join("|"),
  );
  const gateDependencies = gateDependenciesOf(project, site);
  const isSibling = (node: Node | undefined): boolean =>
    names.has(trace.string(node)?.replace(MCP_PREFIX, "") ?? "");
  const isKeyed = (members: Node[]): boolean => {
    const keyed = members.filter(
      (member) =>
        names.has(keyOf(member) ?? "") || isSibling(computedKeyOf(member)),
    );
    return (
      keyed.length * 2 >= members.length &&
      keyed.length >= Math.min(2, names.size)
    );
  };
  const isOwn = (node: Node): boolean =>
    node === site.node ||
    node === table?.node ||
    active.some((each) => each.node === node) ||
    (site.nameNodes ?? []).includes(node) ||
    site.siblings.some(
      (each) => each === node || node.getAncestors().includes(each),
    );

  function classify(node: Node): FoundMention | undefined {
    if (Node.isArrayLiteralExpression(node)) {
      const elements = node.getElements().filter((each) => !isSpread(each));
      const sibling = elements.find(isSibling);
      if (!sibling || elements.some((each) => trace.string(each) === undefined))
        return undefined;
      const label = keyPathOf(node);
      const prefix = MCP_PREFIX.exec(trace.string(sibling) ?? "")?.[0] ?? "";
      // One common word, such as "search", makes no list of tools.
      const isOfTools =
        prefix !== "" ||
        /tool/i.test(label) ||
        elements.filter(isSibling).length * 2 >= elements.length;
      if (!isOfTools && !gateDependencies.has(node)) return undefined;
      return !DENIES.test(label) &&
        (ALLOWS.test(label) || gateDependencies.has(node))
        ? { kind: "allowlist", node, prefix, hides: prefix === "" }
        : { kind: "other", node, what: "lists tools by name" };
    }
    if (Node.isObjectLiteralExpression(node) && isKeyed(node.getProperties())) {
      return gateDependencies.has(node)
        ? { kind: "table", node }
        : { kind: "other", node, what: "has an entry per tool" };
    }
    if (
      Node.isUnionTypeNode(node) &&
      node.getTypeNodes().some((each) => isSibling(each.getFirstChild()))
    ) {
      return gateDependencies.has(node)
        ? { kind: "union", node }
        : { kind: "other", node, what: "is a union of tool names" };
    }
    if (
      (Node.isTypeLiteral(node) || Node.isInterfaceDeclaration(node)) &&
      isKeyed(node.getMembers())
    ) {
      return gateDependencies.has(node)
        ? { kind: "closed", node }
        : { kind: "other", node, what: "is a type keyed by tool name" };
    }
    const holder = Node.isStringLiteral(node) ? holderOf(node) : undefined;
    const isCompared =
      Node.isCaseClause(holder) ||
      (Node.isBinaryExpression(holder) &&
        /^[=!]==?$/.test(holder.getOperatorToken().getText()));
    return isCompared &&
      names.has(stringOf(node)?.replace(/^tool-|^mcp__.+?__/, "") ?? "")
      ? { kind: "other", node, what: "branches on a tool's name" }
      : undefined;
  }

  const inFile = (file: SourceFile): FoundMention[] =>
    descendantsOf(file, MAY_MENTION).flatMap((node) => {
      const mention = classify(node);
      return mention && !isOwn(node) ? mention : [];
    });
  // Another agent's list of active tools governs that agent alone.
  const others = sourcesOf(project)
    .matching(pattern)
    .flatMap(inFile)
    .filter(
      ({ node }) =>
        !ACTIVE_KEYS.some((key) => keyPathOf(node).endsWith(key)) ||
        gateDependencies.has(node) ||
        !site.consumers?.length,
    );
  return [...active, ...others].map(placed);
}

/** The tool names that a list, table or union holds, as keys or as values. */
export function namesAt(
  project: Project,
  { node: holder }: Pick<Mention, "node">,
): Set<string | undefined> {
  const sources = sourcesOf(project);
  const names = holder
    .forEachChildAsArray()
    .flatMap((member) => [
      keyOf(member),
      sources.trace.string(
        computedKeyOf(member) ??
          member.asKind(SyntaxKind.LiteralType)?.getLiteral() ??
          member,
      ),
    ]);
  return new Set(names.map((name) => name?.replace(MCP_PREFIX, "")));
}

/** The keys and names that a node sits under, as in `ALLOWED.staff`. */
export function keyPathOf(node: Node): string {
  const holders = [];
  for (const outer of node.getAncestors()) {
    if (Node.isStatement(outer) && !Node.isVariableStatement(outer)) break;
    holders.push(keyOf(outer));
    if (Node.isVariableDeclaration(outer)) break;
  }
  return holders.filter(Boolean).reverse().join(".");
}
