import type { Requirement } from "../../model/requirement.js";
import { missingOf } from "../../project/requirements.js";
import {
  isInPackage,
  packageFault,
  packageRequirement,
} from "../../project/runtime-package.js";
import { commandsFor } from "../../project/upgrades.js";
import { pickVersions } from "../../project/versions.js";
import type { AddContext } from "./add-context.js";

/** The commands that install what the project still lacks. */
export function installsFor(
  { project, layout }: AddContext,
  needs: Requirement[],
  isNew: boolean,
): Promise<string[][]> {
  const { packages } = project;
  const missing = isNew ? [] : missingOf(packages, needs);
  if (isInPackage(layout.runtimeDir) && packageFault(project) === "older")
    missing.push(packageRequirement());
  const { picked } = pickVersions(packages, missing, needs);
  return commandsFor(project, picked, isNew);
}
