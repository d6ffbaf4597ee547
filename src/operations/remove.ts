import { isInGit, trackedWith, unsavedWork } from "../files/git.js";
import { findTool } from "../inventory/find-tool.js";
import { type Inventory, inventoryOf } from "../inventory/inventory.js";
import { toolsImportedBy } from "../inventory/tests.js";
import { fileOf, type GuardedTool, labelOf } from "../model/contract.js";
import { CASES } from "../model/name.js";
import { setConfig } from "../project/config.js";
import { isTypeScript, stemOf, subjectOf } from "../project/files.js";
import type { Project } from "../project/project.js";
import { namePattern } from "../typescript/edit/remove-names.js";
import { graphOf } from "../typescript/modules/graph.js";
import { unregister } from "../typescript/registrations/unregister.js";
import { refused } from "../util/errors.js";
import { updateCatalog } from "./catalog.js";
import { forgetImported } from "./refresh-imports/refresh.js";

/** Drafts the removal of a tool, its test and its registration. Returns notes. */
export async function removeTool(
  project: Project,
  name: string,
  { mayLoseWork }: { mayLoseWork: boolean },
): Promise<string[]> {
  const { root, draft, config } = project;
  const inventory = inventoryOf(project);
  inventory.assertGuardedParse();
  // Of two tools with one name, the guarded one is meant.
  const guarded = inventory.guarded.map((each) => CASES.snake(labelOf(each)));
  const tools = inventory.tools.filter(
    (each) =>
      each.form === "guarded" || !guarded.includes(CASES.snake(labelOf(each))),
  );
  const tool = findTool({ tools }, name);
  if (tool.form === "repo") {
    const { removeRepoTool } = await import("./add-repo/remove.js");
    const notes = await removeRepoTool(project, tool, { mayLoseWork });
    updateCatalog(project);
    return [...notes, ...otherMentions(project, labelOf(tool))];
  }
  inventory.uses.assertComplete();
  assertStandsAlone(inventory, tool);
  const label = labelOf(tool);
  const tests = testsOf(inventory, tool);
  const notes = await unregister(inventory.uses, tool);

  const toRemove = [...tests.own, fileOf(tool)];
  const unsaved = toRemove.filter(
    (path) => !isInGit(root, path, draft.text(path)),
  );
  if (unsaved.length > 0 && !mayLoseWork) throw unsavedWork(unsaved);
  for (const path of toRemove) draft.write(path, undefined);

  const { [label]: optOut, ...others } = config.tools ?? {};
  if (optOut)
    setConfig(
      draft,
      Object.keys(others).length === 0 ? ["tools"] : ["tools", label],
      undefined,
    );
  forgetImported(project, label);
  updateCatalog(project);
  return [
    ...notes,
    ...(tool.name ? otherMentions(project, tool.name) : []),
    ...tests.shared.map(
      (path) =>
        `${path} tests more than this tool, so it stays. Take ${label} out of it.`,
    ),
  ];
}

function assertStandsAlone({ uses }: Inventory, tool: GuardedTool): void {
  const standsAlone =
    tool.source.identifier !== undefined &&
    uses.definedIn(fileOf(tool)).length === 1 &&
    [...uses.exportsOf(fileOf(tool)).values()].includes(tool);
  if (standsAlone) return;
  throw refused(
    "shared_file",
    `${fileOf(tool)} holds more than ${labelOf(tool)}, and deleting it would lose the rest.`,
    "Move the tool to a file of its own, or take it out by hand.",
  );
}

/** A test is the tool's own if it tests no other, and is named for it or imports nothing else. */
function testsOf(
  inventory: Inventory,
  tool: GuardedTool,
): { own: string[]; shared: string[] } {
  const { project } = inventory;

  const all = project.files
    .withRole("test", "test-support")
    .filter((test) => toolsImportedBy(inventory, test).includes(tool));
  const own = all.filter(
    (test) =>
      toolsImportedBy(inventory, test).every((each) => each === tool) &&
      (CASES.snake(subjectOf(test)) === CASES.snake(stemOf(fileOf(tool))) ||
        graphOf(project)
          .targets(test)
          .every((to) => to === fileOf(tool) || project.files.isRuntime(to))),
  );
  return { own, shared: all.filter((test) => !own.includes(test)) };
}

/** Names the prompts, docs and data that git tracks and that, as drafted, still hold the name. */
function otherMentions({ root, draft }: Project, name: string): string[] {
  return [...new Set([name, CASES.camel(name)])].flatMap((spelt) =>
    trackedWith(root, spelt)
      .filter(
        (path) =>
          !isTypeScript(path) && namePattern(spelt).test(draft.text(path)),
      )
      .map((path) => `${path} still mentions ${spelt}.`),
  );
}
