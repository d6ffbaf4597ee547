import { isInGit, trackedWith, unsavedWork } from "../files/git.js";
import { type Inventory, inventoryOf } from "../inventory/inventory.js";
import { toolsImportedBy } from "../inventory/tests.js";
import {
  addressOfLine,
  fileOf,
  type FoundTool,
  type GuardedTool,
  labelOf,
  type RepoTool,
} from "../model/contract.js";
import { CASES } from "../model/name.js";
import { setConfig } from "../project/config.js";
import { isTypeScript, stemOf, subjectOf } from "../project/files.js";
import type { Project } from "../project/project.js";
import { namePattern } from "../typescript/edit/remove-names.js";
import { graphOf } from "../typescript/modules/graph.js";
import { unregister } from "../typescript/registrations/unregister.js";
import { invalid, refused } from "../util/errors.js";
import { nearest, quote } from "../util/text.js";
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
  const handWritten = findHandWritten(inventory, name);
  if (handWritten) {
    const { removeRepoTool } = await import("./add-repo/remove.js");
    const notes = await removeRepoTool(project, handWritten, { mayLoseWork });
    updateCatalog(project);
    return [...notes, ...otherMentions(project, labelOf(handWritten))];
  }
  inventory.uses.assertComplete();
  const tool = findTool(inventory, name);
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

/** The tool in the repo's form that has this name, in any case, unless a guarded one has it. */
function findHandWritten(
  { guarded, repo }: Inventory,
  name: string,
): RepoTool | undefined {
  const isNamed = (tool: FoundTool): boolean =>
    CASES.snake(labelOf(tool)) === CASES.snake(name) ||
    tool.source.identifier === name;
  if (guarded.some(isNamed)) return undefined;
  const exact = repo.filter((tool) => tool.name === name);
  const [tool, duplicate] = exact.length > 0 ? exact : repo.filter(isNamed);
  if (!tool || !duplicate) return tool;
  throw refused(
    "ambiguous_tool",
    `${addressOfLine(tool.source.definition)} and ${addressOfLine(duplicate.source.definition)} both hold a tool named ${quote(name)}.`,
    "Rename the one to keep, then run the command again.",
  );
}

function findTool(inventory: Inventory, name: string): GuardedTool {
  const { guarded: tools, uses } = inventory;
  const exact = tools.filter((tool) => labelOf(tool) === name);
  const [tool, duplicate] =
    exact.length > 0
      ? exact
      : tools.filter(
          (each) =>
            each.source.identifier === name ||
            CASES.snake(labelOf(each)) === CASES.snake(name),
        );

  if (!tool) {
    const guess = nearest(name, inventory.tools.map(labelOf));
    throw invalid(
      "unknown_tool",
      `There is no tool named ${quote(name)}.`,
      guess
        ? `Did you mean ${guess}?`
        : "See create-agent-tool list. If its file is already gone, run create-agent-tool sync.",
    );
  }
  if (duplicate) {
    throw refused(
      "ambiguous_tool",
      `${fileOf(tool)} and ${fileOf(duplicate)} both hold a tool named ${quote(name)}.`,
      "Rename the one to keep, then run the command again.",
    );
  }
  const standsAlone =
    tool.source.identifier !== undefined &&
    uses.definedIn(fileOf(tool)).length === 1 &&
    [...uses.exportsOf(fileOf(tool)).values()].includes(tool);
  if (standsAlone) return tool;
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
