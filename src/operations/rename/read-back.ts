import { isDeepStrictEqual } from "node:util";
import { type Inventory, inventoryOf } from "../../inventory/inventory.js";
import { labelOf, type ProjectTool } from "../../model/contract.js";
import type { Respelling } from "../../model/respelling.js";
import { entriesOf } from "../../model/schema-nodes.js";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";

/** What a rename must leave as it was, of every tool. */
export type Facts = Map<string, Record<string, unknown>>;

export function factsOf(inventory: Inventory): Facts {
  return new Map(
    inventory.tools
      .filter(({ name }) => name !== undefined)
      .map((tool) => [
        labelOf(tool),
        {
          registration: inventory.isRegistered(tool),
          "safety flags": [
            tool.isReadOnly,
            tool.isDestructive,
            tool.isConcurrencySafe,
          ],
          parameters: entriesOf(tool.inputSchema?.properties).map(
            ([key]) => key,
          ),
        },
      ]),
  );
}

/** Finds the drafted tool as `list` would. Throws unless its name is all that has changed. */
export function readBack(
  project: Project,
  { from, to }: Respelling,
  before: Facts,
): ProjectTool {
  const inventory = inventoryOf(project);
  const after = factsOf(inventory);
  const fail = (problem: string): Error =>
    refused(
      "cannot_rename",
      `${from} cannot be renamed to ${to}: ${problem}. Nothing was written.`,
      "Choose another name, or rename it by hand.",
    );
  const tool = inventory.tools.find(({ name }) => name === to);
  const unasked = [...after.keys()].find(
    (name) => name === from || (name !== to && !before.has(name)),
  );
  if (unasked) throw fail(`it would be offered as ${unasked}`);
  if (!tool) throw fail("it would not be found in the code again");
  for (const [name, facts] of before) {
    const now = after.get(name === from ? to : name);
    if (!now) throw fail(`${name} would be lost`);
    const changed = Object.keys(facts).find(
      (key) => !isDeepStrictEqual(facts[key], now[key]),
    );
    if (changed) throw fail(`the ${changed} of ${name} would change`);
  }
  return tool;
}
