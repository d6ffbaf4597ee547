import { Node, SyntaxKind } from "ts-morph";
import { gitText } from "../../files/git.js";
import { fileOf, type GuardedTool, labelOf } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";
import { entryAround } from "../edit/remove-entry.js";
import { rejoining } from "../edit/remove-rejoin.js";
import { membersIn } from "../edit/remove-splices.js";
import { removalOf, type Tidy } from "../edit/remove.js";
import { dropRequestParameter } from "../edit/request-parameter.js";
import { applyEdits } from "../edit/splice.js";
import { graphOf } from "../modules/graph.js";
import { readersOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import { readFormatter } from "../style/formatter.js";
import { keyOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { namesIn } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import { camelKeysOf } from "./record-keys.js";
import { removeName } from "./remove-name.js";
import type { ToolUses } from "./uses.js";

/** Takes a tool's entries, imports and name out of other files. Returns notes. */
export async function unregister(
  uses: ToolUses,
  tool: GuardedTool,
): Promise<string[]> {
  const { project } = uses;
  const entries: Node[] = [];
  const byHand: Node[] = [];
  for (const { node, isWholesale } of uses.of(tool)) {
    if (isWholesale || pathOf(node) === fileOf(tool)) continue;
    const entry = entryAround(project, node, tool.name);
    (entry ? entries : byHand).push(entry ?? node);
  }
  const links = [...uses.reach]
    .filter((path) => path !== fileOf(tool))
    .flatMap((path) => linksTo(uses, tool, path));
  const toRemove = new Set([...entries, ...links]);
  const blockers = [...byHand, ...links.flatMap(readersOf)].filter(
    (node) => ![node, ...node.getAncestors()].some((at) => toRemove.has(at)),
  );
  if (blockers.length > 0) throw stillUsed(tool, blockers);

  const tidy = await tidyFor(project, tool);
  const registries = [...new Set(entries.map(pathOf))];
  const names =
    tool.name === undefined
      ? []
      : [tool.name, ...camelKeysOf(entries, tool.name)];
  applyEdits(project, [
    ...removalOf([...toRemove, ...addedOptions(project, toRemove)], tidy),
    ...dropRequestParameter(entries),
  ]);
  return names.flatMap((name) =>
    removeName({ project, tidy, registries }, name, fileOf(tool)),
  );
}

/** A `tools` option that is left empty, and that git shows was not there before. */
function addedOptions({ root }: Project, toRemove: ReadonlySet<Node>): Node[] {
  const count = (text: string): number => text.split(/\btools\s*:/).length;
  return [...toRemove].flatMap((entry) => {
    const list = entry.getParentOrThrow();
    const option = list.getParentIfKind(SyntaxKind.PropertyAssignment);
    if (!option || keyOf(option) !== "tools" || membersIn(list).length > 1)
      return [];
    const before = gitText(root, pathOf(list));
    const now = list.getSourceFile().getFullText();
    return before !== undefined && count(before) < count(now) ? [option] : [];
  });
}

/** What a file imports or re-exports of the tool, or from its file. */
function linksTo(uses: ToolUses, tool: GuardedTool, path: string): Node[] {
  const { project } = uses;
  const offersTool = (target: string): boolean =>
    target === fileOf(tool) ||
    [...uses.exportsOf(target).values()].includes(tool);
  if (!graphOf(project).targets(path).some(offersTool)) return [];
  const file = sourcesOf(project).getValid(path);
  return [
    ...file.getImportDeclarations(),
    ...file.getExportDeclarations(),
  ].flatMap((statement) => {
    const from = statement.getModuleSpecifierValue();
    const names = namesIn(statement);
    if (from && sourcesOf(project).resolve(path, from) === fileOf(tool))
      return [statement, ...names];
    return names.filter((name) =>
      Node.isExportSpecifier(name)
        ? uses
            .exportsOf(path)
            .get((name.getAliasNode() ?? name.getNameNode()).getText()) === tool
        : uses.toolOf(name) === tool,
    );
  });
}

/** A formatter joins a list that fits on one line, but not an object. */
async function tidyFor(
  project: Project,
  tool: GuardedTool,
): Promise<Tidy | undefined> {
  const { options, isEnforced } = await readFormatter(
    project,
    fileOf(tool),
    {},
  );
  return isEnforced ? rejoining(options) : undefined;
}

function stillUsed(tool: GuardedTool, nodes: readonly Node[]): Error {
  const places = nodes.map(lineOf);
  return refused(
    "still_used",
    `Code that is not a plain registration uses ${labelOf(tool)} or its file: ${[...new Set(places)].join(", ")}.`,
    "Take those uses out, then run the command again. Nothing was changed.",
  );
}
