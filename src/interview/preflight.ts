import { declaredFrameworks } from "../frameworks/index.js";
import type { Basics } from "../project/basics.js";
import {
  assertUsable,
  isTooOld,
  requirementsOf,
} from "../project/requirements.js";
import type { AddOptions } from "../spec/options.js";

/** Stops before the first question where no answer could help. */
export async function preflight(
  project: Basics,
  given: AddOptions,
): Promise<void> {
  const { packages } = project;
  const mayBeOld = declaredFrameworks(packages)
    .flatMap((framework) =>
      framework.packages.filter(({ name }) => packages.has(name)),
    )
    .some((each) =>
      requirementsOf(packages, each).some((need) => isTooOld(packages, need)),
    );
  if (!mayBeOld) return assertUsable(project);

  // A dependency does not show that tools use it; only the code does.
  const { openProject } = await import("../project/project.js");
  const { findTarget } = await import("../steps/target.js");
  return assertUsable(
    project,
    findTarget(openProject(project, project.draft), given).package,
  );
}
