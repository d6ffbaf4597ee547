import type { Finding } from "../../model/finding.js";
import { CONFIG_FILE } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { nearest, quote } from "../../util/text.js";
import { AUDIT_RULE_IDS } from "../contract/listed/ids.js";
import { report, type Rule } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";

/** The ids under the config's `rules` that neither `check` nor `audit` has. */
export function unknownRules(
  { config, draft }: Project,
  own: readonly Rule[],
): Finding[] {
  const ids = [...own.map(({ id }) => id), ...AUDIT_RULE_IDS];
  const lines = draft.text(CONFIG_FILE).split("\n");
  return Object.keys(config.rules ?? {})
    .filter((key) => !ids.includes(key))
    .map((key) => {
      const guess = nearest(key, ids);
      const at = lines.findIndex((line) => line.includes(JSON.stringify(key)));
      return report(PROJECT_RULES.ruleUnknown, {
        file: CONFIG_FILE,
        line: Math.max(at, 0) + 1,
        message: `There is no rule ${quote(key)}.`,
        fix: guess
          ? `Did you mean ${guess}?`
          : "Remove it, or use an id that check or audit prints.",
      });
    });
}
