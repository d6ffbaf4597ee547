import { Node, type SourceFile } from "ts-morph";
import type { Project } from "../../project/project.js";
import { sourcesOf } from "../modules/sources.js";
import { isFunction, lastName, valueOf } from "../syntax/nodes.js";
import { pathOf } from "../syntax/parse.js";
import { isOnlyFallback } from "./fallbacks.js";
import { isOpen, listSites } from "./list-site.js";
import type { FoundSite } from "./site.js";

const LIST_NAME = /(tools|tools?_?(set|kit|list|map|registry)|^registry)$/i;

/** The lists that a file exports and that, by name or contents, hold tools. */
export function exportedLists(
  project: Project,
  file: SourceFile,
  wrapper: string | undefined,
): FoundSite[] {
  const { trace } = sourcesOf(project);
  return exportsOf(file).flatMap(({ name, value }) => {
    const resolved = trace.value(value);
    if (isFunction(resolved) || isScalar(resolved)) return [];
    const sites = listSites(project, value, name, wrapper).filter((site) => {
      const members = site.siblings.map((member) =>
        trace.value(valueOf(member)),
      );
      if (members.some(isScalar)) return false;
      // A list of our own tools is a registry, whatever it is called.
      const holdsOurs = members.some(
        (each) =>
          Node.isCallExpression(each) &&
          lastName(each.getExpression()) === (wrapper ?? "defineTool"),
      );
      return (
        holdsOurs ||
        (LIST_NAME.test(name) &&
          (isOpen(site) || /tool/i.test(name + pathOf(file))))
      );
    });
    return sites.length > 0 && isOnlyFallback(project, value) ? [] : sites;
  });
}

function exportsOf(file: SourceFile): { name: string; value: Node }[] {
  const exportedLater = new Set([
    ...file
      .getExportDeclarations()
      .flatMap((each) => each.getNamedExports().map((one) => one.getName())),
    ...file
      .getExportAssignments()
      .map((each) => each.getExpression().getText()),
  ]);
  const named = file.getVariableDeclarations().flatMap((each) => {
    const value = each.getInitializer();
    const isExported =
      each.getVariableStatement()?.hasExportKeyword() ||
      exportedLater.has(each.getName());
    return value && isExported ? [{ name: each.getName(), value }] : [];
  });
  const unnamed = file
    .getExportAssignments()
    .filter(
      (each) =>
        /(^|\/)tools(\/index)?\.ts$/.test(pathOf(file)) &&
        !Node.isIdentifier(each.getExpression()),
    )
    .map((each) => ({ name: "tools", value: each.getExpression() }));
  return [...named, ...unnamed];
}

function isScalar(node: Node | undefined): boolean {
  return (
    Node.isLiteralExpression(node) ||
    Node.isTrueLiteral(node) ||
    Node.isFalseLiteral(node)
  );
}
