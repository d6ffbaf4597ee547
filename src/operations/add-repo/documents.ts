import {
  realigned,
  type Row,
  rowsOf,
  withoutRow,
  withRow,
} from "../../forms/repo/documents.js";
import { isGenerated, regenerateHint } from "../../project/generated.js";
import type { Project } from "../../project/project.js";
import { markdownText } from "../../util/markdown.js";
import { escapeRegExp } from "../../util/text.js";
import { isCatalog } from "../catalog.js";

// Plans, changelogs and workflows name tools too, and are no list of them.
const DOCUMENT =
  /^(docs?\/)?[^/]*(readme|tool|features|reference)[^/]*\.mdx?$|^(?!.*lock)[^/.][^/]*\.ya?ml$/i;

const README = "README.md";

/** The rows about a tool in each table or list that names most of a group of tools. */
function listsNaming(
  project: Project,
  name: string,
  all: readonly string[],
  groups: readonly (readonly string[])[],
): { path: string; rows: Row[] }[] {
  const namesMost = ({ names }: Row): boolean =>
    groups.some(
      (group, at) =>
        group.filter((each) => names.includes(each)).length * 2 >
          group.length &&
        (names.length > 1 || at === 0),
    );
  return (
    project.draft
      .list()
      .filter(
        (path) =>
          DOCUMENT.test(path) && project.draft.text(path).includes(name),
      )
      // The catalog is written anew from the tools.
      .filter((path) => !isCatalog(project.draft.text(path)))
      .map((path) => ({
        path,
        rows: rowsOf(project.draft.text(path), name, all).filter(namesMost),
      }))
      .filter(({ rows }) => rows.length > 0)
  );
}

/** Gives a new tool a row wherever its sibling has one. Returns notes. */
export function addRows(
  project: Project,
  from: string,
  tool: { name: string; description: string },
  groups: readonly (readonly string[])[],
): string[] {
  const [all = []] = groups;
  const lists = listsNaming(project, from, all, groups);
  const readme = project.draft.read(README) ?? "";
  const isInProse =
    !lists.some(({ path }) => path === README) &&
    all.filter((name) => readme.includes(`\`${name}\``)).length * 2 >
      Math.max(all.length, 2);
  return [
    ...editRows(project, lists, (text, row, path) =>
      withRow(text, row, from, tool, /\.ya?ml$/.test(path)),
    ),
    ...(isInProse
      ? [
          `${README} names most of the tools, in no table or list that could be added to. Add this one there.`,
        ]
      : []),
  ];
}

export function removeRows(
  project: Project,
  name: string,
  all: readonly string[],
): string[] {
  const lists = listsNaming(project, name, all, [[name]]).map(
    ({ path, rows }) => ({
      path,
      rows: rows.filter(({ names }) => names.length > 1),
    }),
  );
  return editRows(project, lists, withoutRow);
}

/** Replaces a tool's description in each row that has it word for word. */
export function describeInRows(
  project: Project,
  name: string,
  all: readonly string[],
  { before, after }: { before: string; after: string },
): string[] {
  const lists = listsNaming(project, name, all, [[name]]);
  const spellings = [markdownText(before), JSON.stringify(before), before];
  const whole = new RegExp(
    `(?<=[|:–—-] +)(?:${spellings.map(escapeRegExp).join("|")})(?= *(?:\\||$))`,
    "m",
  );
  return editRows(project, lists, (text, { start, end }, path) => {
    const next = /\.ya?ml$/.test(path)
      ? JSON.stringify(after)
      : markdownText(after.replace(/\s+/g, " "));
    return text
      .split("\n")
      .map((line, at) =>
        at >= start && at < end ? line.replace(whole, () => next) : line,
      )
      .join("\n");
  });
}

function editRows(
  project: Project,
  lists: readonly { path: string; rows: Row[] }[],
  edit: (text: string, row: Row, path: string) => string,
): string[] {
  return lists.flatMap(({ path, rows }) => {
    if (
      rows.length > 0 &&
      (isGenerated(project, path) || rows.some((row) => row.isGenerated))
    )
      return generatedNote(project, path);
    // From the bottom up, so that the lines above keep their numbers.
    project.draft.write(
      path,
      rows.reduceRight((text, row) => {
        const next = edit(text, row, path);
        // A table that is aligned just so has a formatter, which would object.
        return realigned(text, row) === text ? realigned(next, row) : next;
      }, project.draft.text(path)),
    );
    return [];
  });
}

export function generatedNote(project: Project, path: string): string {
  return `${path} lists the tools and is generated: ${regenerateHint(project, path)}`;
}
