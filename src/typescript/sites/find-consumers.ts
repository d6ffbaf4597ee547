import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import type { Consumers, Framework } from "../../frameworks/framework.js";
import type { Project } from "../../project/project.js";
import { once } from "../../util/collections.js";
import { sourcesOf } from "../modules/sources.js";
import {
  declaredName,
  descendantsOf,
  enclosingName,
  holderOf,
  type Invocation,
  invocationsIn,
  isList,
  isSpread,
  lastName,
  propertyOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { exportedLists } from "./exported-lists.js";
import { byTier, isOpen, listSites } from "./list-site.js";
import { pushesByAgent, pushSite } from "./pushes.js";
import type { FoundSite } from "./site.js";

type ConsumerSpec = Consumers & Pick<Framework, "modules" | "listCalls">;

/** The lists that an agent framework is handed, traced from its import. */
export function findConsumedLists(
  project: Project,
  spec: ConsumerSpec,
  wrapper: string | undefined,
): FoundSite[] {
  const names = [
    ...spec.exports,
    ...(spec.methods ?? []),
    ...(spec.listCalls ?? []),
    wrapper,
  ];
  const files = sourcesOf(project).matching(
    new RegExp(`\\b(${names.join("|")})\\b`),
  );
  const pushes = once(() => pushesByAgent(project));
  const consumed = files.flatMap(invocationsIn).flatMap((call) => {
    const own = sitesOf(project, spec, wrapper, call);
    // An agent that starts with no tools may be given them afterwards.
    const isBare =
      own.length > 0 &&
      own.every((site) => isOpen(site) && site.siblings.length === 0);
    const pushed = (isBare ? (pushes().get(call) ?? []) : []).flatMap(
      (calls) => pushSite(calls, own[0]?.names[0] ?? "tools", wrapper) ?? [],
    );
    return pushed.length > 0 ? pushed : own;
  });
  const traced = withMirroredLists(
    consumed.filter(
      ({ place }) =>
        place.kind === "run" || (place.kind === "list" && !place.creates),
    ),
  );
  const blocked = consumed.filter((site) => !isOpen(site));
  const toolless = consumed.filter(
    (site) => isOpen(site) && !traced.includes(site),
  );

  // Where the trail goes cold, at a parameter say, a list of the framework's tools will do.
  const wider =
    blocked.length > 0 || consumed.length === 0
      ? filesUsing(project, spec)
      : [];
  const lists = [...new Set([...files, ...wider])]
    .flatMap((file) => exportedLists(project, file, wrapper))
    .filter((site) => holdsItsTools(project, spec, wrapper, site));
  return byTier(traced, lists, blocked, toolless).filter(
    ({ place }) =>
      place.kind !== "list" ||
      place.creates ||
      Node.isArrayLiteralExpression(place.list) === (spec.shape === "array") ||
      traced.length > 0,
  );
}

/** `bindTools([a, b])` and `new ToolNode([a, b])` are one registry written twice. */
function withMirroredLists(sites: FoundSite[]): FoundSite[] {
  const contents = ({ siblings }: FoundSite): string =>
    siblings
      .map((each) => each.getText())
      .sort()
      .join();
  const areMirrored = (one: FoundSite, other: FoundSite): boolean =>
    !one.consumers &&
    !other.consumers &&
    one.siblings.length > 0 &&
    contents(one) === contents(other);
  return sites.map((site) => {
    const group = sites.filter(
      (other) => other === site || areMirrored(site, other),
    );
    const mirroredLists = [...new Set(group.map(({ node }) => node))]
      .filter(isList)
      .filter((list) => list !== site.node);
    if (site.place.kind !== "list" || mirroredLists.length === 0) return site;
    return {
      ...site,
      isCandidate: group[0] === site,
      place: { ...site.place, mirroredLists },
    };
  });
}

function sitesOf(
  project: Project,
  spec: ConsumerSpec,
  wrapper: string | undefined,
  call: Invocation,
): FoundSite[] {
  const [first] = call.getArguments();
  const role = first && roleOf(project, spec, unwrap(call.getExpression()));
  if (!first || !role) return [];
  const name = enclosingName(call) ?? "tools";
  if (role === "direct") return listSites(project, first, name, wrapper);

  const options = sourcesOf(project).trace.value(first);
  if (!Node.isObjectLiteralExpression(options)) return [];
  const spreads = options
    .getProperties()
    .filter(isSpread)
    .map((each) => sourcesOf(project).trace.value(valueOf(each)));
  const holders = [options, ...spreads.filter(Node.isObjectLiteralExpression)];
  const tools = holders.map((each) => propertyOf(each, "tools")).find(Boolean);
  if (tools)
    return listSites(project, tools, name, wrapper).map((site) => ({
      ...site,
      consumers: holders,
    }));
  // A spread that we cannot read may bring tools, which a new `tools` would replace.
  if (spreads.length >= holders.length)
    return listSites(
      project,
      spreads.find((each) => !holders.some((one) => one === each)) ?? first,
      name,
      wrapper,
    ).filter((site) => !isOpen(site));
  return [
    {
      node: options,
      names: [...new Set([declaredName(call) ?? name, name])],
      isCandidate: true,
      siblings: [],
      place: { kind: "list", list: options, wrapper, creates: spec.shape },
      consumers: holders,
    },
  ];
}

function roleOf(
  project: Project,
  spec: ConsumerSpec,
  callee: Node,
): "options" | "direct" | undefined {
  const isMethod = Node.isPropertyAccessExpression(callee);
  const method = isMethod ? callee.getName() : "";
  if (spec.methods?.includes(method)) return "options";
  if (spec.listCalls?.includes(method)) return "direct";
  // `Agent.create({…})` is `new Agent({…})`.
  const external = sourcesOf(project).trace.external(
    isMethod && method === "create" ? callee.getExpression() : callee,
  );
  if (!external || !spec.modules.test(external.specifier)) return undefined;
  if (spec.listCalls?.includes(external.name)) return "direct";
  return spec.exports.includes(external.name) ? "options" : undefined;
}

function filesUsing(project: Project, { modules }: ConsumerSpec): SourceFile[] {
  const { draft, files } = project;
  const sources = sourcesOf(project);
  const imports = (path: string): boolean =>
    [...draft.text(path).matchAll(/from\s+["']([^."'][^"']*)["']/g)].some(
      ([, name = ""]) => modules.test(name),
    );
  return files.production.some(imports)
    ? sources.matching(/(const|let)\s+\w*(tool|registry)\w*\s*[:=]/i)
    : [];
}

function holdsItsTools(
  project: Project,
  spec: ConsumerSpec,
  wrapper: string | undefined,
  site: FoundSite,
): boolean {
  const { trace } = sourcesOf(project);
  const isItsTool = (name: Node): boolean => {
    const external = trace.external(name);
    return (
      lastName(name) === wrapper ||
      (!!external &&
        spec.modules.test(external.specifier) &&
        spec.tools.test(external.name))
    );
  };
  const holder = holderOf(site.node);
  const type = Node.isVariableDeclaration(holder)
    ? holder.getTypeNode()
    : undefined;
  const makers = site.siblings
    .map((member) => trace.value(valueOf(member)))
    .flatMap((value) =>
      Node.isCallExpression(value) || Node.isNewExpression(value)
        ? [value.getExpression()]
        : [],
    );
  return (
    isOpen(site) &&
    [...makers, ...descendantsOf(type, SyntaxKind.Identifier)].some(isItsTool)
  );
}
