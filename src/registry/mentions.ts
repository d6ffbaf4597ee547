import {
  type ArrayLiteralExpression,
  Node,
  type ObjectLiteralExpression,
  type SourceFile,
  SyntaxKind,
  type UnionTypeNode,
} from "ts-morph";
import type { Project } from "../project/project.js";
import {
  declaredName,
  holderOf,
  keyOf,
  propertyOf,
  stringOf,
} from "../syntax/nodes.js";
import { isSpread, trailOf } from "./lists.js";
import type { NameTable } from "./name-table.js";
import { computedKeyOf } from "./sibling-names.js";
import type { Site } from "./site.js";

/** Another place that names a sibling tool, by what it means for a new one. */
export type Mention =
  /** The agent's own `activeTools`: a tool missing here is never offered. */
  | { kind: "active"; node: ArrayLiteralExpression }
  /** Grants permission. Unless it only pre-approves, a tool missing here is hidden. */
  | {
      kind: "allowlist";
      node: ArrayLiteralExpression;
      prefix: string;
      hides: boolean;
    }
  /** A record by tool name that a gate looks each tool up in. */
  | { kind: "table"; node: ObjectLiteralExpression }
  /** A union of names that the registry's types depend on. */
  | { kind: "union"; node: UnionTypeNode }
  /** Something that we cannot read decides which tools are active. */
  | { kind: "opaque"; node: Node }
  | { kind: "other"; node: Node; what: string };

const ALLOWS = /allow|white_?list|enabled|permit|active/i;
const DENIES = /disallow|den(y|ied)|block|disabled|exclude|inactive/i;
const MCP_PREFIX = /^mcp__.+?__/;

export function findMentions(
  project: Project,
  site: Site,
  names: ReadonlySet<string>,
  table: NameTable | undefined,
): Mention[] {
  const active = activeLists(project, site);
  if (names.size === 0) return active;
  const { trace } = project.sources;
  const needles = [
    ...names,
    ...(table ? [declaredName(table.node) ?? keyOf(table.node) ?? ""] : []),
  ].filter(Boolean);
  const pattern = new RegExp(
    needles.map((each) => each.replace(/\W/g, "\\$&")).join("|"),
  );
  const deciding = reachedFrom(project, site);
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

  function classify(node: Node): Mention | undefined {
    if (Node.isArrayLiteralExpression(node)) {
      const elements = node.getElements().filter((each) => !isSpread(each));
      const sibling = elements.find(isSibling);
      if (!sibling || elements.some((each) => trace.string(each) === undefined))
        return undefined;
      const label = labelOf(node);
      const prefix = MCP_PREFIX.exec(trace.string(sibling) ?? "")?.[0] ?? "";
      return !DENIES.test(label) && (ALLOWS.test(label) || deciding.has(node))
        ? { kind: "allowlist", node, prefix, hides: prefix === "" }
        : { kind: "other", node, what: "lists tools by name" };
    }
    if (Node.isObjectLiteralExpression(node) && isKeyed(node.getProperties())) {
      return deciding.has(node)
        ? { kind: "table", node }
        : { kind: "other", node, what: "has an entry per tool" };
    }
    if (
      Node.isUnionTypeNode(node) &&
      node.getTypeNodes().some((each) => isSibling(each.getFirstChild()))
    ) {
      return deciding.has(node)
        ? { kind: "union", node }
        : { kind: "other", node, what: "is a union of tool names" };
    }
    if (
      (Node.isTypeLiteral(node) || Node.isInterfaceDeclaration(node)) &&
      isKeyed(node.getMembers())
    ) {
      return { kind: "other", node, what: "is a type keyed by tool name" };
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

  const inFile = (file: SourceFile): Mention[] => {
    const found: Mention[] = [];
    file.forEachDescendant((node) => {
      const mention = classify(node);
      if (mention && !isOwn(node)) found.push(mention);
    });
    return found;
  };
  // Another agent's `activeTools` governs that agent alone.
  const others = project.sources
    .matching(pattern)
    .flatMap(inFile)
    .filter(
      ({ node }) =>
        !/activeTools$/i.test(labelOf(node).split(" ")[0] ?? "") ||
        deciding.has(node) ||
        !site.consumers?.length,
    );
  return [...active, ...others];
}

function activeLists(project: Project, site: Site): Mention[] {
  return (site.consumers ?? []).flatMap((options): Mention[] => {
    const value =
      propertyOf(options, "activeTools") ??
      propertyOf(options, "experimental_activeTools");
    if (
      !value ||
      /^Object\.keys\(/.test(project.sources.trace.value(value).getText())
    )
      return [];
    const lists = trailOf(project, value)
      .lists.filter(Node.isArrayLiteralExpression)
      .filter((list) => list.getElements().length > 0);
    const [only] = lists;
    if (!only) return [{ kind: "opaque", node: value }];
    // A choice between lists is a policy, such as a read-only mode.
    return lists.length === 1
      ? [{ kind: "active", node: only }]
      : lists.map((node) => ({
          kind: "allowlist",
          node,
          prefix: "",
          hides: true,
        }));
  });
}

/** The tool names that a list, table or union holds, as keys or as values. */
export function namesAt(
  { sources }: Project,
  holder: Node,
): Set<string | undefined> {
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

/** The keys and names that a node sits under, innermost first. */
export function labelOf(node: Node): string {
  const holders = [];
  for (const outer of node.getAncestors()) {
    if (Node.isStatement(outer) && !Node.isVariableStatement(outer)) break;
    holders.push(keyOf(outer));
    if (Node.isVariableDeclaration(outer)) break;
  }
  return holders.filter(Boolean).join(" ");
}

const MAX_DEPTH = 4;

/** The literals and types that the site's gates and its own type refer to. */
function reachedFrom(project: Project, site: Site): Set<Node> {
  const holder = holderOf(site.node);
  const annotations = Node.isVariableDeclaration(holder)
    ? [
        holder.getTypeNode(),
        ...site.node
          .getAncestors()
          .filter((each) => holderOf(each) === holder)
          .map((each) => each.getLastChild()),
      ]
    : [];
  const reached = new Set<Node>();
  const visit = (node: Node, depth: number): void => {
    if (reached.has(node) || depth > MAX_DEPTH) return;
    for (const each of [node, ...node.getDescendants()]) {
      reached.add(each);
      const declaration = each.isKind(SyntaxKind.Identifier)
        ? project.sources.trace.declaration(each)
        : undefined;
      if (declaration && !Node.isSourceFile(declaration))
        visit(declaration, depth + 1);
    }
  };
  // Of a gate's call only the callee decides; its callback is the registration.
  const gates = (site.gates ?? []).map((gate) =>
    Node.isCallExpression(gate) ? gate.getExpression() : gate,
  );
  for (const start of [...gates, ...annotations]) if (start) visit(start, 0);
  return reached;
}
