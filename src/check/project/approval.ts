import { FRAMEWORKS } from "../../frameworks/index.js";
import type { Inventory } from "../../inventory/inventory.js";
import {
  type GuardedTool,
  isInSpan,
  isUnknown,
  labelOf,
  type RepoTool,
} from "../../model/contract.js";
import type { Finding } from "../../model/finding.js";
import { safetyClassOf } from "../../model/safety.js";
import type { Project } from "../../project/project.js";
import {
  alwaysYesIn,
  approvalsAt,
  type EntryApproval,
  preApprovalOf,
} from "../../typescript/registrations/approval.js";
import { once } from "../../util/collections.js";
import { quote } from "../../util/text.js";
import { report } from "../rule.js";
import { exactName } from "../tool-rule.js";
import { PROJECT_RULES } from "./rules.js";

const { approvalTrusted } = PROJECT_RULES;
const ASK = "Have approve ask someone, or decide from the input.";

export function checkApproval(inventory: Inventory): Finding[] {
  const { project, guarded, repo } = inventory;
  const destructive = guarded.filter(({ isDestructive }) => isDestructive);
  return [
    ...destructive.flatMap((tool) =>
      entriesOf(inventory, tool).flatMap((entry) =>
        checkEntry(project, tool, entry),
      ),
    ),
    ...(destructive.length > 0 ? checkOtherApprovers(inventory) : []),
    ...repo.flatMap((tool) => checkRepoTool(project, tool)),
  ];
}

function entriesOf(
  { project, uses }: Inventory,
  tool: GuardedTool,
): EntryApproval[] {
  return approvalsAt(
    project,
    uses.of(tool).map(({ node }) => node),
  );
}

/** An `approve` that is in no one tool's entry, as in a loop or a call of a registry, may be asked about any tool. */
function checkOtherApprovers(inventory: Inventory): Finding[] {
  const { project, guarded, uses } = inventory;
  const found = alwaysYesIn(
    project,
    [...uses.reach].filter((path) => project.files.roleOf(path) === "source"),
  );
  const inEntries = once(() =>
    guarded
      .flatMap((tool) => entriesOf(inventory, tool))
      .flatMap(({ alwaysYes }) => alwaysYes ?? []),
  );
  return found
    .filter(
      ({ alwaysYes }) => !inEntries().some((each) => isInSpan(each, alwaysYes)),
    )
    .map(({ at }) =>
      report(approvalTrusted, {
        ...at,
        severity: "warning",
        message: "This approve option says yes to every destructive call.",
        fix: ASK,
      }),
    );
}

function checkEntry(
  project: Project,
  tool: GuardedTool,
  { at, framework, approval, alwaysYes }: EntryApproval,
): Finding[] {
  if (approval === "approve" && !alwaysYes) return [];
  const skipped = preApprovalOf(project, framework, labelOf(tool), at);
  if (skipped)
    return [
      report(approvalTrusted, {
        ...skipped.at,
        tool: tool.name,
        severity: "error",
        message: `It is destructive, and ${quote(skipped.rule)} pre-approves it.${approval === "host" || alwaysYes ? "" : " Only its entry still holds it back."}`,
        fix: "Pre-approve the other tools by name, or give its entry an approve(tool, input) option that asks.",
      }),
    ];
  if (alwaysYes)
    return [
      report(approvalTrusted, {
        ...at,
        tool: tool.name,
        severity: "warning",
        message:
          "It is destructive, and its approve option says yes to every call.",
        fix: ASK,
      }),
    ];
  if (approval !== "host" && approval !== "ask-or-host") return [];
  return [
    report(approvalTrusted, {
      ...at,
      tool: tool.name,
      message: `It is destructive, and runs on the host's word${approval === "host" ? "" : " where nobody can be asked"}.`,
      fix: framework.suggestedApproval
        ? "See that the host asks its user, or give its entry an approve(tool, input) option."
        : "Take out the approval option, and it runs only after a yes.",
    }),
  ];
}

function checkRepoTool(project: Project, tool: RepoTool): Finding[] {
  const framework = Object.values(FRAMEWORKS).find(
    ({ id }) => id === tool.framework,
  );
  const name = exactName(tool);
  if (
    !framework ||
    name === undefined ||
    tool.registered === false ||
    isUnknown(tool, "isDestructive") ||
    safetyClassOf(tool) !== "destructive"
  )
    return [];
  const skipped = preApprovalOf(
    project,
    framework,
    name,
    tool.source.definition,
  );
  if (!skipped) return [];
  // To name the tool itself is a choice, and a name alone is weak evidence of what it does.
  const isChosen = skipped.rule.endsWith(`__${name}`);
  return [
    report(approvalTrusted, {
      ...skipped.at,
      tool: name,
      severity: isChosen ? "info" : tool.isDestructive ? "error" : "warning",
      message: `${tool.isDestructive ? "It is destructive" : "Its name says that it destroys data"}, and ${quote(skipped.rule)} pre-approves it.`,
      fix: "Pre-approve only the other tools, by name, so that the host asks about this one.",
    }),
  ];
}
