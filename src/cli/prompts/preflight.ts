import { Draft } from "../../files/draft.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { declaredFrameworks } from "../../project/frameworks.js";
import { Packages } from "../../project/packages.js";
import { isTooOld, requirementsOf } from "../../project/requirements.js";
import type { Location } from "../../project/root.js";
import { parseJsonObject } from "../../util/json.js";

/** Stops before the first question where no answer could help. A sound project loads little. */
export async function preflight(
  location: Location,
  given: AddOptions,
): Promise<void> {
  const draft = new Draft(location.root);
  parseJsonObject(draft.read("agent-tools.json") ?? "{}", "agent-tools.json");
  const packages = new Packages(draft);
  const mayBeOld = [
    undefined,
    ...declaredFrameworks(packages).flatMap((framework) => framework.packages),
  ]
    .flatMap((each) => requirementsOf(packages, each))
    .some((need) => isTooOld(packages, need));
  const isTypeScript =
    draft.exists("tsconfig.json") || !draft.exists("package.json");
  if (isTypeScript && !mayBeOld) return;

  const { openProject } = await import("../../project/project.js");
  const { assertUsable } = await import("../../project/upgrades.js");
  const { findTarget } = await import("../../operations/add/target.js");
  const { askedForm, guardedOptions } =
    await import("../../operations/add/choose-form.js");
  const { inventoryOf } = await import("../../inventory/inventory.js");
  const { nativePlaces } =
    await import("../../operations/add-repo/first-tool.js");
  const project = openProject(location, draft);
  const hasOwnForm = (): boolean =>
    inventoryOf(project).repo.length > 0 ||
    nativePlaces(project, given.framework, undefined).length > 0;
  // The repo's own form asks for no upgrade.
  if ((askedForm(given, project.config) ?? (hasOwnForm() && "repo")) === "repo")
    return;
  // A dependency does not show that tools use it; only the code does.
  await assertUsable(
    project,
    mayBeOld ? findTarget(project, guardedOptions(given)).package : undefined,
  );
}
