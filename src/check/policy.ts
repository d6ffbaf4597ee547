import type { Finding } from "../model/finding.js";
import { RULESET } from "../project/config-keys.js";
import { type Config, CONFIG_FILE } from "../project/config.js";
import type { Project } from "../project/project.js";

/** What the configs say of how a package is judged. */
export interface Policy extends Pick<Config, "rules" | "tokenBudget"> {
  ruleset: number;
}

/** A package below the root follows its own config, and for the rest, the root's policy. */
export function policyOf({ config, draft }: Project, root?: Policy): Policy {
  const own = config.ruleset ?? (draft.exists(CONFIG_FILE) ? 1 : RULESET);
  return {
    // The first ruleset did not look into packages, so under it nothing there counts.
    ruleset: root?.ruleset === 1 ? 0 : own,
    rules: { ...root?.rules, ...config.rules },
    tokenBudget: config.tokenBudget ?? root?.tokenBudget,
  };
}

/** A finding at the severity that the config gives its rule, if it gives one. */
export function asConfigured(
  finding: Finding,
  rules: Config["rules"],
): Finding | undefined {
  const level = rules?.[finding.rule];
  return level === undefined || level === "off"
    ? undefined
    : { ...finding, severity: level === "note" ? "info" : level };
}
