import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { graphOf } from "../modules/graph.js";
import { sourcesOf } from "../modules/sources.js";
import { descendantsOf, isImportOrExport } from "../syntax/nodes.js";
import { applyEdits } from "./splice.js";

/** Gives each module that a file imports, re-exports, requires or mocks the specifier that `to` has for it, if any. */
export function repointImports(
  project: Project,
  path: string,
  to: (specifier: string) => string | undefined,
): void {
  const links = graphOf(project).links(path);
  const isMock = /\.(do)?mock\(/i.test(project.draft.text(path));
  if (!isMock && !links.some(({ specifier }) => to(specifier))) return;
  const file = sourcesOf(project).get(path);
  const splices = descendantsOf(file, SyntaxKind.StringLiteral).flatMap(
    (node) => {
      const holder = node.getParent();
      const isSpecifier =
        isImportOrExport(holder) ||
        Node.isExternalModuleReference(holder) ||
        Node.isImportTypeNode(holder?.getParent()) ||
        (Node.isCallExpression(holder) &&
          /import|require|mock/i.test(holder.getExpression().getText()));
      const text = isSpecifier ? to(node.getLiteralText()) : undefined;
      return text
        ? { start: node.getStart() + 1, end: node.getEnd() - 1, text }
        : [];
    },
  );
  if (splices.length === 0) return;
  sourcesOf(project).getValid(path);
  applyEdits(project, [{ container: file, splices, added: 0 }]);
}
