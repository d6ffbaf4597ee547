import type { AddOptions } from "../../importers/flags/options.js";
import { contextOf } from "../../model/function-call.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { CONFIG_FILE } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { refused } from "../../util/errors.js";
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
  const call = specs[0]?.call;
  const parameters = call ? contextOf(call) : [];
  const addContext = await readAddContext(
    project,
    guardedOptions(
      call
        ? { ...options, context: parameters.map(({ variable }) => variable) }
        : options,
    ),
    parameters,
  );
  const home = call?.callee.from.file;
  if (addContext.target.sites.some(({ at }) => at.file === home))
    throw refused(
      "no_safe_site",
      `${home} registers the tools, so a tool's own file cannot import ${call?.callee.name} from it.`,
      "Move the function to another file, or pass --form repo.",
    );
  assertBesideSiblings(addContext, isAsked);
  const offer = isAsked ? [] : likeOffer(project, specs);
  const added = await addTools(addContext, specs);
  const fields = addContext.context?.fields.map(({ name }) => name) ?? [];
  const unsupplied =
    fields.length > 0 && project.config.contextModule === undefined
      ? [
          `Before run or serve, write a module with \`export default { ${fields.join(", ")} }\`, and name it as "contextModule" in ${CONFIG_FILE}.`,
        ]
      : [];
  return {
    ...added,
    notes: [...addContext.notes, ...added.notes, ...offer, ...unsupplied],
  };
}
