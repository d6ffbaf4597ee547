import { SyntaxKind } from "ts-morph";
import type { Framework } from "../../frameworks/framework.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import { findConsumedLists } from "./find-consumers.js";
import { findDispatchers } from "./find-dispatch.js";
import { findMcpSites } from "./find-mcp.js";
import { findPlainSites } from "./find-plain.js";
import { listSites } from "./list-site.js";
import { addressOf, type FoundSite, type Site } from "./site.js";

/** Every registry of one framework, each with an address of its own. */
export function findSites(project: Project, framework: Framework): Site[] {
  const seen = new Map<string, number>();
  return search(project, framework).map((found) => {
    const site = { ...found, framework, at: spanOf(found.node) };
    const count = (seen.get(addressOf(site)) ?? 0) + 1;
    seen.set(addressOf(site), count);
    return count === 1
      ? site
      : { ...site, names: [`${site.names[0]}-${count}`, ...site.names] };
  });
}

function search(
  project: Project,
  { finder, wrapper, modules, listCalls }: Framework,
): FoundSite[] {
  if (finder === "registry") return findPlainSites(project);
  if (finder !== "server")
    return findConsumedLists(
      project,
      { ...finder, modules, listCalls },
      wrapper,
    );
  const dispatchers = findDispatchers(project);
  return [...findMcpSites(project, dispatchers), ...dispatchers];
}

/** The user says that tools go here, so a list that no trail led to will do. */
export function namedLists(
  project: Project,
  path: string,
  name: string | undefined,
  framework: Framework,
): Site[] {
  const { finder } = framework;
  const wrapper = typeof finder === "string" ? undefined : framework.wrapper;
  return descendantsOf(
    sourcesOf(project).get(path),
    SyntaxKind.VariableDeclaration,
  )
    .filter((each) =>
      name === undefined
        ? /tools$/i.test(each.getName())
        : each.getName() === name,
    )
    .flatMap((each) => {
      const value = each.getInitializer();
      return value ? listSites(project, value, each.getName(), wrapper) : [];
    })
    .map((site) => ({ ...site, framework, at: spanOf(site.node) }));
}
