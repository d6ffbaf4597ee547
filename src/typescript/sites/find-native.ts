import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Framework, KnownFramework } from "../../frameworks/framework.js";
import { frameworkOfModule } from "../../frameworks/index.js";
import type { Project } from "../../project/project.js";
import { offersIn } from "../definitions/offers.js";
import { importedFrameworks } from "../definitions/reading.js";
import { valueBehind } from "../modules/bindings.js";
import { sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  enclosingName,
  holderOf,
  invocationsIn,
  isFunction,
  isInvocation,
  isList,
  keyOf,
  lastName,
  type List,
  propertyOf,
  returnsOf,
  unwrap,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { evaluatorOf } from "../values/evaluator.js";
import { presentIn } from "../values/value.js";

/** Where a framework takes a tool in its own form. */
export interface NativeSite {
  /** `file#name` */
  address: string;
  /** The lists that take it, which must stay in step, or the options that have no `tools` yet. */
  lists: List[];
  createsList: boolean;
  /** The server or instance whose method defines a tool, and the statement or block after which it is there. */
  host: { name: string; after: Node } | undefined;
  /** The call that is given the tools, such as `client.responses.create`. */
  callee: string;
  /** A low-level server's handler of calls. */
  dispatcher: Node | undefined;
}

export function findNativeSites(
  project: Project,
  framework: KnownFramework,
): NativeSite[] {
  const paths = project.files.withRole("source");
  const isImported = (path: string): boolean =>
    importedFrameworks(project, [path]).includes(framework);
  const files = sourcesOf(project).matching(
    /./,
    paths.filter(
      (path) =>
        isImported(path) ||
        framework.native?.takers?.some((name) =>
          project.draft.text(path).includes(`.${name}(`),
        ) ||
        /\btools\b/.test(project.draft.text(path)),
    ),
  );
  const hosts = files.flatMap((file) => hostsIn(project, file, framework));
  const lists = files.flatMap((file) => listsIn(project, file, framework));
  const siteOf = (node: Node, rest: Partial<NativeSite>): NativeSite => ({
    address: `${pathOf(node)}#${enclosingName(node) ?? "tools"}`,
    lists: [],
    createsList: false,
    host: hosts[0],
    callee: "",
    dispatcher: undefined,
    ...rest,
  });
  if (framework.native?.place === "server" && hosts.length > 0)
    return hosts.map((host) =>
      siteOf(host.after, {
        host,
        address: `${pathOf(host.after)}#${host.name}`,
      }),
    );

  const own = lists.filter(({ creates }) => !creates);
  const sites = new Map<string, NativeSite>();
  for (const { list, creates, callee } of own.length > 0 ? own : lists) {
    const site = siteOf(list, {
      lists: [list],
      createsList: creates,
      callee,
      dispatcher:
        framework.callHandler &&
        dispatcherIn(list.getSourceFile(), framework.callHandler),
    });
    // Lists of the same text in one file are copies, as for `bindTools` and `ToolNode`.
    const twin = [...sites.values()].find(
      ({ lists: [other] }) =>
        other &&
        other.getText() === list.getText() &&
        pathOf(other) === pathOf(list) &&
        framework.listCalls,
    );
    if (twin && !twin.lists.includes(list)) twin.lists.push(list);
    else if (
      !twin &&
      ![...sites.values()].some((each) => each.lists.includes(list))
    )
      sites.set(`${site.address}${list.getPos()}`, site);
  }
  return [...sites.values()];
}

function isFrom(
  project: Project,
  callee: Node,
  framework: KnownFramework,
): boolean {
  const evaluator = evaluatorOf(project);
  evaluator.refill();
  return presentIn(evaluator.evaluate(callee)).some(
    (each) =>
      each.kind === "opaque" && frameworkOfModule(each.module) === framework,
  );
}

function hostsIn(
  project: Project,
  file: SourceFile,
  framework: KnownFramework,
): NonNullable<NativeSite["host"]>[] {
  return invocationsIn(file)
    .filter(
      (call) =>
        framework.native?.hosts?.includes(
          lastName(call.getExpression()) ?? "",
        ) && isFrom(project, call.getExpression(), framework),
    )
    .flatMap((call): NonNullable<NativeSite["host"]>[] => {
      const callback = call.getArguments().map(unwrap).find(isFunction);
      const holder = holderOf(call);
      const blockOf = (fn: Node | undefined): Node | undefined =>
        isFunction(fn) ? fn.getBody()?.asKind(SyntaxKind.Block) : undefined;
      // A class that holds its server registers tools in `init`.
      const [name, after] = callback
        ? [callback.getParameters()[0]?.getName(), blockOf(callback)]
        : Node.isPropertyDeclaration(holder)
          ? [
              `this.${holder.getName()}`,
              blockOf(
                holder
                  .getParent()
                  .getMembers()
                  .find((each) => keyOf(each) === "init"),
              ),
            ]
          : [
              holder && keyOf(holder),
              holder
                ?.asKind(SyntaxKind.VariableDeclaration)
                ?.getVariableStatement(),
            ];
      return name && after ? [{ name, after }] : [];
    });
}

function listsIn(
  project: Project,
  file: SourceFile,
  framework: KnownFramework,
): { list: List; creates: boolean; callee: string }[] {
  const calleeOf = (node: Node): string =>
    node.getFirstAncestor(isInvocation)?.getExpression().getText() ?? "";
  const literalOf = (node: Node): Node => {
    const value = valueBehind(project, node);
    const returned = isFunction(value)
      ? returnsOf(value).map(unwrap).find(Node.isObjectLiteralExpression)
      : undefined;
    const tools = returned && propertyOf(returned, "tools");
    return tools ? literalOf(tools) : value;
  };
  // A client that is handed in does not show its framework, so the file's imports must.
  const imported = importedFrameworks(project, [pathOf(file)]);
  const sole = imported.length === 1 ? imported[0] : undefined;
  const offers = offersIn(evaluatorOf(project), file).filter(
    (offer) =>
      (offer.framework ?? (offer.isOffered ? sole : undefined)) === framework,
  );
  // Its `tools` may hold groups, each with the real list under a key of its own.
  const inner = offers.filter(
    ({ options, list }) =>
      !framework.listKey ||
      (options && propertyOf(options, framework.listKey) === list),
  );
  const { finder } = framework as Partial<Framework>;
  const takers = [
    ...(framework.native?.takers ?? []),
    ...(typeof finder === "object"
      ? [...finder.exports, ...(finder.methods ?? [])]
      : []),
  ];
  const bare = invocationsIn(file)
    .filter(
      (call) =>
        takers.includes(lastName(call.getExpression()) ?? "") &&
        (sole === framework ||
          isFrom(project, call.getExpression(), framework)),
    )
    .flatMap((call) =>
      call
        .getArguments()
        .slice(0, 1)
        .map(unwrap)
        .filter(Node.isObjectLiteralExpression),
    )
    .filter(
      (options) =>
        !propertyOf(options, "tools") &&
        descendantsOf(options, SyntaxKind.SpreadAssignment).length === 0,
    );
  return [
    ...inner.flatMap(({ list }) =>
      [literalOf(list)].filter(isList).map((each) => ({
        list: each,
        creates: false,
        callee: calleeOf(list),
      })),
    ),
    ...bare.map((list) => ({ list, creates: true, callee: calleeOf(list) })),
  ];
}

function dispatcherIn(file: SourceFile, label: RegExp): Node | undefined {
  return invocationsIn(file)
    .map((call) => call.getArguments())
    .find(([request]) => label.test(request?.getText() ?? ""))
    ?.map(unwrap)
    .find(isFunction);
}
