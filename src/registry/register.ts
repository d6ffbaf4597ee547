import { Node } from "ts-morph";
import { refused } from "../errors.js";
import { habitsOf, indentAt } from "../project/habits.js";
import type { Project } from "../project/project.js";
import type { Style } from "../render/style.js";
import { keyOf, valueOf } from "../syntax/nodes.js";
import { assertParses, pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { entryCode, formatEntry, type Registrant } from "./entry.js";
import { type Import, insertImports } from "./insert-imports.js";
import { indentUnit, insertInList } from "./insert-list.js";
import { insertInRun } from "./insert-statements.js";
import { asList } from "./lists.js";
import type { Item } from "./order.js";
import {
  type List,
  type ListPlace,
  lineOf,
  membersOf,
  type RunPlace,
  type Site,
} from "./site.js";
import { applyEdits } from "./splice.js";

export interface OpenSite extends Site {
  place: ListPlace | RunPlace;
}

/** Drafts one import and one entry per tool. Every other byte stays. */
export async function register(
  project: Project,
  site: OpenSite,
  tools: readonly Registrant[],
  adapterFile: string,
  projectStyle: Style,
): Promise<void> {
  const { place } = site;
  const anchor = place.kind === "list" ? place.list : place.after;
  const file = anchor.getSourceFile();
  assertParses(file);
  const style = {
    ...projectStyle,
    format: { ...projectStyle.format, ...habitsOf([file]) },
  };

  const isRecord = Node.isObjectLiteralExpression(anchor);
  if (isRecord) assertKeysFree(project, anchor, tools);
  const imports = missingImports(project, anchor, [
    ...(place.wrapper ? [{ names: [place.wrapper], file: adapterFile }] : []),
    ...tools.map(({ identifier, file }) => ({ names: [identifier], file })),
  ]);

  const kind =
    place.kind === "run" ? "statement" : isRecord ? "property" : "element";
  const indent =
    indentAt(file.getFullText(), anchor.getStart()) +
    (place.kind === "list" ? indentUnit(style.format) : "");
  const columns = indent.replaceAll(
    "\t",
    " ".repeat(style.format.tabWidth ?? 2),
  ).length;
  const items: Item[] = [];
  for (const tool of tools) {
    const code = await formatEntry(
      entryCode(tool, site.framework, place),
      kind,
      columns,
      style.format,
    );
    items.push({ code, sortKey: isRecord ? tool.name : tool.identifier });
  }
  applyEdits(project, [
    ...(await insertImports(project, file, imports, style)),
    place.kind === "list"
      ? insertInList(place.list, items, style.format)
      : insertInRun(place, items),
  ]);
}

/** Drops names that are imported already, and refuses those that mean something else. */
function missingImports(
  project: Project,
  at: Node,
  imports: readonly Import[],
): Import[] {
  return imports.flatMap(({ names, file }) => {
    const missing = names.filter((name) => {
      const declaration = declarationOf(at, name);
      if (!declaration) return true;
      const from = importedBy(declaration)?.specifier;
      if (
        from !== undefined &&
        project.sources.resolve(pathOf(at), from) === file
      )
        return false;
      throw refused(
        "name_taken",
        `${lineOf(declaration)} already declares ${name}, which the registration needs.`,
        "Choose another name for the tool, or rename that one.",
      );
    });
    return missing.length > 0 ? [{ names: missing, file }] : [];
  });
}

/** Of two equal keys the later wins in silence, so spreads are searched too. */
function assertKeysFree(
  project: Project,
  record: List,
  tools: readonly Registrant[],
  seen: List[] = [],
): void {
  const names = new Set(tools.map(({ name }) => name));
  for (const member of membersOf(record)) {
    const spread = Node.isSpreadAssignment(member)
      ? asList(project, valueOf(member))
      : undefined;
    if (spread && !seen.includes(spread))
      assertKeysFree(project, spread, tools, [...seen, record]);
    const key = keyOf(member);
    if (key === undefined || !names.has(key)) continue;
    throw refused(
      "tool_exists",
      `${lineOf(member)} already registers a tool named ${key}.`,
      "Choose another name, or remove that entry first.",
    );
  }
}
