import {
  type Contract,
  type FieldPath,
  type Form,
  isInSpan,
  spanOfField,
} from "../model/contract.js";
import type { Severity } from "../model/finding.js";
import type { Repair, RepairableFinding } from "./repair.js";

export interface Rule {
  id: string;
  /** Its usual severity. A single finding may differ. */
  severity: Severity;
  /** Why it matters, in one line. */
  reason: string;
  /** Its findings concern a whole tool, so a comment anywhere in the file silences one. */
  isAboutTool?: boolean;
  /** The first ruleset in which it can fail a run. Before that, its findings are notes. */
  since?: number;
}

export interface Details {
  message: string;
  fix: string;
  severity?: Severity | undefined;
  tool?: string | undefined;
  file?: string | undefined;
  line?: number | undefined;
  repair?: Repair | undefined;
  /** As a rule's `since`, for a case that came later than its rule. */
  since?: number | undefined;
  /** That of the tool. */
  form?: Form | undefined;
}

export function report(rule: Rule, details: Details): RepairableFinding {
  const { message, fix, tool, file, line, repair } = details;
  let { severity = rule.severity, since } = details;
  // The first ruleset was made for guarded tools. In others, what it only warns of is a matter of taste.
  if (details.form === "repo" && rule.since === undefined) {
    since = 2;
    if (severity === "warning") severity = "info";
  }
  return {
    rule: rule.id,
    severity,
    message,
    fix,
    ...(tool !== undefined && { tool }),
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
    ...(repair && { repair }),
    ...(since !== undefined && { since }),
  };
}

/** The details that put a finding at one field of a tool. */
export function atField(
  { source, name, form }: Contract & { form?: Form },
  path: FieldPath,
): Pick<Details, "file" | "line" | "tool" | "form"> {
  if (!source) return { tool: name };
  const field = spanOfField(source, path);
  // A repo's helper may put a field together for all of its tools, in a place that says nothing of this one.
  const isShared =
    form === "repo" &&
    !path.includes(".") &&
    !isInSpan(field, source.definition);
  return { ...(isShared ? source.definition : field), tool: name, form };
}
