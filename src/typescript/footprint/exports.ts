import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { bindingOf, moduleOf } from "../modules/bindings.js";
import { commonJsExport, loadedBy } from "../modules/exports.js";
import { graphOf } from "../modules/graph.js";
import { readersOf, referencesOf } from "../modules/references.js";
import { sourcesOf } from "../modules/sources.js";
import { holderOf, keyOf, stringOf, unwrap, valueOf } from "../syntax/nodes.js";
import { bindingsOf } from "../syntax/scope.js";

/** The names and statements, apart from the declaration, that export it: in its own file, and in barrels. */
export function exportsOf(project: Project, declaration: Node): Node[] {
  const references = referencesOf(project);
  return references.exportersOf(declaration).flatMap((path) => {
    const names = references.exportedBy(path).get(declaration) ?? [];
    return sourcesOf(project)
      .get(path)
      .getStatements()
      .flatMap((statement): Node[] => {
        if (Node.isExportDeclaration(statement))
          return statement
            .getNamedExports()
            .filter((each) =>
              names.includes(
                (each.getAliasNode() ?? each.getNameNode()).getText(),
              ),
            );
        const [name, value] = Node.isExportAssignment(statement)
          ? ["default", statement.getExpression()]
          : (commonJsExport(statement) ?? []);
        const object =
          value && unwrap(value).asKind(SyntaxKind.ObjectLiteralExpression);
        if (object)
          return object
            .getProperties()
            .filter(
              (each) =>
                names.includes(keyOf(each) ?? "") &&
                Node.isIdentifier(valueOf(each)),
            );
        return Node.isIdentifier(value) && names.includes(name ?? "")
          ? [statement]
          : [];
      });
  });
}

/** How a module is taken whole: statements such as `export *` and a bare import, and the uses of its namespace. */
export function loadersOf(
  project: Project,
  path: string,
): { importers: string[]; statements: Node[]; uses: Node[] } {
  const importers = graphOf(project).importersOf(path);
  const files = importers.map((each) => sourcesOf(project).get(each));
  const statements = files
    .flatMap((file) => file.getStatements())
    .filter((statement) => {
      const specifier = wholeModuleOf(statement);
      return (
        specifier !== undefined &&
        moduleOf(project, { statement, specifier }) === path
      );
    });
  const uses = files
    .flatMap((file) => [...bindingsOf(file).values()])
    .flatMap((declaration) => bindingOf(declaration) ?? [])
    .filter(
      (binding) => binding.name === "*" && moduleOf(project, binding) === path,
    )
    .flatMap(({ declaration }) => readersOf(declaration))
    .filter((use) => !Node.isPropertyAccessExpression(holderOf(use)));
  return { importers, statements, uses };
}

function wholeModuleOf(statement: Node): string | undefined {
  if (Node.isImportDeclaration(statement))
    return statement.getImportClause()
      ? undefined
      : statement.getModuleSpecifierValue();
  if (Node.isExportDeclaration(statement))
    return statement.hasNamedExports()
      ? undefined
      : statement.getModuleSpecifierValue();
  return Node.isExpressionStatement(statement)
    ? stringOf(loadedBy(statement.getExpression()))
    : undefined;
}
