import { type Node, SyntaxKind } from "ts-morph";
import { type Definition, definitionsIn } from "../project/existing-tools.js";
import type { Project } from "../project/project.js";
import { declaredName } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";

export interface ToolFile {
  file: string;
  definitions: Definition[];
  /** False when importing it could give no tool, and might start the app. */
  isWorthLoading: boolean;
}

/** The files that define tools, found without running anything. */
export function findToolFiles(project: Project): ToolFile[] {
  const { files, config, sources } = project;
  const ships = new Set(files.production);
  const tests = new Set(files.tests);
  const candidates = files.typescript.filter(
    (path) =>
      ships.has(path) ||
      (path.startsWith(`${config.toolsDir}/`) && !tests.has(path)),
  );
  return sources.matching(/\bdefineTool\b/, candidates).flatMap((source) => {
    const definitions = definitionsIn(project, source);
    const isWorthLoading = definitions.some(({ call }) => mayBeExported(call));
    return definitions.length > 0
      ? [{ file: pathOf(source), definitions, isWorthLoading }]
      : [];
  });
}

function mayBeExported(call: Node): boolean {
  const names = [
    declaredName(call),
    call.getFirstAncestorByKind(SyntaxKind.FunctionDeclaration)?.getName(),
    ...call
      .getAncestors()
      .map((each) => each.asKind(SyntaxKind.VariableDeclaration)?.getName()),
  ];
  return call
    .getSourceFile()
    .getStatements()
    .filter((each) => /^(exports?|module\.exports)\b/.test(each.getText()))
    .some(
      (statement) =>
        statement.containsRange(call.getPos(), call.getEnd()) ||
        statement
          .getDescendantsOfKind(SyntaxKind.Identifier)
          .some((word) => names.includes(word.getText())),
    );
}
