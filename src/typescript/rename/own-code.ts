import { posix } from "node:path";
import { Node, SyntaxKind } from "ts-morph";
import { fileOf, isInSpan, type ProjectTool } from "../../model/contract.js";
import type { Respelling } from "../../model/respelling.js";
import { stemOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { mirrorsOf } from "../footprint/mirrors.js";
import { declaredBy, membersAround } from "../footprint/pieces.js";
import type { Siblings } from "../footprint/siblings.js";
import { bindingOf } from "../modules/bindings.js";
import { referencesOf } from "../modules/references.js";
import { nodeAt, sourcesOf } from "../modules/sources.js";
import {
  descendantsOf,
  holderOf,
  isWithin,
  keyOf,
  rootOf,
  stringOf,
} from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { bindingsOf } from "../syntax/scope.js";
import { spanOf } from "../syntax/span.js";
import { evaluatorOf } from "../values/evaluator.js";
import { textIn } from "../values/value.js";

/** What is one tool's, and so is renamed with it. */
export interface OwnCode {
  definition: Node;
  /** The strings that its name is read from. */
  origins: Node[];
  titles: Node[];
  /** Its declarations, members and modules. */
  symbols: Set<Node>;
  /** The entries and branches that every tool like it has. */
  mirrors: Node[];
  files: string[];
  folders: string[];
}

/** `siblings` is given for a tool in the repo's form. */
export function ownCodeOf(
  project: Project,
  tool: ProjectTool,
  all: readonly ProjectTool[],
  spelling: Respelling,
  siblings: Siblings | undefined,
): OwnCode {
  const sources = sourcesOf(project);
  const home = fileOf(tool);
  const others = all.filter((each) => each !== tool);
  const footprint = siblings?.all.find((each) => each.tool === tool);
  const definition =
    footprint?.definition ?? nodeAt(project, tool.source.definition);
  const origins = originsOf(project, tool);
  const { followed = [], allowlists = [] } =
    footprint && siblings ? mirrorsOf(footprint, siblings) : {};
  const isAlone =
    !others.some((other) => fileOf(other) === home) &&
    spelling.of(stemOf(home)) !== undefined;
  const candidates = [...(footprint?.ownFiles ?? (isAlone ? [home] : []))];
  const folders = [...new Set(candidates.map(posix.dirname))].filter(
    (folder) =>
      footprint
        ? footprint.isOwnFolder(folder)
        : spelling.of(posix.basename(folder)) !== undefined &&
          !others.some((other) => fileOf(other).startsWith(`${folder}/`)),
  );
  const isInFolder = (path: string): boolean =>
    folders.some((folder) => path.startsWith(`${folder}/`));

  const pieces = footprint?.pieces.map(({ node }) => node) ?? [];
  const isOwn = (declaration: Node): boolean => {
    const holds = ({ source }: ProjectTool): boolean =>
      isInSpan(source.definition, spanOf(declaration));
    if (bindingOf(declaration) || others.some(holds)) return false;
    if (holds(tool) || !spelling.isBare(keyOf(declaration) ?? "")) return true;
    // The bare name may as well be that of the business function which the tool calls.
    const role = footprint?.pieceAround(declaration)?.role;
    return (
      role === "definition" ||
      role === "use" ||
      (role !== undefined &&
        (isInFolder(pathOf(declaration)) || !isRun(project, declaration)))
    );
  };
  const declared = [
    ...[home, ...candidates].flatMap((path) => [
      ...bindingsOf(sources.get(path)).values(),
    ]),
    ...[
      ...pieces,
      ...[definition, ...origins].flatMap(
        (node) => membersAround(node)[0] ?? [],
      ),
    ].flatMap((node) => [node, ...declaredBy(node)]),
  ];
  const symbols = new Set(declared.filter(isOwn));
  const files = candidates.filter(
    (path) =>
      path === home ||
      isInFolder(path) ||
      !declared.some(
        (each) =>
          pathOf(each) === path && !bindingOf(each) && !symbols.has(each),
      ),
  );
  for (const path of files) symbols.add(sources.get(path));

  return {
    definition,
    origins,
    titles: [definition, ...pieces].flatMap((node) =>
      descendantsOf(node, SyntaxKind.StringLiteral).filter(
        (each) => keyOf(each.getParent()) === "title",
      ),
    ),
    symbols,
    mirrors: [...followed, ...allowlists].map(({ node }) => node),
    files,
    folders,
  };
}

function originsOf(project: Project, tool: ProjectTool): Node[] {
  const { name } = tool.source.fields;
  const values =
    tool.form === "repo"
      ? mergedOf(tool).readings.flatMap((each) => [
          each.name,
          each.fields.values.name?.value,
        ])
      : [name && evaluatorOf(project).evaluate(nodeAt(project, name))];
  return [
    ...new Set(values.flatMap((value) => textIn(value)?.origins ?? [])),
  ].filter((node) => stringOf(node) !== undefined);
}

/** Whether code calls it or a method of it, and does not only hand it on. */
function isRun(project: Project, declaration: Node): boolean {
  return referencesOf(project)
    .to(declaration)
    .some(({ node }) => {
      const call = holderOf(node)?.getFirstAncestor(Node.isCallExpression);
      return [holderOf(node), call].some(
        (each) =>
          Node.isCallExpression(each) &&
          isWithin(rootOf(each.getExpression()), node),
      );
    });
}
