import { totalTokens } from "../../check/contract/listed/budget.js";
import type { ListedTool } from "../../check/contract/listed/listed-tool.js";
import type { AuditOutcome } from "../../commands/audit/audit.js";
import { type Finding, SEVERITIES } from "../../model/finding.js";
import { padded } from "../../util/table.js";
import { counted, inert } from "../../util/text.js";
import { byRule, ruleLines } from "./findings.js";
import { paint } from "./print.js";
import { wrapped } from "./wrap.js";

const MAX_ROWS = 10;
const MAX_NAME = 34;
/** The findings shown under all rules together; each rule gets one at least. */
const MAX_SHOWN = { error: 8, warning: 4 };

/** The table, then the findings. Without `all`, cut to about a screen. */
export function reportLines(
  outcome: AuditOutcome,
  { all }: { all: boolean },
): string[] {
  const { findings, tools } = outcome;
  const lines = all
    ? byRule(findings).flatMap((group) => ruleLines(group))
    : abridged(findings);
  const isCut =
    !all &&
    (tools.length > MAX_ROWS ||
      findings.length > 1 ||
      findings[0]?.severity === "info");
  return [
    ...table(outcome, all ? Infinity : MAX_ROWS),
    "",
    ...lines.flatMap((line) => wrapped(line)),
    `${outcome.ok ? "Passed" : "Failed"}${findings.length > 0 ? "" : ", with no findings"}.${isCut ? " --all shows every tool and finding." : ""}`,
  ];
}

function table({ tools, findings }: AuditOutcome, most: number): string[] {
  const counts = new Map<string | undefined, number[]>();
  for (const { tool, severity } of findings) {
    const row = counts.get(tool) ?? [0, 0, 0];
    counts.set(
      tool,
      row.map((n, at) => n + Number(SEVERITIES[at] === severity)),
    );
  }
  const countsOf = ({ name }: ListedTool): number[] =>
    counts.get(name) ?? [0, 0, 0];
  const errorsOf = (tool: ListedTool): number => countsOf(tool)[0] ?? 0;
  const sorted = tools.toSorted(
    (a, b) => errorsOf(b) - errorsOf(a) || b.tokens - a.tokens,
  );
  const rest = sorted.slice(most);
  const rows = [
    ["Tool", "Safety", "Est. tokens", "Errors", "Warnings"],
    ...sorted.slice(0, most).map((tool) => [
      clipped(inert(tool.name)),
      safetyOf(tool),
      tool.tokens,
      ...countsOf(tool)
        .slice(0, 2)
        .map((n) => n || "-"),
    ]),
    ...(rest.length > 0
      ? [[`… ${rest.length} more`, "", totalTokens(rest)]]
      : []),
    [
      `Total, ${counted(tools.length, "tool")}`,
      "",
      totalTokens(tools),
      ...SEVERITIES.slice(0, 2).map(
        (wanted) =>
          findings.filter(({ severity }) => severity === wanted).length,
      ),
    ],
  ];
  return padded(rows.map((row) => row.map(String))).map((cells, index) => {
    const line = cells
      .map((cell, column) =>
        column < 2 ? cell : cell.trim().padStart(cell.length),
      )
      .join("  ");
    return index === 0 || index === rows.length - 1
      ? paint("bold", line)
      : line;
  });
}

function clipped(name: string): string {
  return name.length > MAX_NAME
    ? `${[...name].slice(0, MAX_NAME - 1).join("")}…`
    : name;
}

function safetyOf({ isReadOnly, isDestructive }: ListedTool): string {
  if (isReadOnly) return "read-only";
  if (isDestructive === undefined)
    return isReadOnly === false ? "writes" : "undeclared";
  return isDestructive ? "destructive" : "additive";
}

/** The first findings of each rule. Notes are only counted. */
function abridged(findings: readonly Finding[]): string[] {
  return SEVERITIES.flatMap((severity) => {
    const groups = byRule(
      findings.filter((each) => each.severity === severity),
    );
    if (severity === "info") {
      const counts = groups.map(
        (group) => `${group[0]?.rule} (${group.length})`,
      );
      return counts.length > 0
        ? [`${paint("cyan", "note")}  ${counts.join(", ")}`]
        : [];
    }
    const share = Math.max(1, Math.floor(MAX_SHOWN[severity] / groups.length));
    return groups.flatMap((group) => ruleLines(group, share));
  });
}
