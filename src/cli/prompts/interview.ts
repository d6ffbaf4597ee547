import * as clack from "@clack/prompts";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Project } from "../../project/project.js";
import { locate } from "../../project/root.js";
import { UserError } from "../../util/errors.js";
import { askName } from "./ask-name.js";
import type { Build } from "./ask-tool.js";
import { whileShowing } from "./frame.js";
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

  const read =
    given.from === undefined
      ? undefined
      : await readFunction(await open(), given.from, given);

  clack.intro("create-agent-tool");
  const parts = [given.service, given.action, given.resource];
  const isNamed = given.name !== undefined || !parts.includes(undefined);
  const suggested = read?.name ?? parts.filter(Boolean).join("_");
  const named = isNamed
    ? given
    : { ...given, ...(await askName(suggested, assertFree)) };
  const { ToolQuestions } = await import("./ask-tool.js");
  const tool = new ToolQuestions(assertFree, read?.build);
  const answers = await tool.askOpen(named);
  const { review } = await import("./preview.js");
  return review(await open(), tool, answers);
}

/** A function that cannot be a tool is refused before the first question. */
async function readFunction(
  project: Project,
  from: string,
  given: AddOptions,
): Promise<{ build: Build; name?: string }> {
  const { functionSpec } =
    await import("../../operations/add-from/function-spec.js");
  const build: Build = (options) => functionSpec(project, { ...options, from });
  try {
    const { spec } = await whileShowing("Reading the function…", async () =>
      build({ ...given, yes: true }),
    );
    return { build, name: spec.name };
  } catch (error) {
    if (error instanceof UserError && error.code === "missing_name")
      return { build };
    throw error;
  }
}
