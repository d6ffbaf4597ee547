import {
  type CallExpression,
  Node,
  type SourceFile,
  type Statement,
  SyntaxKind,
} from "ts-morph";
import type { Framework } from "../frameworks/framework.js";
import type { Project } from "../project/project.js";
import {
  declaredName,
  enclosingName,
  isFunction,
  lastName,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { asList, leafOf } from "./lists.js";
import { membersOf, type Place, type Site } from "./site.js";
import { alwaysRuns, beforeEarlyExit, statementOf } from "./statements.js";

const WORTH_PARSING = /tool|registry/i;
const LIST_NAME = /(tools|tools?_?(set|kit|list|map|registry)|^registry)$/i;

type Found = Omit<Site, "framework">;

/** With no framework: `createRegistry([…])`, `register` calls, or an exported list. */
export function findPlainSites(project: Project, framework: Framework): Site[] {
  const files = project.sources
    .matching(
      /export\s.*(tool|registry)|export default|\.register(Tool)?\(|createRegistry/i,
    )
    .filter((file) => WORTH_PARSING.test(pathOf(file) + file.getFullText()));
  const strong = files.flatMap((file) => [
    ...createdRegistries(project, file),
    ...registerRuns(project, file),
  ]);
  const lists = files.flatMap((file) => exportedLists(project, file));
  const all = [
    ...strong,
    ...lists.map((site) => ({
      ...site,
      isCandidate: site.isCandidate && strong.length === 0,
    })),
  ];
  const hasOpenPlace = all.some(
    ({ place, isCandidate }) => isCandidate && place.kind !== "none",
  );
  return all
    .filter(
      (site, index) =>
        all.findIndex(({ node }) => node === site.node) === index,
    )
    .map((site) => ({
      ...site,
      framework,
      isCandidate:
        site.isCandidate && !(hasOpenPlace && site.place.kind === "none"),
    }));
}

function listSite(project: Project, value: Node, name: string): Found {
  const found = asList(project, value);
  const list = found && leafOf(project, found);
  if (!list) {
    const place: Place = {
      kind: "none",
      reason: "builds its tools at run time, so there is no list to add to",
    };
    return {
      node: value,
      names: [name],
      isCandidate: true,
      siblings: [],
      place,
    };
  }
  return {
    node: list,
    names: [...new Set([declaredName(list) ?? name, name])],
    isCandidate: true,
    siblings: membersOf(list),
    place: { kind: "list", list, wrapper: undefined },
  };
}

function createdRegistries(project: Project, file: SourceFile): Found[] {
  return file
    .getDescendantsOfKind(SyntaxKind.CallExpression)
    .flatMap((call) => {
      const [tools] = call.getArguments();
      const callee = call.getExpression();
      const imported = Node.isIdentifier(callee)
        ? importedBy(declarationOf(callee))
        : undefined;
      const isOurs =
        imported?.name === "createRegistry" &&
        /\/registry(\.[jt]s)?$/.test(imported.specifier);
      return tools && isOurs
        ? [listSite(project, tools, enclosingName(call) ?? "registry")]
        : [];
    });
}

function exportedLists(project: Project, file: SourceFile): Found[] {
  const exportedLater = new Set([
    ...file
      .getExportDeclarations()
      .flatMap((each) => each.getNamedExports().map((one) => one.getName())),
    ...file
      .getExportAssignments()
      .map((each) => each.getExpression().getText()),
  ]);
  const named = file
    .getVariableDeclarations()
    .filter(
      (each) =>
        each.getVariableStatement()?.hasExportKeyword() ||
        exportedLater.has(each.getName()),
    )
    .map((each) => ({ name: each.getName(), value: each.getInitializer() }));
  const unnamed = file
    .getExportAssignments()
    .filter(
      (each) =>
        /(^|\/)tools(\/index)?\.ts$/.test(pathOf(file)) &&
        !Node.isIdentifier(each.getExpression()),
    )
    .map((each) => ({ name: "tools", value: each.getExpression() }));

  return [...named, ...unnamed].flatMap(({ name, value }) => {
    const resolved = value && project.sources.trace.value(value);
    if (!value || isFunction(resolved) || isScalar(resolved)) return [];
    const site = listSite(project, value, name);
    const members = site.siblings.map((member) =>
      project.sources.trace.value(valueOf(member)),
    );
    if (members.some(isScalar)) return [];
    // A list of our own tools is a registry, whatever it is called.
    const holdsOurs = members.some(
      (each) =>
        Node.isCallExpression(each) &&
        lastName(each.getExpression()) === "defineTool",
    );
    const isNamedSo =
      LIST_NAME.test(name) &&
      (site.place.kind !== "none" || /tool/i.test(name + pathOf(file)));
    return holdsOurs || isNamedSo ? [site] : [];
  });
}

function isScalar(node: Node | undefined): boolean {
  return (
    Node.isLiteralExpression(node) ||
    Node.isTrueLiteral(node) ||
    Node.isFalseLiteral(node)
  );
}

/** Runs of `registry.register(tool)`, one per receiver and function. */
function registerRuns(project: Project, file: SourceFile): Found[] {
  const groups = new Map<string, CallExpression[]>();
  for (const call of file.getDescendantsOfKind(SyntaxKind.CallExpression)) {
    if (!registersTool(project, call)) continue;
    const key = `${call.getFirstAncestor(isFunction)?.getPos()} ${call.getExpression().getText()}`;
    groups.set(key, [...(groups.get(key) ?? []), call]);
  }
  return [...groups.values()].flatMap((calls): Found[] => {
    const [first] = calls;
    if (!first) return [];
    const scope = first.getFirstAncestor(isFunction);
    const run = beforeEarlyExit(
      calls
        .map(statementOf)
        .filter(
          (each): each is Statement =>
            !!each && alwaysRuns(each, scope?.getBody() ?? file),
        ),
    );
    const after = run.at(-1);
    const callee = first.getExpression().getText();
    const takesName = stringOf(first.getArguments()[0]) !== undefined;
    const receiver = callee.replace(/\??\.\w+$/, "");
    return [
      {
        node: first,
        names: [(scope && enclosingName(scope)) ?? receiver, receiver],
        isCandidate: true,
        siblings: calls.flatMap((call) => call.getArguments().slice(-1)),
        place: after
          ? {
              kind: "run",
              run,
              after,
              opening: `${callee}(`,
              wrapper: undefined,
              takesName,
            }
          : {
              kind: "none",
              reason: "registers each tool under a condition or in a loop",
            },
      },
    ];
  });
}

function registersTool(project: Project, call: CallExpression): boolean {
  const callee = call.getExpression();
  const given = call.getArguments();
  const tool = given.at(-1);
  if (
    !tool ||
    !Node.isPropertyAccessExpression(callee) ||
    !/^register(Tool)?$/.test(callee.getName())
  )
    return false;
  if (given.length > (stringOf(given[0]) === undefined ? 1 : 2)) return false;
  // Metrics, plugins and services are registered in the same words.
  const declaration = project.sources.trace.declaration(tool);
  const context = [
    callee.getText(),
    lastName(unwrap(tool)),
    pathOf(call),
    declaration && pathOf(declaration),
    project.sources.trace.value(callee.getExpression()).getText().slice(0, 80),
  ];
  return (
    /tool/i.test(context.join(" ")) ||
    /\b(description|inputSchema)\b/.test(
      project.sources.trace.value(tool).getText(),
    )
  );
}
