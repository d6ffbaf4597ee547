import type { Option } from "commander";
import type { Finding, FindingsResult, Severity } from "../../model/finding.js";
import { EXIT, invalid } from "../../util/errors.js";
import { counted, inert } from "../../util/text.js";
import { choice } from "../flags.js";
import { annotation } from "./annotations.js";
import { paint, printJson, printLines } from "./print.js";
import { wrapped } from "./wrap.js";

export interface FindingsFlags {
  json?: boolean | undefined;
  format?: string | undefined;
}

export function formatOption(): Option {
  return choice("--format <name>", "text, or github for annotations", [
    "text",
    "github",
  ]);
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

/** Prints a result in the form asked for, and sets the exit code. */
export function printFindings(
  { ok, findings }: FindingsResult,
  { json, format }: FindingsFlags,
  { label, root }: Subject,
): void {
  process.exitCode = ok ? 0 : EXIT.refused;
  if (json) return printJson({ ok, findings });
  printLines([
    ...(format === "github"
      ? findings.map((finding) => annotation(finding, root))
      : findingLines(findings).flatMap((line) => wrapped(line))),
    `${label}: ${tally(findings)}.`,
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

/** Sorted findings under their rules. A fix that a run of them shares is said once. */
export function findingLines(findings: readonly Finding[]): string[] {
  const isSameRule = (a: Finding, b: Finding | undefined): boolean =>
    a.rule === b?.rule && a.severity === b.severity;
  return findings.flatMap((finding, index) => {
    const { severity, rule, file, line, tool, message, fix } = finding;
    const next = findings[index + 1];
    const isLast = !isSameRule(finding, next);
    const place = file && (line === undefined ? file : `${file}:${line}`);
    return [
      ...(isSameRule(finding, findings[index - 1])
        ? []
        : [
            `${paint(LOOKS[severity].colour, LOOKS[severity].noun)}  ${paint("bold", rule)}`,
          ]),
      `  ${inert([place, tool, message].filter(Boolean).join("  "))}`,
      ...(isLast || next?.fix !== fix
        ? [`    ${paint("dim", "fix:")} ${inert(fix)}`]
        : []),
      ...(isLast ? [""] : []),
    ];
  });
}
