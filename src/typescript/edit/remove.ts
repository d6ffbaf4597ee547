import { Node } from "ts-morph";
import type { Project } from "../../project/project.js";
import { importsOnlyFor, withEmptiedStatements } from "./remove-imports.js";
import { cutsIn, type StartOf } from "./remove-splices.js";
import { applyEdits, type Edit } from "./splice.js";

/** Turns the edit that only cuts members out into one that also tidies their list. */
export type Tidy = (edit: Edit, toRemove: ReadonlySet<Node>) => Edit;

/** The edits that take out entries, and the imports that only they needed. */
export function removalOf(
  nodes: readonly Node[],
  tidy: Tidy = (edit) => edit,
  startOf?: StartOf,
): Edit[] {
  const all = withEmptiedStatements(
    new Set([...nodes, ...importsOnlyFor(new Set(nodes))]),
  );
  const toRemove = new Set(
    [...all].filter((node) => !node.getAncestors().some((up) => all.has(up))),
  );
  const parents = [...toRemove].map((node) => node.getParentOrThrow());
  return [...new Set(parents)].map((container) => {
    const splices = cutsIn(container, toRemove, startOf);
    // With one member left it is no union, so there is nothing to count in.
    if (Node.isUnionTypeNode(container))
      return { container: container.getSourceFile(), splices, added: 0 };
    const added = -parents.filter((each) => each === container).length;
    return tidy({ container, splices, added }, toRemove);
  });
}

/** Drafts the removal. Every other byte stays. */
export function removeNodes(
  project: Project,
  nodes: readonly Node[],
  tidy?: Tidy,
): void {
  applyEdits(project, removalOf(nodes, tidy));
}
