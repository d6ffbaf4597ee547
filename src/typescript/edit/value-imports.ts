import { Node, type SourceFile, SyntaxKind } from "ts-morph";
import { isTypeScript } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, rootOf } from "../syntax/nodes.js";
import { declarationOf, namesIn } from "../syntax/scope.js";
import { applyEdits, type Splice } from "./splice.js";

/** New code may call a name that its file imported only as a type, as `z` often is. It is then imported as a value. */
export function importCalledAsValues(project: Project): void {
  for (const { path, after } of project.draft.changes()) {
    if (after === undefined || !isTypeScript(path)) continue;
    const container = sourcesOf(project).get(path);
    const splices = splicesFor(container);
    if (splices.length > 0)
      applyEdits(project, [{ container, splices, added: 0 }]);
  }
}

function splicesFor(file: SourceFile): Splice[] {
  const called = new Set(
    descendantsOf(file, SyntaxKind.CallExpression)
      .map(rootOf)
      .filter(Node.isIdentifier)
      .map((name) => declarationOf(name)),
  );
  return file.getImportDeclarations().flatMap((statement) => {
    const names = namesIn(statement);
    const values = names.filter((each) => called.has(each));
    if (values.length === 0) return [];
    if (!statement.isTypeOnly())
      return values
        .filter((each) => Node.isImportSpecifier(each) && each.isTypeOnly())
        .map(withoutType);
    return [
      withoutType(statement.getImportClauseOrThrow()),
      ...names
        .filter((each) => !called.has(each))
        .map((each) => ({ start: each.getStart(), text: "type " })),
    ];
  });
}

function withoutType(node: Node): Splice {
  const start = node.getStart();
  const [keyword = ""] = /^type\s*/.exec(node.getText()) ?? [];
  return { start, end: start + keyword.length, text: "" };
}
