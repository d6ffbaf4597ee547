import {
  type CallExpression,
  Node,
  type Statement,
  SyntaxKind,
} from "ts-morph";
import type { Framework } from "../frameworks/framework.js";
import type { Project } from "../project/project.js";
import {
  enclosingName,
  holderOf,
  isFunction,
  lastName,
  rootOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { asList } from "./lists.js";
import { type Registration, type Scope, ServerTrace } from "./mcp-servers.js";
import { type List, membersOf, type Place, type Site } from "./site.js";
import { alwaysRuns, beforeEarlyExit, statementOf } from "./statements.js";

const WRAPPER = "registerMcpTool";

/** Where an `McpServer` gets its tools. */
export function findMcpSites(project: Project, framework: Framework): Site[] {
  const { scopes, constructions, importedAs } = new ServerTrace(project);
  const called = new Set(
    scopes.flatMap(({ registrations }) =>
      registrations.map(({ callee }) => callee),
    ),
  );
  const candidates = new Set(
    scopes
      .filter((scope) => !called.has(scope))
      .flatMap((scope) => bestWithin(scope)),
  );
  const sites =
    scopes.length > 0
      ? scopes.map((scope) => ({
          ...siteOf(project, scope),
          isCandidate: candidates.has(scope),
        }))
      : constructions.map((construction) => ({
          ...emptyServer(construction),
          isCandidate: true,
        }));
  return sites.map((site) => ({ ...site, framework, importedAs }));
}

type Found = Pick<Site, "node" | "names" | "siblings" | "place">;

/** A scope that only hands the server to `registerTools` stands for that function. */
function bestWithin(scope: Scope, seen: Scope[] = []): Scope[] {
  if (seen.includes(scope)) return [];
  const always = scope.registrations.filter((each) =>
    unconditional(scope, each),
  );
  const deciding = always.length > 0 ? always : scope.registrations;
  const groups = deciding.flatMap(({ callee }) =>
    callee && isGroup(callee) ? [callee] : [],
  );
  const delegates = groups.length === deciding.length && always.length <= 1;
  return delegates
    ? groups.flatMap((group) => bestWithin(group, [...seen, scope]))
    : [scope];
}

function isGroup({ node, registrations }: Scope): boolean {
  return registrations.length > 1 || /tools$/i.test(enclosingName(node) ?? "");
}

function unconditional(
  { node, declaration }: Scope,
  { call }: Registration,
): Statement | undefined {
  const statement = statementOf(call);
  const own = Node.isVariableDeclaration(declaration)
    ? declaration.getVariableStatement()?.getParent()
    : undefined;
  const body = isFunction(node) ? node.getBody() : node;
  const isOwnInside = own?.getAncestors().includes(node);
  return statement && alwaysRuns(statement, isOwnInside ? own : body)
    ? statement
    : undefined;
}

function siteOf(project: Project, scope: Scope): Found {
  const { node, server, registrations } = scope;
  const names = [...new Set([enclosingName(node) ?? server, server])];
  const list = registrations
    .map(({ call }) => listBehind(project, call))
    .find(Boolean);
  if (list) {
    return {
      node: list,
      names: [...new Set([enclosingName(list) ?? server, ...names])],
      siblings: membersOf(list),
      place: { kind: "list", list, wrapper: undefined },
    };
  }
  const siblings = registrations.map(({ call }) => call);
  return { node: siblings[0] ?? node, names, siblings, place: placeIn(scope) };
}

function placeIn(scope: Scope): Place {
  const run = beforeEarlyExit(
    scope.registrations.flatMap((each) => unconditional(scope, each) ?? []),
  );
  const after = run.at(-1);
  return after
    ? {
        kind: "run",
        run,
        after,
        opening: `${WRAPPER}(${scope.server}, `,
        wrapper: WRAPPER,
      }
    : {
        kind: "none",
        reason: "registers each tool under a condition or in a loop",
      };
}

/** The list in `for (const tool of tools) registerMcpTool(server, tool)`. */
function listBehind(project: Project, call: CallExpression): List | undefined {
  const [, tool] = call.getArguments();
  if (!tool || lastName(call.getExpression()) !== WRAPPER) return undefined;
  const declaration = declarationOf(rootOf(tool));
  const loop = declaration?.getParent()?.getParent();
  const source = Node.isForOfStatement(loop)
    ? loop.getExpression()
    : loop
        ?.asKind(SyntaxKind.CallExpression)
        ?.getExpressionIfKind(SyntaxKind.PropertyAccessExpression)
        ?.getExpression();
  return source && asList(project, source);
}

/** A server with no tools yet: the first goes straight after it is made. */
function emptyServer(construction: Node): Found {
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
    siblings: [],
    place:
      after && server
        ? {
            kind: "run",
            run: [],
            after,
            opening: `${WRAPPER}(${server}, `,
            wrapper: WRAPPER,
          }
        : {
            kind: "none",
            reason: "makes a server without keeping it in a variable",
          },
  };
}
