import type { AddOptions } from "../../importers/flags/options.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import { readAddContext } from "./add-context.js";
import { type Added, addTools } from "./add-tools.js";
import { assertBesideSiblings, likeOffer } from "./beside-siblings.js";
import { guardedOptions } from "./choose-form.js";

/** Drafts guarded tools. `isAsked` says that the user chose this form. */
export async function addGuarded(
  project: Project,
  specs: readonly ToolSpec[],
  options: AddOptions,
  isAsked: boolean,
): Promise<Added> {
  const addContext = await readAddContext(project, guardedOptions(options));
  assertBesideSiblings(addContext, isAsked);
  const offer = isAsked ? [] : likeOffer(project, specs);
  const added = await addTools(addContext, specs);
  return { ...added, notes: [...addContext.notes, ...added.notes, ...offer] };
}
