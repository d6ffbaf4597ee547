import { type CallExpression, Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { requestParameterOf } from "../edit/request-parameter.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  enclosingName,
  type FunctionNode,
  isFunction,
  keyOf,
  membersOf,
  propertyOf,
  returnsOf,
  stringOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { trailOf } from "./lists.js";
import type {
  EntryParts,
  FoundSite,
  SitePlace,
  StatementSite,
} from "./site.js";

interface Handler {
  method: string;
  call: CallExpression;
  fn: Node;
  server: string;
}

const METHODS: Record<string, string> = {
  ListToolsRequestSchema: "tools/list",
  CallToolRequestSchema: "tools/call",
};

/** Low-level MCP servers, which list tools in one handler and call them in another. */
export function findDispatchers(project: Project): FoundSite[] {
  const handlers = sourcesOf(project)
    .matching(/setRequestHandler/)
    .flatMap((file) => descendantsOf(file, SyntaxKind.CallExpression))
    .flatMap((call) => handlerOf(project, call) ?? []);
  const calling = handlers.filter(({ method }) => method === "tools/call");
  return handlers
    .filter(({ method }) => method === "tools/list")
    .map((listing) => {
      const near = calling.filter(
        ({ call }) => call.getSourceFile() === listing.call.getSourceFile(),
      );
      return siteOf(
        project,
        listing,
        near.find(({ server }) => server === listing.server) ??
          near[0] ??
          calling[0],
      );
    });
}

function handlerOf(
  project: Project,
  call: CallExpression,
): Handler | undefined {
  const callee = call.getExpression();
  const [schema, fn] = call.getArguments();
  if (
    !Node.isPropertyAccessExpression(callee) ||
    callee.getName() !== "setRequestHandler" ||
    !schema ||
    !fn
  ) {
    return undefined;
  }
  const { trace } = sourcesOf(project);
  const method =
    stringOf(schema) ?? METHODS[trace.external(schema)?.name ?? ""];
  return method === undefined
    ? undefined
    : {
        method,
        call,
        fn: trace.value(fn),
        server: callee.getExpression().getText(),
      };
}

function siteOf(
  project: Project,
  listing: Handler,
  calling: Handler | undefined,
): FoundSite {
  const results = isFunction(listing.fn)
    ? returnsOf(listing.fn).map((each) => sourcesOf(project).trace.value(each))
    : [];
  const trails = results
    .filter(Node.isObjectLiteralExpression)
    .flatMap((result) => propertyOf(result, "tools") ?? [])
    .map((tools) => ({
      ...trailOf(project, tools),
      isMapped: /\.map\(/.test(
        sourcesOf(project)
          .trace.value(tools)
          .getText()
          .replace(/^\[[^]*/, ""),
      ),
    }));
  const [list, ...others] = trails.flatMap(({ lists }) => lists);
  const run =
    calling && isFunction(calling.fn)
      ? runIn(project, calling.fn, calling.server)
      : undefined;

  const none = (reason: string): SitePlace => ({ kind: "none", reason });
  const isPlainList =
    Node.isArrayLiteralExpression(list) &&
    others.length === 0 &&
    !trails.some(({ isMapped }) => isMapped);
  const place: SitePlace = !isPlainList
    ? none("builds its tool list with custom code")
    : run
      ? {
          kind: "dispatch",
          listing: { kind: "list", list, wrapper: "toMcpDefinition" },
          calling: run.place,
          handler: run.handler,
        }
      : none("lists tools, but no switch on the tool's name calls them");
  return {
    node: listing.call,
    names: [
      ...new Set([
        enclosingName(listing.call) ?? listing.server,
        listing.server,
      ]),
    ],
    isCandidate: true,
    siblings: list ? membersOf(list) : [],
    place,
    adapter: "mcp-low-level.ts",
    gates: trails.flatMap(({ filters }) => filters),
    nameNodes: run?.names ?? [],
  };
}

/** The `switch`, or the run of `if`s, that picks a tool by its name. */
function runIn(
  project: Project,
  handler: FunctionNode,
  server: string,
): { place: StatementSite; names: Node[]; handler: FunctionNode } | undefined {
  const [request, extra] = handler.getParameters();
  const input =
    request && argumentsIn(request.getNameNode(), ["params", "arguments"]);
  if (!input) return undefined;
  const isToolName = (node: Node): boolean =>
    /(^|\.)(tool_?)?name$/i.test(node.getText());
  const perCall =
    Node.isIdentifier(extra?.getNameNode()) && usesSdk1(handler)
      ? [`signal: ${extra?.getName()}.signal`]
      : [];
  const isInScope =
    server.startsWith("this") ||
    declarationOf(handler, server.split(".")[0]) !== undefined;
  const own = requestParameterOf(handler);
  const pair = (key: string, value: string): string =>
    key === value ? key : `${key}: ${value}`;
  const call = (parts: EntryParts): string => {
    const { identifier, options, takesRequest } = parts;
    const request =
      takesRequest && own
        ? [...(isInScope ? [pair("server", server)] : []), pair("extra", own)]
        : [...(isInScope ? [`conversation: ${server}`] : []), ...perCall];
    const adapted = `callMcpTool(${identifier}, ${input}, { ${[...options, ...request].join(", ")} })`;
    return `return ${parts.around?.(adapted) ?? adapted};`;
  };
  const common = {
    kind: "run",
    wrapper: "callMcpTool",
    receiver: server,
  } as const;

  const chosen = descendantsOf(handler, SyntaxKind.SwitchStatement).find(
    (each) => isToolName(each.getExpression()),
  );
  const cases = chosen?.getClauses().filter(Node.isCaseClause) ?? [];
  // After a clause that falls through, a new one would catch its calls.
  const closed = cases.findLast((each) =>
    /\b(return|break|throw)\b/.test(each.getText()),
  );
  if (closed) {
    const write = (parts: EntryParts): string =>
      `case ${parts.name}: ${call(parts)}`;
    return {
      handler,
      place: { ...common, run: [closed], after: closed, write },
      names: cases.map((each) => each.getExpression()),
    };
  }

  const tests = descendantsOf(handler, SyntaxKind.IfStatement).flatMap(
    (statement) => {
      const test = statement
        .getExpression()
        .asKind(SyntaxKind.BinaryExpression);
      const isMatch =
        test?.getOperatorToken().getText() === "===" &&
        isToolName(test.getLeft()) &&
        sourcesOf(project).trace.string(test.getRight());
      return test && isMatch ? [{ statement, test }] : [];
    },
  );
  const last = tests.findLast(({ statement }) =>
    Node.isBlock(statement.getParent()),
  );
  if (!last || last.statement.getElseStatement()) return undefined;
  const write = (parts: EntryParts): string =>
    `if (${last.test.getLeft().getText()} === ${parts.name}) { ${call(parts)} }`;
  return {
    handler,
    place: { ...common, run: [last.statement], after: last.statement, write },
    names: tests.map(({ test }) => test.getRight()),
  };
}

function usesSdk1(node: Node): boolean {
  return node
    .getSourceFile()
    .getFullText()
    .includes("@modelcontextprotocol/sdk");
}

/** How the handler reaches `request.params.arguments`, however it destructures. */
function argumentsIn(binding: Node, path: string[]): string | undefined {
  if (!Node.isObjectBindingPattern(binding))
    return [binding.getText(), ...path].join(".");
  const element = binding
    .getElements()
    .find(
      (each) =>
        (each.getPropertyNameNode()?.getText() ?? keyOf(each)) === path[0],
    );
  return element && argumentsIn(element.getNameNode(), path.slice(1));
}
