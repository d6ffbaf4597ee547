import { fileOf, type FoundTool, labelOf } from "../model/contract.js";
import { type Finding, ignoreComment } from "../model/finding.js";
import type { Config } from "../project/config.js";
import { append, remembered } from "../util/collections.js";
import type { Rule } from "./rule.js";

export interface Silencing {
  rules: readonly Rule[];
  /** The config's `rules`. */
  configured: Config["rules"];
  /** The tools that source shows. Several may share a file, and a comment is for one. */
  tools?: readonly FoundTool[];
  read(file: string): string | undefined;
}

const IGNORE = /^\s*\/\/\s*agent-tool-ignore\s+([\w-]+)(\s*:\s*\S)?/;

interface Ignore {
  rule: string;
  /** The first line of code below it. */
  line: number;
  /** Its own line. */
  at: number;
  /** Its place in the text. */
  offset: number;
  hasReason: boolean;
  isUsed: boolean;
  /** The tool whose definition it is in, or else the next below it. */
  owner?: FoundTool | undefined;
}

/** Leaves out the findings that the config or a comment with a reason silences. */
export function silence<Kind extends Finding>(
  findings: readonly Kind[],
  { rules, configured, read, tools = [] }: Silencing,
): Kind[] {
  const aboutTool = new Set(
    rules.filter((rule) => rule.isAboutTool).map(({ id }) => id),
  );
  const byName = new Map<string | undefined, FoundTool[]>();
  for (const tool of tools) append(byName, labelOf(tool), tool);
  const byFile = new Map<string, Ignore[]>();
  const ignoresOf = (file: string): Ignore[] =>
    remembered(byFile, file, () =>
      ignoresIn(read(file) ?? "").map((ignore) => {
        const [owner] = tools
          .filter((tool) => fileOf(tool) === file)
          .filter(({ source }) => source.definition.end > ignore.offset)
          .sort((a, b) => a.source.definition.end - b.source.definition.end);
        return { ...ignore, owner };
      }),
    );
  const isSilenced = (
    { file, rule }: Pick<Finding, "file" | "rule">,
    fits: (ignore: Ignore) => boolean,
  ): boolean => {
    const ignore = (file === undefined ? [] : ignoresOf(file)).find(
      (each) => each.hasReason && each.rule === rule && fits(each),
    );
    if (ignore) ignore.isUsed = true;
    return ignore !== undefined;
  };
  const isSilencedAtTool = ({ tool: name, rule }: Finding): boolean =>
    (byName.get(name) ?? []).some((tool) =>
      isSilenced(
        { file: fileOf(tool), rule },
        ({ owner, isUsed, line }) =>
          owner === tool &&
          !isUsed &&
          (aboutTool.has(rule) || line <= tool.source.definition.line),
      ),
    );
  return (
    findings
      .filter(({ rule }) => configured?.[rule] !== "off")
      .filter((each) => !isSilenced(each, ({ line }) => line === each.line))
      .filter((each) => !isSilencedAtTool(each))
      // A comment that stands above no finding serves one that has no line of its own.
      .filter(
        (each) =>
          (each.line !== undefined && !aboutTool.has(each.rule)) ||
          !isSilenced(
            each,
            ({ isUsed, owner }) =>
              !isUsed && (owner?.form !== "repo" || each.tool === undefined),
          ),
      )
  );
}

/** Tells, in its fix, why a comment that was meant for a finding did not silence it. */
export function explainIgnores<Kind extends Finding>(
  findings: readonly Kind[],
  read: Silencing["read"],
): Kind[] {
  const byFile = new Map<string, Ignore[]>();
  return findings.map((finding) => {
    const { file, rule, line, fix } = finding;
    if (file === undefined) return finding;
    const ignores = remembered(byFile, file, () => ignoresIn(read(file) ?? ""));
    const bare = ignores.filter(
      (each) => each.rule === rule && !each.hasReason,
    );
    const meant = bare.find((each) => each.line === line) ?? bare[0];
    if (!meant) return finding;
    return {
      ...finding,
      fix: `${fix} The comment on line ${meant.at} silences nothing without a reason: ${ignoreComment(rule, "<why>")}`,
    };
  });
}

function ignoresIn(text: string): Ignore[] {
  if (!text.includes("agent-tool-ignore")) return [];
  const lines = text.split("\n");
  return lines.flatMap((content, index) => {
    const [, rule, reason] = IGNORE.exec(content) ?? [];
    if (rule === undefined) return [];
    let below = index + 1;
    while (/^\s*(\/\/|\/?\*)/.test(lines[below] ?? "")) below += 1;
    return {
      rule,
      line: below + 1,
      at: index + 1,
      offset: lines.slice(0, index).join("\n").length,
      hasReason: reason !== undefined,
      isUsed: false,
    };
  });
}
