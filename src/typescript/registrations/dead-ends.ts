import { Node } from "ts-morph";
import { FRAMEWORKS } from "../../frameworks/index.js";
import { splitAddress } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { entriesOfPackage, isUnused } from "../definitions/unused.js";
import { graphOf } from "../modules/graph.js";
import { referencesOf } from "../modules/references.js";
import { isDropped } from "../syntax/dropped.js";
import { holderOf, isList, isSpread, lastName } from "../syntax/nodes.js";

const CONVERTERS = Object.values(FRAMEWORKS).flatMap(
  ({ server, wrapper }) => (!server && wrapper) || [],
);

/** True only where source shows that a value goes nowhere: it is dropped, tested, logged, or kept where nothing reads it. */
export function isDeadEnd(
  project: Project,
  node: Node,
  seen = new Set<Node>(),
): boolean {
  const holder = holderOf(node);
  if (!holder || seen.has(holder)) return true;
  if (
    Node.isVariableDeclaration(holder) &&
    Node.isIdentifier(holder.getNameNode())
  ) {
    seen.add(holder);
    return (
      !isWayIn(project, holder) &&
      referencesOf(project)
        .to(holder)
        .every((use) => isDeadEnd(project, use.node, seen))
    );
  }
  if (isDropped(node)) return true;
  if (carries(holder)) return isDeadEnd(project, holder, seen);
  const top = node.getAncestors().at(-2);
  return (
    Node.isFunctionDeclaration(top) &&
    !isWayIn(project, top) &&
    isUnused(project, top)
  );
}

/** Whether `holder` only holds or converts the value, and does nothing with it. */
function carries(holder: Node): boolean {
  const name = lastName(
    Node.isCallExpression(holder) ? holder.getExpression() : holder,
  );
  return (
    isList(holder) ||
    isSpread(holder) ||
    Node.isPropertyAssignment(holder) ||
    Node.isShorthandPropertyAssignment(holder) ||
    [...CONVERTERS, "with", "stringify", "freeze"].includes(name ?? "")
  );
}

/** Whether code that we do not see may take a declaration: it is the registry, or an entry point exports it. */
function isWayIn(project: Project, declaration: Node): boolean {
  const references = referencesOf(project);
  const [file, name] = splitAddress(project.config.registry ?? "");
  return references
    .exportersOf(declaration)
    .some((path) =>
      path === file
        ? name === undefined ||
          references.exportedBy(path).get(declaration)?.includes(name)
        : project.packages.isOpenToSiblings ||
          graphOf(project).importersOf(path).length === 0 ||
          entriesOfPackage(project).has(path),
    );
}
