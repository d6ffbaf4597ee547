import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import type { Inventory } from "../../inventory/inventory.js";
import { addressOfLine, labelOf, type RepoTool } from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import { clashesAmong } from "../../typescript/registrations/clashes.js";
import { quote } from "../../util/text.js";
import { nameUnique } from "../contract/names.js";
import { safetyDeclared } from "../contract/safety.js";
import { SHARED_RULES } from "../contract/shared.js";
import { fieldOrder, SOURCE_RULES } from "../contract/source.js";
import { descriptionGiven } from "../contract/text.js";
import { atField, report } from "../rule.js";
import { applyRules } from "../tool-rule.js";
import { optOutHint, PROJECT_RULES } from "./rules.js";

const ANY_FORM = [...SHARED_RULES, ...SOURCE_RULES, descriptionGiven];

export const CONTRACT_RULES = [...ANY_FORM, fieldOrder];

export function checkContracts(inventory: Inventory): Finding[] {
  const { guarded, repo, uses } = inventory;
  const options = { advice: false };
  return [
    ...applyRules(CONTRACT_RULES, guarded, options),
    ...applyRules(
      ANY_FORM.filter((rule) => rule !== nameUnique && rule !== safetyDeclared),
      repo,
      options,
    ),
    ...applyRules([safetyDeclared], withPlaceForFlags(repo), options),
    // A repo's agents and servers may each have a tool of one name.
    ...clashesAmong(repo, uses).map(([tool, first]) =>
      report(nameUnique, {
        ...atField(tool, "name"),
        message: `Another tool beside it is also named ${quote(tool.name ?? "")}, at ${addressOfLine(first.source.definition)}.`,
        fix: "Rename or remove one of them.",
      }),
    ),
  ];
}

/** The tools that could declare their flags: their framework has a field for them, or another of its tools found one. */
function withPlaceForFlags(repo: readonly RepoTool[]): RepoTool[] {
  const able = new Set([
    ...KNOWN_FRAMEWORKS.filter(({ hints }) => hints).map(({ id }) => id),
    ...repo
      .filter((tool) => (tool.isReadOnly ?? tool.isDestructive) !== undefined)
      .map(({ framework }) => framework),
  ]);
  return repo.filter(({ framework }) => able.has(framework));
}

/** Only the repo's tools that source shows nothing can reach. */
export function checkRepoRegistration({ project, repo }: Inventory): Finding[] {
  return repo
    .filter(
      (tool) =>
        tool.registered === false &&
        project.config.tools?.[labelOf(tool)]?.register !== false,
    )
    .map((tool) =>
      report(PROJECT_RULES.toolUnregistered, {
        ...atField(tool, "name"),
        message: "No code hands it to a model or a server.",
        fix: `Register it, delete it, or ${optOutHint(tool, "register")}.`,
      }),
    );
}
