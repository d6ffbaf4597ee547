import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { toolArguments } from "../edit/entry.js";
import { type NameGate, nameGateOf } from "../mentions/name-gate.js";
import { placeForWriters } from "../mentions/write-gate.js";
import { sourcesOf } from "../modules/sources.js";
import {
  enclosingName,
  holderOf,
  isFunction,
  lastName,
  rootOf,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import {
  type Registration,
  type ServerScope,
  ServerTrace,
} from "./find-mcp-servers.js";
import { listSites } from "./list-site.js";
import type {
  CustomWrapper,
  EntryParts,
  FoundSite,
  StatementSite,
} from "./site.js";
import { alwaysRuns, beforeEarlyExit, statementOf } from "./statements.js";

const WRAPPER = "registerMcpTool";

/** Where an `McpServer` gets its tools. */
export function findMcpSites(
  project: Project,
  dispatchers: readonly FoundSite[],
): FoundSite[] {
  const { scopes, constructions, served, untraced, importedAs } =
    new ServerTrace(project);
  const called = new Set(
    scopes.flatMap(({ registrations }) =>
      registrations.map(({ callee }) => callee),
    ),
  );
  const roots = scopes.filter((scope) => !called.has(scope));
  // A helper that nothing calls yet is no registry.
  const real = roots.filter((scope) => !isHelper(scope));
  const candidates = new Set(
    (real.length > 0 ? real : roots).flatMap((scope) =>
      bestWithin(project, scope),
    ),
  );
  const sites = scopes.flatMap((scope) =>
    sitesOf(project, scope).map((site) => ({
      ...site,
      isCandidate: candidates.has(scope),
      importedAs: scope.host ?? importedAs,
    })),
  );
  const filled = [...sites, ...dispatchers];
  if (filled.length === 0)
    return constructions.map((each) => ({
      ...emptyServer(each, untraced[0]),
      importedAs,
    }));
  // Beside servers that have tools, an empty one is for --register-in to pick.
  const { trace } = sourcesOf(project);
  const empty = constructions.flatMap((each): FoundSite[] => {
    const isHere = (node: Node): boolean => pathOf(node) === pathOf(each);
    const site = emptyServer(each, untraced.find(isHere));
    const mayHaveTools =
      served.has(each) ||
      dispatchers.some(({ node }) => isHere(node)) ||
      scopes.some(
        ({ node, server }) => isHere(node) && site.names.includes(server),
      );
    const own = trace.external(each.getExpression())?.specifier;
    return mayHaveTools || site.place.kind === "none"
      ? []
      : [{ ...site, isCandidate: false, importedAs: own }];
  });
  return [...sites, ...empty];
}

/** A scope that only hands the server to `registerTools` stands for that function. */
function bestWithin(
  project: Project,
  scope: ServerScope,
  seen: ServerScope[] = [],
): ServerScope[] {
  if (seen.includes(scope)) return [];
  const always = scope.registrations.filter(({ call }) =>
    runsAlways(scope, statementOf(call)),
  );
  const relevant = always.length > 0 ? always : scope.registrations;
  const groups = relevant.flatMap(({ callee }) =>
    callee && isGroup(callee) ? [callee] : [],
  );
  // Behind a gate per group, the groups are the choices, even those of one tool.
  const delegates =
    always.length === 0
      ? groups.length > 0 && nameGates(project, scope).length === 0
      : always.length === 1 && groups.length === 1;
  return delegates
    ? groups.flatMap((group) => bestWithin(project, group, [...seen, scope]))
    : [scope];
}

function isHelper({ node, registrations }: ServerScope): boolean {
  const isInLoop = registrations.some(({ call }) => loopedOver(call));
  return (
    isFunction(node) &&
    !isInLoop &&
    customWrapperIn(registrations)?.fits === false
  );
}

function isGroup({ node, registrations }: ServerScope): boolean {
  return registrations.length > 1 || /tools$/i.test(enclosingName(node) ?? "");
}

function runsAlways(
  { node, declaration }: ServerScope,
  statement: Node | undefined,
): statement is Node {
  const own = Node.isVariableDeclaration(declaration)
    ? declaration.getVariableStatement()?.getParent()
    : undefined;
  const body = isFunction(node) ? node.getBody() : node;
  return (
    !!statement &&
    alwaysRuns(statement, own?.getAncestors().includes(node) ? own : body)
  );
}

/** The gates that each admit one tool by its name. */
function nameGates(project: Project, scope: ServerScope): NameGate[] {
  const gates = scope.registrations.flatMap(
    ({ call }) => nameGateOf(project, call) ?? [],
  );
  const groups = scope.registrations.filter(
    ({ callee }) => callee && isGroup(callee),
  );
  const isPerTool = groups.length * 2 < scope.registrations.length;
  return isPerTool
    ? gates.filter(({ statement }) => runsAlways(scope, statement))
    : [];
}

function runOn(
  server: string,
  run: Node[],
  after: Node,
  gate?: NameGate,
): StatementSite {
  const call = (parts: EntryParts): string =>
    `${WRAPPER}(${server}, ${toolArguments(parts)});`;
  const write = (parts: EntryParts): string =>
    gate?.around(call(parts), parts) ?? call(parts);
  return { kind: "run", run, after, wrapper: WRAPPER, receiver: server, write };
}

function sitesOf(project: Project, scope: ServerScope): FoundSite[] {
  const { node, server, registrations } = scope;
  const siblings = registrations.map(({ call }) => call);
  const always = beforeEarlyExit(
    siblings.map(statementOf).filter((each) => runsAlways(scope, each)),
  );
  const gates = nameGates(project, scope);
  const gate = gates.length > always.length ? gates.at(-1) : undefined;
  const run = gate ? gates.map(({ statement }) => statement) : always;
  const after = run.at(-1);

  const looped = after
    ? undefined
    : siblings.map((call) => loopedOver(call)).find(Boolean);
  if (looped) {
    const isOurs = lastName(looped.call.getExpression()) === WRAPPER;
    const customWrapper = isOurs
      ? undefined
      : {
          reason: "holds tools that the repo's own loop registers",
          fits: false,
        };
    return listSites(project, looped.source, server, undefined).map((site) => ({
      ...site,
      customWrapper,
    }));
  }
  const usual = after && runOn(server, run, after, gate);
  return [
    {
      node: siblings[0] ?? node,
      names: [...new Set([enclosingName(node) ?? server, server])],
      isCandidate: true,
      siblings,
      place: usual
        ? { ...usual, forWriters: placeForWriters(usual, siblings) }
        : { kind: "none", reason: "registers each tool under a condition" },
      customWrapper: customWrapperIn(registrations),
      ...(gate && {
        gates: gates.map(({ test }) => test),
        nameNodes: gates.map(({ name }) => name),
      }),
    },
  ];
}

/** Registrations that all pass through one helper, or that are such a helper. */
function customWrapperIn(
  registrations: readonly Registration[],
): CustomWrapper | undefined {
  const [first] = registrations;
  const isGeneric = ({ call, callee }: Registration): boolean =>
    callee ? callee.registrations.every(isGeneric) : takesNameFromOutside(call);
  if (!first || !registrations.every(isGeneric)) return undefined;
  return first.callee
    ? {
        reason: `registers each tool through the repo's own ${lastName(first.call.getExpression())}()`,
        fits: true,
      }
    : {
        reason:
          "is the repo's own wrapper, which registers any tool that it is given",
        fits: false,
      };
}

function takesNameFromOutside(call: CallExpression): boolean {
  const callee = lastName(call.getExpression()) ?? "";
  const name =
    call.getArguments()[
      { registerTool: 0, tool: 0, [WRAPPER]: 1 }[callee] ?? -1
    ];
  const root = name && rootOf(valueOf(name));
  let declaration = Node.isIdentifier(root) ? declarationOf(root) : undefined;
  if (Node.isBindingElement(declaration))
    declaration = declaration.getParent().getParent();
  const source = Node.isVariableDeclaration(declaration)
    ? declaration.getInitializer()
    : undefined;
  if (source && Node.isIdentifier(source)) declaration = declarationOf(source);
  const isParameter =
    Node.isParameterDeclaration(declaration) &&
    !declaration.hasInitializer() &&
    !declaration.hasQuestionToken();
  return (
    isParameter ||
    Node.isThisExpression(root) ||
    Node.isForOfStatement(declaration?.getParent()?.getParent())
  );
}

/** The list in `for (const tool of tools) …` or `tools.forEach(…)` around a call. */
function loopedOver(
  call: CallExpression,
): { call: CallExpression; source: Node } | undefined {
  for (const outer of call.getAncestors()) {
    if (Node.isForOfStatement(outer))
      return { call, source: outer.getExpression() };
    const callee = outer
      .asKind(SyntaxKind.CallExpression)
      ?.getExpressionIfKind(SyntaxKind.PropertyAccessExpression);
    if (/^(forEach|map)$/.test(callee?.getName() ?? "") && callee)
      return { call, source: callee.getExpression() };
  }
  return undefined;
}

/** A server with no tools yet: the first goes straight after it is made. */
function emptyServer(
  construction: Node,
  untraced: Node | undefined,
): FoundSite {
  const holder = holderOf(construction);
  const isAssigned = Node.isBinaryExpression(holder);
  const server = isAssigned
    ? holder.getLeft().getText()
    : holder?.asKind(SyntaxKind.VariableDeclaration)?.getName();
  const after = statementOf(isAssigned ? holder : construction);
  const around = construction.getFirstAncestor(isFunction);
  return {
    node: construction,
    names: [
      ...new Set([
        (around && enclosingName(around)) ?? server ?? "server",
        server ?? "server",
      ]),
    ],
    isCandidate: true,
    siblings: [],
    place:
      after && server
        ? runOn(server, [], after)
        : {
            kind: "none",
            reason: "makes a server without keeping it in a variable",
          },
    customWrapper: untraced && {
      reason: `gets its tools by a way of the repo's own, at ${lineOf(untraced)}`,
      fits: true,
    },
  };
}
