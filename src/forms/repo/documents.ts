import { titleOf } from "../../model/renaming.js";
import { hasGeneratedMark } from "../../project/generated.js";
import { eolIn, escapeRegExp } from "../../util/text.js";

/** One row of a Markdown table, or one item of a Markdown or YAML list, that is headed by a tool's name. */
export interface Row {
  /** Line indexes. The end is past the last line. */
  start: number;
  end: number;
  /** Where the rows around it start and end. */
  blockStart: number;
  blockEnd: number;
  /** The tools that head the rows of its table or list, in order. */
  names: string[];
  isGenerated: boolean;
}

const MARKER = /^(\s*)(\||[-*+] |\d+\. )/;

const wordPattern = (name: string): RegExp =>
  new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`, "g");

/** The rows of a document that are about this tool, where others are about other tools. */
export function rowsOf(
  text: string,
  name: string,
  all: readonly string[],
): Row[] {
  const lines = text.split(/\r?\n/);
  const kindOf = (line = ""): string | undefined =>
    MARKER.exec(line)?.[0].replace(/\d+/, "1");
  const headOf = (line: string): string | undefined => {
    const rest = line.replace(MARKER, "");
    const head = line.trimStart().startsWith("|")
      ? rest.split("|").slice(0, 2).join(" ")
      : (/^(name: *)?\S+/.exec(rest)?.[0] ?? "");
    return all.find((each) => wordPattern(each).test(head));
  };
  return lines.flatMap((line, start) => {
    const kind = kindOf(line);
    if (kind === undefined || !line.includes(name) || headOf(line) !== name)
      return [];
    const isDeeper = (at: number): boolean =>
      (lines[at] ?? "").search(/\S/) > line.search(/\S/);
    const isInBlock = (at: number): boolean =>
      kindOf(lines[at]) === kind || isDeeper(at);
    let [first, end, blockEnd] = [start, start + 1, start + 1];
    while (first > 0 && isInBlock(first - 1)) first -= 1;
    while (isDeeper(end)) end += 1;
    while (isInBlock(blockEnd)) blockEnd += 1;
    const names = lines
      .slice(first, blockEnd)
      .flatMap((each) => (kindOf(each) === kind && headOf(each)) || []);
    const mark = lines
      .slice(0, start)
      .findLast((each) => /^\s*(<!--|#)/.test(each) && hasGeneratedMark(each));
    return {
      start,
      end,
      blockStart: first,
      blockEnd,
      names,
      isGenerated: mark !== undefined && !/\bend\b/i.test(mark),
    };
  });
}

/** The document with a row like this one for a new tool: in order if the rows are sorted, else last. */
export function withRow(
  text: string,
  row: Row,
  from: string,
  tool: { name: string; description: string },
  isYaml: boolean,
): string {
  const lines = text.split(/\r?\n/);
  const summary = tool.description.replace(/\s+/g, " ").trim();
  const [model = "", ...more] = lines.slice(row.start, row.end);
  const rename = (part: string): string =>
    part.replace(wordPattern(from), () => tool.name);
  const added = isYaml
    ? [model, ...more]
        .map((line) =>
          rename(
            line.replace(
              /(description: *).*/,
              (_all, key: string) => key + JSON.stringify(summary),
            ),
          ),
        )
        .filter((line, at) => at === 0 || /^\s*[\w-]+:/.test(line))
    : [
        markdownRow(
          model,
          lines[row.blockStart] ?? "",
          from,
          tool.name,
          summary,
          row.names.length + 1,
        ),
      ];

  const isSorted =
    row.names.length > 2 &&
    row.names.every((each, at) => each >= (row.names[at - 1] ?? "")) &&
    !/^\s*\d/.test(model);
  const next = isSorted
    ? row.names.find((each) => each > tool.name)
    : undefined;
  const before =
    next &&
    rowsOf(text, next, row.names).find(
      ({ blockEnd }) => blockEnd === row.blockEnd,
    );
  return spliceLines(text, before ? before.start : row.blockEnd, 0, added);
}

/** Pads the cells of the table that starts at a line to their columns, as a formatter would. */
export function realigned(
  text: string,
  { blockStart }: Pick<Row, "blockStart">,
): string {
  const lines = text.split(/\r?\n/).slice(blockStart);
  const end = lines.findIndex((line) => !line.startsWith("|"));
  const rows = (end < 0 ? lines : lines.slice(0, end)).map((line) =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  const widths = (rows[0] ?? []).map((_cell, at) =>
    Math.max(
      3,
      ...rows.map((cells, index) =>
        index === 1 ? 0 : (cells[at] ?? "").length,
      ),
    ),
  );
  const padded = rows.map(
    (cells, index) =>
      `| ${widths.map((width, at) => (cells[at] ?? "").replace(index === 1 ? /-+/ : /(?!)/, (rule) => "-".repeat(width - (cells[at] ?? "").length + rule.length)).padEnd(width)).join(" | ")} |`,
  );
  return spliceLines(text, blockStart, rows.length, padded);
}

export function withoutRow(text: string, { start, end }: Row): string {
  return spliceLines(text, start, end - start, []);
}

function spliceLines(
  text: string,
  at: number,
  count: number,
  added: readonly string[],
): string {
  const eol = eolIn(text);
  const isOpen = !text.endsWith("\n");
  const lines = (isOpen ? text + eol : text).split(/(?<=\n)/);
  lines.splice(at, count, ...added.map((line) => line + eol));
  return isOpen ? lines.join("").replace(/\r?\n$/, "") : lines.join("");
}

function markdownRow(
  model: string,
  header: string,
  from: string,
  name: string,
  summary: string,
  number: number,
): string {
  const prose = summary.replace(/[\\`*_[\]<>|&]/g, "\\$&");
  // A link would lead to a section that does not exist.
  const rename = (part: string): string =>
    part
      .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
      .replace(wordPattern(from), () => name);
  if (!model.trimStart().startsWith("|")) {
    const [, head = model, aside = "", separator = " - ", rest = ""] =
      /^(\s*\S+ \S+?)( \([^)]*\))?(:\s|\s[-–—]\s|\s|$)(.*)$/.exec(model) ?? [];
    return (
      rename(aside.includes(from) ? head + aside : head).replace(
        /\d+(?=\. )/,
        String(number),
      ) + (rest && separator + prose)
    );
  }
  const cells = model.split(/(?<!\\)\|/);
  const column = header
    .split("|")
    .findIndex((cell) => /descri|purpose|what|summary/i.test(cell));
  const described =
    cells[column] ??
    cells
      .filter(
        (cell) => !wordPattern(from).test(cell.trim().split(" ")[0] ?? ""),
      )
      .sort((a, b) => b.trim().length - a.trim().length)[0];
  const isPadded = cells.some((cell) => /\S {2,}$/.test(cell));
  return cells
    .map((cell) => {
      const text = cell.trim();
      if (text === "") return cell;
      const isOwn = wordPattern(from).test(text) || !/\s|`/.test(text);
      const next =
        cell === described && (column >= 0 || /\s/.test(text))
          ? prose
          : isOwn
            ? rename(text)
            : text.toLowerCase() === titleOf(from).toLowerCase()
              ? titleOf(name)
              : "";
      return ` ${next} `.padEnd(isPadded ? cell.length : 0);
    })
    .join("|");
}
