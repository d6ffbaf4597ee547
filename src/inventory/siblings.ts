import type { Project } from "../project/project.js";
import { Siblings } from "../typescript/footprint/siblings.js";
import { sourcesOf } from "../typescript/modules/sources.js";
import { inventoryOf } from "./inventory.js";

/** The repo's own tools, with the code that each has, as the draft is now. */
export function siblingsOf(project: Project): Siblings {
  return sourcesOf(project).untilChanged(Siblings, () => {
    const { repo, outlines } = inventoryOf(project);
    return new Siblings(project, repo, outlines);
  });
}
