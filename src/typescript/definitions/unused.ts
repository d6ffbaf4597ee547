import { Node, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { isRecord } from "../../util/json.js";
import { commonJsExport } from "../modules/exports.js";
import { graphOf } from "../modules/graph.js";
import { referencesOf } from "../modules/references.js";
import { entryStems } from "../modules/resolve.js";
import { sourcesOf } from "../modules/sources.js";
import { isDropped } from "../syntax/dropped.js";
import { isFunction, isInvocation, isWithin } from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import { matchOf } from "./patterns.js";

/** The declaration at the top of a module that holds a node. */
function topDeclarationOf(node: Node): Node | undefined {
  const path = [node, ...node.getAncestors()];
  const statement = path.at(-2);
  if (Node.isVariableStatement(statement)) return path.at(-4);
  const isDeclaration =
    Node.isFunctionDeclaration(statement) ||
    Node.isClassDeclaration(statement) ||
    Node.isExportAssignment(statement);
  return isDeclaration
    ? statement
    : statement && commonJsExport(statement)?.[1];
}

/** True only where source shows that nothing can reach a definition. */
export function isUnused(project: Project, node: Node): boolean {
  const own = topDeclarationOf(node);
  if (!own || !isInert(project, node, own)) return false;
  const references = referencesOf(project);
  const graph = graphOf(project);
  const reached = new Set([own]);
  for (const declaration of reached) {
    const isDefaultFunction = (path: string): boolean =>
      [node, ...node.getAncestors()].some(isFunction) &&
      references.exportedBy(path).get(own)?.includes("default") === true;
    // What a module that nobody imports exports may be called from outside, as a route or a plugin is.
    const mayBeEntry = (path: string): boolean =>
      project.packages.isOpenToSiblings ||
      entriesOfPackage(project).has(path) ||
      (graph.importersOf(path).length === 0 &&
        (declaration !== own ||
          isDefaultFunction(path) ||
          loadsByPath(project)));
    if (references.exportersOf(declaration).some(mayBeEntry)) return false;
    for (const { node: use } of references.to(declaration)) {
      if (isDropped(use)) continue;
      const holder = topDeclarationOf(use);
      if (!holder || !isInert(project, use, holder)) return false;
      reached.add(holder);
    }
  }
  return true;
}

/** Whether loading the module does nothing with a node but keep it in `holder`. */
function isInert(project: Project, node: Node, holder: Node): boolean {
  const path = [node, ...node.getAncestors()].filter((each) =>
    isWithin(each, holder),
  );
  if (
    path.some(
      (each) =>
        Node.isClassDeclaration(each) && each.getDecorators().length > 0,
    )
  )
    return false;
  const evaluator = evaluatorOf(project);
  return path
    .slice(path.findLastIndex(isFunction) + 1)
    .filter(isInvocation)
    .every((call) => {
      const callee = evaluator.evaluate(call.getExpression());
      if (callee.kind === "function")
        return !callee.node.getFirstDescendantByKind(
          SyntaxKind.ExpressionStatement,
        );
      const pattern = matchOf(project, callee)?.pattern;
      return pattern !== undefined && pattern.methods === undefined;
    });
}

export function entriesOfPackage(project: Project): Set<string | undefined> {
  const sources = sourcesOf(project);
  return sources.untilChanged(entriesOfPackage, () => {
    const { manifest } = project.packages;
    const subpaths = Object.keys(
      isRecord(manifest.exports) ? manifest.exports : {},
    ).filter((key) => key.startsWith("./"));
    return new Set(
      [".", ...subpaths].map((subpath) =>
        sources.findCode(entryStems(manifest, subpath)),
      ),
    );
  });
}

/** Whether any module is loaded by a path that is worked out at run time. */
function loadsByPath(project: Project): boolean {
  const computed =
    /\b(import|require)\(\s*[^"'\s)]|\b(import|require)\([^)]*\+|import\.meta\.glob|require\.context/;
  return sourcesOf(project).untilChanged(
    loadsByPath,
    () =>
      JSON.stringify(project.packages.manifest.exports ?? "").includes("*") ||
      project.files
        .withRole("source")
        .some((path) => computed.test(project.draft.text(path))),
  );
}
