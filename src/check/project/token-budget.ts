import type { Inventory } from "../../inventory/inventory.js";
import { namedTools } from "../../inventory/workspace.js";
import type { Finding } from "../../model/finding.js";
import { tokensOf } from "../../model/tokens.js";
import { CONFIG_FILE } from "../../project/config.js";
import { counted } from "../../util/text.js";
import type { CheckContext } from "../repair.js";
import { report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

export function checkTokenBudget(
  inventory: Inventory,
  { policy: { tokenBudget } }: CheckContext,
): Finding[] {
  if (tokenBudget === undefined) return [];
  const costs = namedTools(inventory)
    .filter(({ tool }) => inventory.isRegistered(tool) !== false)
    .map(({ name, inFull }) => ({
      name,
      inFull,
      tokens: tokensOf({ ...inFull, name }),
    }))
    .sort((a, b) => b.tokens - a.tokens);
  const total = costs.reduce((sum, { tokens }) => sum + tokens, 0);
  if (total <= tokenBudget) return [];
  const isPartial =
    inventory.unresolved.length > 0 ||
    costs.some(({ inFull }) => inFull.unknown.length > 0);
  const largest = costs
    .slice(0, 3)
    .map(({ name, tokens }) => `${name} (${tokens})`);
  return [
    report(PROJECT_RULES.tokenBudget, {
      ...costs[0]?.inFull.source.definition,
      message: `With ${counted(costs.length, "tool")}, the definitions take ${isPartial ? "at least" : "about"} ${total} tokens, and the budget is ${tokenBudget}.`,
      fix: `Shorten the largest: ${largest.join(", ")}. Or raise "tokenBudget" in ${CONFIG_FILE}.`,
    }),
  ];
}
