import type { DiffOutcome } from "../../commands/diff.js";
import type { DiffFinding } from "../../model/change.js";
import { EXIT } from "../../util/errors.js";
import { markdownText } from "../../util/markdown.js";
import { padded } from "../../util/table.js";
import { counted, inert } from "../../util/text.js";
import { annotation, checkoutPath } from "./annotations.js";
import type { FindingsFlags } from "./findings.js";
import { paint, printJson, printLines, printNote } from "./print.js";

const COLOURS = {
  escalation: "red",
  breaking: "red",
  unknown: "yellow",
  info: "cyan",
} as const;
// GitHub drops a job summary of over 1 MiB.
const MAX_ROWS = 1000;

/** Prints the outcome of `diff` in the form asked for, and sets the exit code. */
export function printDiff(
  outcome: DiffOutcome,
  { json, format }: FindingsFlags,
): void {
  const { ok, findings, tokens, root, warnings } = outcome;
  process.exitCode = ok ? 0 : EXIT.refused;
  if (format === "markdown") return printLines(markdownLines(outcome));
  for (const warning of warnings) printNote(warning);
  if (json) return printJson({ ok, findings, tokens });
  printLines([
    ...(format === "github"
      ? findings.map((each) =>
          annotation(
            { ...each, message: `${each.kind}: ${markedMessage(each)}` },
            root,
          ),
        )
      : textLines(outcome)),
    ...(findings.length === 0
      ? [inert(`No tool differs from ${outcome.base}.`)]
      : []),
    totalOf(outcome),
  ]);
}

function placeOf({ file = "", line }: DiffFinding): string {
  return line === undefined ? file : `${file}:${line}`;
}

function markedMessage({ message, accepted }: DiffFinding): string {
  return accepted ? `${message} (accepted)` : message;
}

function textLines({ findings, repeatedNames }: DiffOutcome): string[] {
  const labels = padded(
    findings.map((each) => [each.kind, inert(each.tool ?? placeOf(each))]),
  );
  return findings.map((finding, index) => {
    const [kind = "", subject] = labels[index] ?? [];
    const place = repeatedNames.has(finding.tool)
      ? ` (${placeOf(finding)})`
      : "";
    return `${paint(COLOURS[finding.kind], kind)}  ${subject}  ${inert(markedMessage(finding) + place)}`;
  });
}

function markdownLines(outcome: DiffOutcome): string[] {
  const { findings, root, base, warnings } = outcome;
  const rows = findings.slice(0, MAX_ROWS).map((each) => {
    const place = placeOf({
      ...each,
      file: checkoutPath(each.file ?? "", root),
    });
    return `| ${[each.kind, each.tool ?? "", markedMessage(each), place].map(markdownText).join(" | ")} |`;
  });
  const hidden = findings.length - rows.length;
  return [
    "## Tool changes",
    "",
    ...(rows.length === 0
      ? [`No tool differs from ${markdownText(base)}.`]
      : [
          "| Kind | Tool | Change | Where |",
          "| --- | --- | --- | --- |",
          ...rows,
        ]),
    ...(hidden > 0 ? ["", `And ${hidden} more, none of a worse kind.`] : []),
    "",
    totalOf(outcome),
    ...warnings.flatMap((each) => ["", markdownText(each)]),
  ];
}

function totalOf({
  toolCount,
  tokens: { before, after },
}: DiffOutcome): string {
  // Not `toLocaleString`, which loads ICU's tables.
  const grouped = (count: number): string =>
    String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  const about = grouped(Number(after.toPrecision(2)));
  const change = `${after < before ? "" : "+"}${grouped(after - before)}`;
  return `${counted(toolCount, "tool")}, about ${about} tokens (${change}).`;
}
