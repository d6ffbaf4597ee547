import type { Option } from "commander";
import type { Finding, FindingsResult, Severity } from "../../model/finding.js";
import { append } from "../../util/collections.js";
import { EXIT, invalid } from "../../util/errors.js";
import { counted, inert } from "../../util/text.js";
import { choice } from "../flags.js";
import { annotation } from "./annotations.js";
import { paint, printJson, printLines } from "./print.js";
import { wrapped } from "./wrap.js";

export interface FindingsFlags {
  json?: boolean | undefined;
  format?: string | undefined;
  all?: boolean | undefined;
}

export function formatOption(...names: string[]): Option {
  return choice("--format <name>", `One of: ${names.join(", ")}`, names);
}

/** Call it before the work, so that a slip in the flags costs no time. */
export function assertOneFormat({ json, format }: FindingsFlags): void {
  if (!json || format === undefined) return;
  throw invalid(
    "contradictory_flags",
    `--json contradicts --format ${format}.`,
    "Leave one of them out.",
  );
}

export interface Subject {
  /** What was looked at, such as "3 tools". */
  label: string;
  /** The folder that the findings' files are relative to. */
  root?: string | undefined;
}

// A repo with many tools has hundreds of notes, most of them alike.
const NOTES_PER_RULE = 3;

/** Prints a result in the form asked for, and sets the exit code. Without `all`, only a rule's first notes are shown. */
export function printFindings(
  { ok, findings }: FindingsResult,
  { json, format, all }: FindingsFlags,
  { label, root }: Subject,
): void {
  process.exitCode = ok ? 0 : EXIT.refused;
  if (json) return printJson({ ok, findings });
  const mostOf = ([first]: Finding[]): number =>
    all || first?.severity !== "info" ? Infinity : NOTES_PER_RULE;
  const groups = byRule(findings);
  const isCut = groups.some((group) => group.length > mostOf(group));
  printLines([
    ...groups.flatMap((group) =>
      format === "github"
        ? group.slice(0, mostOf(group)).map((each) => annotation(each, root))
        : ruleLines(group, mostOf(group)).flatMap((line) => wrapped(line)),
    ),
    `${label}: ${tally(findings)}.${isCut ? " check --all shows every note." : ""}`,
  ]);
}

const LOOKS = {
  error: { colour: "red", noun: "error" },
  warning: { colour: "yellow", noun: "warning" },
  info: { colour: "cyan", noun: "note" },
} as const satisfies Record<Severity, object>;

function tally(findings: readonly Finding[]): string {
  const counts = Object.entries(LOOKS).flatMap(([severity, { noun }]) => {
    const { length } = findings.filter((each) => each.severity === severity);
    return length > 0 ? [counted(length, noun)] : [];
  });
  return counts.join(", ") || "no problems";
}

/** Sorted findings, in runs of one rule and severity. */
export function byRule(findings: readonly Finding[]): Finding[][] {
  const groups = new Map<string, Finding[]>();
  for (const each of findings)
    append(groups, `${each.severity} ${each.rule}`, each);
  return [...groups.values()];
}

/** The first findings of a run, under their rule. A fix that several share is said once. */
export function ruleLines(
  group: readonly Finding[],
  most = Infinity,
): string[] {
  const shown = group.slice(0, most);
  const more =
    group.length > most ? `  (${most} of ${group.length} shown)` : "";
  const lines = shown.flatMap((finding, index) => {
    const { severity, rule, file, line, tool, message, fix } = finding;
    const { colour, noun } = LOOKS[severity];
    const place = file && (line === undefined ? file : `${file}:${line}`);
    return [
      index === 0 && `${paint(colour, noun)}  ${paint("bold", rule)}${more}`,
      `  ${inert([place, tool, message].filter(Boolean).join("  "))}`,
      shown[index + 1]?.fix !== fix &&
        `    ${paint("dim", "fix:")} ${inert(fix)}`,
    ];
  });
  return [...lines.filter((line) => line !== false), ""];
}
