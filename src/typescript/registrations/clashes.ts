import type { Node } from "ts-morph";
import {
  type FoundTool,
  isUnknown,
  type RepoTool,
} from "../../model/contract.js";
import { append } from "../../util/collections.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { isInvocation, isWithin } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import type { ToolUses } from "./uses.js";

/** Each repo tool that a list or server surely offers beside another of its name, and that other. */
export function clashesAmong(
  repo: readonly RepoTool[],
  uses: ToolUses,
): [RepoTool, FoundTool][] {
  const offersOf = (tool: RepoTool): Node[] =>
    mergedOf(tool).readings.flatMap(
      ({ registered, list, server }) => (registered && (list ?? server)) || [],
    );
  const byName = new Map<string | undefined, RepoTool[]>();
  const guarded = new Map(uses.tools.map((tool) => [tool.name, tool]));
  return repo
    .filter((tool) => !isUnknown(tool, "name"))
    .flatMap((tool): [RepoTool, FoundTool][] => {
      const offers = offersOf(tool);
      const earlier = byName
        .get(tool.name)
        ?.find((other) =>
          offersOf(other).some((each) => offers.includes(each)),
        );
      append(byName, tool.name, tool);
      const ours = guarded.get(tool.name);
      // An entry of a guarded tool is in the list, or in the file that makes the server.
      const isBeside =
        ours &&
        uses
          .of(ours)
          .some(({ node }) =>
            offers.some((offer) =>
              isInvocation(offer)
                ? pathOf(node) === pathOf(offer)
                : isWithin(node, offer),
            ),
          );
      const first = isBeside ? ours : earlier;
      return first ? [[tool, first]] : [];
    });
}
