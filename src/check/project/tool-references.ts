import { handlersOf } from "../../inventory/effects.js";
import type { Inventory } from "../../inventory/inventory.js";
import { namedTools } from "../../inventory/workspace.js";
import { isUnknown } from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import { textsIn } from "../../typescript/definitions/body.js";
import { once } from "../../util/collections.js";
import { nearest, quote } from "../../util/text.js";
import { textsOf } from "../contract/text.js";
import type { CheckContext } from "../repair.js";
import { atField, report } from "../rule.js";
import { pathOfHit } from "../tool-rule.js";
import { PROJECT_RULES } from "./rules.js";
import { MENTION, missingNames } from "../contract/mentions.js";

/** Finds the descriptions and messages that name a tool which the workspace lacks. */
export function checkToolReferences(
  inventory: Inventory,
  { workspace }: CheckContext,
): Finding[] {
  const all = once(() => workspace.flatMap(namedTools));
  const missing = once(() => missingNames(all()));
  // A tool that source does not show may be the one that is meant.
  const isInDoubt = once(() =>
    workspace.some(
      ({ unresolved, tools }) =>
        unresolved.length > 0 || tools.some((tool) => isUnknown(tool, "name")),
    ),
  );

  return inventory.tools.flatMap((tool) => {
    const said = handlersOf(inventory, tool)
      .flatMap(({ node }) => textsIn(node, MENTION))
      .map(({ text, at }) => ({ text, at, label: "Its message" }));
    const described = textsOf(tool).flatMap(({ text, at, label }) =>
      typeof text === "string" && text.search(MENTION) >= 0
        ? { text, at: atField(tool, pathOfHit(tool, at)), label }
        : [],
    );
    const byName = new Map(
      [...said, ...described].flatMap((each) =>
        missing()(each.text).map((name) => [name, each]),
      ),
    );
    return [...byName].map(([name, { at, label }]) => {
      const guess = nearest(
        name,
        all().map((each) => each.name),
      );
      return report(PROJECT_RULES.toolReference, {
        ...at,
        tool: tool.name,
        ...(isInDoubt() && { severity: "info" }),
        message: `${label} sends the model to ${quote(name)}, but ${isInDoubt() ? "source shows" : "there is"} no such tool.`,
        fix: guess
          ? `Did you mean ${guess}?`
          : "Name a tool that exists, or take the advice out.",
      });
    });
  });
}
