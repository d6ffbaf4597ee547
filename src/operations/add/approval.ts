import lt from "semver/functions/lt.js";
import { NEEDS_APPROVE } from "../../frameworks/framework.js";
import { addressOfLine } from "../../model/contract.js";
import { CONFIG_FILE } from "../../project/config.js";
import type { Registrant } from "../../typescript/edit/entry.js";
import { requestParameterOf } from "../../typescript/edit/request-parameter.js";
import {
  type EntryApproval,
  preApprovalOf,
} from "../../typescript/registrations/approval.js";
import type { Site } from "../../typescript/sites/site.js";
import { invalid, refused } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { AddContext } from "./add-context.js";

/** Refuses an `--approval` that would have no effect. */
export function assertApprovalApplies(
  { project, options, target }: AddContext,
  tools: readonly Pick<Registrant, "isDestructive">[],
): void {
  const { approval } = options;
  if (approval === undefined) return;
  const refuse = (why: string, hint: string): Error =>
    invalid("contradictory_flags", `--approval ${approval} ${why}.`, hint);
  const { label, approval: who } = target.framework;
  if (typeof who === "string")
    throw refuse(
      `does not apply to the framework (${label})`,
      `Leave the flag out. There, ${who}`,
    );
  if (!tools.some(({ isDestructive }) => isDestructive))
    throw refuse(
      "applies only to a destructive tool",
      "Add --destructive, or leave the flag out.",
    );
  if (
    approval !== "ask" &&
    project.config.entry?.includes("arguments") === false &&
    /approval: *["']([\w-]+)/.exec(project.config.entry)?.[1] !== approval
  )
    throw refuse(
      `has no place in the "entry" of ${CONFIG_FILE}`,
      "Write {{arguments}} there in place of {{identifier}}.",
    );
}

/** A repeated command must not seem to have changed who approves. */
export function assertSameApproval(
  { options }: AddContext,
  tool: Registrant,
  entries: readonly EntryApproval[],
): void {
  const { approval } = options;
  const other =
    approval && tool.isDestructive
      ? entries.find((entry) => entry.approval !== approval)
      : undefined;
  if (!other) return;
  throw refused(
    "tool_exists",
    `${tool.name} is already registered, with another approval, at ${addressOfLine(other.at)}.`,
    approval === "ask"
      ? "Take the approval or approve option out there."
      : `Give it { approval: "${approval}" } there.`,
  );
}

/** Says who will approve the destructive tools among new entries. */
export function whoApproves(
  { project, target, options }: AddContext,
  { framework, place }: Site,
  tools: readonly Registrant[],
  isWrapped: boolean,
): string[] {
  const names = tools
    .filter((tool) => tool.isDestructive)
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const { approval, approvalSince } = framework;
  const version =
    target.package && project.packages.version(target.package.name);
  const { entry } = project.config;
  const isByHand =
    (!isWrapped && target.package !== undefined) ||
    (entry?.includes("arguments") === false &&
      // Our adapter, given no word on approval, does as it usually does.
      (!entry.includes(`${framework.wrapper}(`) || /approv/.test(entry)));
  const lacksRequest =
    place.kind === "dispatch" &&
    options.approval !== "host" &&
    (entry !== undefined || requestParameterOf(place.handler) === undefined);
  const usual =
    typeof approval === "string"
      ? approval
      : approval[options.approval ?? "ask"];
  const who = isByHand
    ? "it runs only if your own registration code gives it approve or approval."
    : lacksRequest
      ? "nobody can be asked until its entry is given the handler's second argument, whole, as { extra }."
      : version && approvalSince && lt(version, approvalSince)
        ? NEEDS_APPROVE
        : usual;
  const skipped = names.flatMap((name) => {
    const found = preApprovalOf(project, framework, name);
    return found
      ? `${quote(found.rule)} at ${addressOfLine(found.at)} pre-approves ${name}, so only its entry holds it back, and check reports that. Name the other tools there instead.`
      : [];
  });
  return [
    `${names.length > 1 ? "Each of " : ""}${names.join(", ")} is destructive: ${who}`,
    ...skipped,
  ];
}
