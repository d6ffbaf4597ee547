import * as clack from "@clack/prompts";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Project } from "../../project/project.js";
import { locate } from "../../project/root.js";
import { askName } from "./ask-name.js";
import { preflight } from "./preflight.js";

/**
 * Fills the gaps in the options, previews the changes and returns what was
 * agreed. The slow libraries load only after the first question is up.
 */
export async function interview(given: AddOptions): Promise<AddOptions> {
  const location = locate(given.cwd);
  await preflight(location, given);
  let project: Project | undefined;
  const open = async (): Promise<Project> =>
    (project ??= (await import("../../project/project.js")).openProject(
      location,
    ));
  const assertFree = async (name: string): Promise<void> => {
    if (given.force) return;
    const { assertNameFree } = await import("./ask-place.js");
    assertNameFree(await open(), name);
  };

  clack.intro("create-agent-tool");
  const parts = [given.service, given.action, given.resource];
  const isNamed = given.name !== undefined || !parts.includes(undefined);
  const named = isNamed
    ? given
    : {
        ...given,
        ...(await askName(parts.filter(Boolean).join("_"), assertFree)),
      };
  const { ToolQuestions } = await import("./ask-tool.js");
  const tool = new ToolQuestions(assertFree);
  const answers = await tool.askOpen(named);
  const { review } = await import("./preview.js");
  return review(await open(), tool, answers);
}
