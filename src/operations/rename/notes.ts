import { addressOfLine, type ProjectTool } from "../../model/contract.js";
import { isDistinctive, type Respelling } from "../../model/respelling.js";
import { inferSafety } from "../../model/safety.js";
import { safetyFlagsOf } from "../../model/summary.js";
import { isGenerated } from "../../project/generated.js";
import type { Project } from "../../project/project.js";
import { escapeRegExp } from "../../util/text.js";
import { generatedNote } from "../add-repo/documents.js";

/** The lines that still have the old name, or a name that went with it. */
export function leftNotes(
  project: Project,
  paths: readonly string[],
  { from }: Respelling,
  formerNames: readonly string[],
): string[] {
  // A plain word is worth a look only in quotes, as a key, or in a host's name for it.
  const word = escapeRegExp(from);
  const pattern = new RegExp(
    [
      ...formerNames
        .filter(isDistinctive)
        .map(
          (name) =>
            String.raw`(?<=^|[^\w-]|__|tool-|\\n)${escapeRegExp(name)}(?![\w-])`,
        ),
      String.raw`(["'\x60]|__)${word}\\?["'\x60]|^\s*${word}\??:`,
    ].join("|"),
  );
  const holding = paths
    .filter((path) => !project.files.isRuntime(path))
    .map((file) => ({
      file,
      lines: project.draft
        .text(file)
        .split("\n")
        .flatMap((text, at) => (pattern.test(text) ? at + 1 : [])),
    }))
    .filter(({ lines }) => lines.length > 0);
  const generated = holding.filter(({ file }) => isGenerated(project, file));
  const places = holding
    .filter((each) => !generated.includes(each))
    .map(({ file, lines: [line = 1, ...more] }) =>
      [addressOfLine({ file, line }), ...more].join(", "),
    );
  return [
    ...generated.map(({ file }) => generatedNote(project, file)),
    ...(places.length > 0
      ? [
          [
            `These still have the old name. They may mean something else, or lie outside this package, so check them:`,
            ...places,
          ].join("\n"),
        ]
      : []),
  ];
}

const PATTERN =
  /["'](?:mcp__[\w-]+?__)?([\w-]{3,})\*["']|(?:[nN]ame|[tT]ool)\w*\.(startsWith|endsWith|includes)\(["']([\w-]+)["']\)/g;

/** A wildcard or a prefix that takes in one of the names only may be what allows the tool, or asks before it runs. */
export function patternNotes(
  { draft, files }: Project,
  paths: readonly string[],
  { from, to }: Respelling,
): string[] {
  return paths
    .filter((path) => !files.roleOf(path).startsWith("test"))
    .flatMap((file) =>
      [...draft.text(file).matchAll(PATTERN)].flatMap((match) => {
        const [text, prefix = "", method = "startsWith", part = prefix] = match;
        const matches = (name: string): boolean =>
          name[method as "startsWith"](part);
        if (matches(from) === matches(to)) return [];
        const line = match.input.slice(0, match.index).split("\n").length;
        return `${text} at ${addressOfLine({ file, line })} ${matches(from) ? `matched ${from}, and does not match` : `did not match ${from}, and matches`} ${to}.`;
      }),
    );
}

/** The flags are the user's decision, so a verb that says otherwise gets only a note. */
export function safetyNotes(
  tool: ProjectTool,
  { from, to }: Respelling,
): string[] {
  const [was, now, has] = [
    inferSafety(from),
    inferSafety(to),
    safetyFlagsOf(tool),
  ];
  if (
    (was.isReadOnly === now.isReadOnly &&
      was.isDestructive === now.isDestructive) ||
    now.reason.startsWith("no known verb")
  )
    return [];
  const flags = (
    [
      ["isReadOnly", "read-only"],
      ["isDestructive", "destructive"],
      ["isConcurrencySafe", "concurrency-safe"],
    ] as const
  )
    .filter(
      ([key]) =>
        now[key] !== null &&
        now[key] !== has[key] &&
        (tool.form === "guarded" || key !== "isConcurrencySafe"),
    )
    .map(([key, flag]) => `--${now[key] ? "" : "no-"}${flag}`);
  return flags.length > 0
    ? [
        `The safety flags stay as they were, though ${now.reason}. To change them:\ncreate-agent-tool edit ${to} ${flags.join(" ")}`,
      ]
    : [];
}
