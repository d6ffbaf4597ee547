import { inventoryOf } from "../../inventory/inventory.js";
import { fileOf, type GuardedTool } from "../../model/contract.js";
import { entryOf } from "../../model/summary.js";
import { setConfig } from "../../project/config.js";
import { requirementsOf } from "../../project/requirements.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import { entryEdits } from "../../typescript/revise/native-entry.js";
import { invalid, refused } from "../../util/errors.js";
import { shellWord } from "../../util/text.js";
import { nativePlaces } from "../add-repo/first-tool.js";
import { siblingChoicesOf } from "../add-repo/options.js";
import { readAddContext } from "../add/add-context.js";
import { assertApprovalApplies } from "../add/approval.js";
import { guardedOptions } from "../add/choose-form.js";
import { installsFor } from "../add/installs.js";
import { registerTools } from "../add/register-tools.js";
import type { Editor } from "./editor.js";
import type { EditOptions } from "./options.js";

/** Adds a guarded tool to the registry that the flags name. Returns the commands that install what this needs. */
export async function registerGuarded(
  editor: Editor,
  tool: GuardedTool,
  options: EditOptions,
): Promise<string[][]> {
  const { project, name } = editor;
  const { identifier } = tool.source;
  if (identifier === undefined || identifier === "default")
    throw refused(
      "not_offered",
      `${fileOf(tool)} exports ${name} under no name, so no registry can import it.`,
      "Give it a named export, then run this again.",
    );
  const addContext = await readAddContext(project, guardedOptions(options));
  const { target } = addContext;
  const entry = { ...entryOf(tool), description: tool.description ?? "" };
  assertApprovalApplies(addContext, [entry]);
  const { outlines } = inventoryOf(project);
  const { revision } = project.draft;
  const { notes } = await registerTools(addContext, [entry], outlines, true);
  editor.notes.push(...addContext.notes, ...notes);
  if (project.draft.revision === revision) return [];

  const { register, ...kept } = project.config.tools?.[name] ?? {};
  if (register === false)
    setConfig(
      project.draft,
      ["tools", name],
      Object.keys(kept).length > 0 ? kept : undefined,
    );
  const needs = requirementsOf(project.packages, target.package);
  return installsFor(addContext, needs, false);
}

/** Adds a tool in the repo's form to another list of its own framework. */
export async function registerRepo(
  editor: Editor,
  options: EditOptions,
): Promise<void> {
  const { project, name, tool, subject } = editor;
  const { framework = tool.framework } = options;
  if (framework === undefined || framework !== tool.framework)
    throw invalid(
      "unsupported_flag",
      `${name} is in the repo's form, written for ${tool.framework ?? "the repo's own code"}, so ${framework ?? "a framework"} cannot take it.`,
      "Only a guarded tool serves several frameworks. Make one with add --form guarded.",
    );
  const { registry } = siblingChoicesOf(project, options);
  const sites = nativePlaces(project, framework, registry).flatMap(
    ({ site }) => site ?? [],
  );
  const [site, another] = sites;
  if (!site || another)
    throw refused(
      another ? "ambiguous_registry" : "no_registry",
      `${another ? "More than one place takes" : "No place was found that takes"} ${framework} tools${registry === undefined ? "" : ` in ${registry}`}.`,
      another
        ? `Pick one:${sites.map(({ address }) => `\n  --register-in ${shellWord(address)}`).join("")}`
        : "Name a file that has an agent or a list of tools.",
    );
  const edits = await entryEdits(subject, site);
  if (!edits)
    throw refused(
      "not_offered",
      `${name} cannot be added to ${site.address}: that needs a list of tools there, and a tool that is exported as one value with its handler.`,
      "Register it there by hand.",
    );
  applyEdits(project, edits);
  if (inventoryOf(project).isRegistered(editor.tool) === false)
    throw refused(
      "not_offered",
      `In ${site.address}, ${name} cannot be shown to reach the model.`,
      "Register it there by hand. Nothing was written.",
    );
}
