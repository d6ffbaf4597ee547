import { addressOfLine, labelOf, type ProjectTool } from "../model/contract.js";
import { CASES } from "../model/name.js";
import { invalid, refused } from "../util/errors.js";
import { nearest, quote } from "../util/text.js";
import type { Inventory } from "./inventory.js";

/** The one tool that has this name; failing that, this name in another case, or this identifier. */
export function findTool(
  { tools }: Pick<Inventory, "tools">,
  name: string,
): ProjectTool {
  const exact = tools.filter((tool) => labelOf(tool) === name);
  const [tool, duplicate] =
    exact.length > 0
      ? exact
      : tools.filter(
          (each) =>
            each.source.identifier === name ||
            CASES.snake(labelOf(each)) === CASES.snake(name),
        );
  if (!tool) {
    const guess = nearest(name, tools.map(labelOf));
    throw invalid(
      "unknown_tool",
      `There is no tool named ${quote(name)}.`,
      guess
        ? `Did you mean ${guess}?`
        : "See create-agent-tool list. If its file is already gone, run create-agent-tool sync.",
    );
  }
  if (!duplicate) return tool;
  throw refused(
    "ambiguous_tool",
    `${addressOfLine(tool.source.definition)} and ${addressOfLine(duplicate.source.definition)} both hold a tool named ${quote(name)}.`,
    "Give one of them another name by hand, then run the command again.",
  );
}
