import type { Node } from "ts-morph";
import type { Project } from "../../project/project.js";
import { customWrapperOf } from "../definitions/custom-wrapper.js";
import { enclosingName, membersOf } from "../syntax/nodes.js";
import { trailOf } from "./lists.js";
import { pushSite } from "./pushes.js";
import type { FoundSite } from "./site.js";

/** The sites behind an expression that holds tools: its leaf lists, or why there are none. */
export function listSites(
  project: Project,
  value: Node,
  name: string,
  wrapper: string | undefined,
): FoundSite[] {
  const { lists, filters, pushes } = trailOf(project, value);
  if (lists.length === 0) {
    const pushed = [...pushes].flatMap(([list, calls]) => {
      const site = pushSite(calls, enclosingName(list) ?? name, wrapper);
      if (!site) return [];
      const customWrapper = customWrapperOf(
        project,
        list,
        wrapper !== undefined,
        site.siblings,
      );
      return { ...site, customWrapper, gates: filters };
    });
    if (pushed.length > 0) return pushed;
    const reason =
      "gathers its tools at run time, so there is no list to add to";
    return [
      {
        node: value,
        names: [name],
        isCandidate: true,
        siblings: [],
        place: { kind: "none", reason },
      },
    ];
  }
  return lists.map((list) => ({
    node: list,
    names: [...new Set([enclosingName(list) ?? name, name])],
    isCandidate: true,
    siblings: membersOf(list),
    place: { kind: "list", list, wrapper },
    customWrapper: customWrapperOf(project, list, wrapper !== undefined),
    gates: filters,
  }));
}

/** Joins the sites that are one list, reached from several places. */
function mergeSites(sites: readonly FoundSite[]): FoundSite[] {
  const byNode = new Map<Node, FoundSite>();
  for (const site of sites) {
    const first = byNode.get(site.node) ?? {
      ...site,
      consumers: [],
      gates: [],
    };
    byNode.set(site.node, {
      ...first,
      isCandidate: first.isCandidate || site.isCandidate,
      consumers: [...(first.consumers ?? []), ...(site.consumers ?? [])],
      gates: [...(first.gates ?? []), ...(site.gates ?? [])],
    });
  }
  return [...byNode.values()];
}

/** Marks as candidates only the first tier that has any. */
export function byTier(...tiers: FoundSite[][]): FoundSite[] {
  const best = tiers.find((tier) => tier.some((site) => site.isCandidate));
  return mergeSites(
    tiers.flatMap((tier) =>
      tier.map((site) => ({
        ...site,
        isCandidate: site.isCandidate && tier === best,
      })),
    ),
  );
}

export function isOpen({ place }: Pick<FoundSite, "place">): boolean {
  return place.kind !== "none";
}
