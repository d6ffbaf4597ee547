import type { Framework } from "../frameworks/framework.js";
import type { Project } from "../project/project.js";
import { findMcpSites } from "./find-mcp.js";
import { findPlainSites } from "./find-plain.js";
import { addressOf, type Site } from "./site.js";

/** Every registry of one framework, each with an address of its own. */
export function findSites(project: Project, framework: Framework): Site[] {
  const find = { plain: findPlainSites, mcp: findMcpSites }[framework.finder];
  const seen = new Map<string, number>();
  return find(project, framework).map((site) => {
    const count = (seen.get(addressOf(site)) ?? 0) + 1;
    seen.set(addressOf(site), count);
    return count === 1
      ? site
      : { ...site, names: [`${site.names[0]}-${count}`, ...site.names] };
  });
}
