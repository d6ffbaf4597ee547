import * as clack from "@clack/prompts";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Project } from "../../project/project.js";
import { locate } from "../../project/root.js";
import { askName } from "./ask-name.js";
import { askText } from "./ask.js";
import { preflight } from "./preflight.js";

/**
 * Fills the gaps in the options, previews the changes and returns what was
 * agreed. The slow libraries load only after the first question is up.
 */
export async function interview(given: AddOptions): Promise<AddOptions> {
  const location = locate(given.cwd);
  await preflight(location, given);
  const open = async (): Promise<Project> =>
    (await import("../../project/project.js")).openProject(location);

  clack.intro("create-agent-tool");
  const name = await askName(given, async () => {
    const [project, { assertNameFree }] = await Promise.all([
      open(),
      import("./ask-place.js"),
    ]);
    return (wanted) =>
      given.force ? undefined : assertNameFree(project, wanted);
  });
  const described = await askTool({ ...given, ...name });
  const project = await open();
  const { askForm, askSibling } = await import("./ask-form.js");
  const { askExtras } = await import("./ask-extras.js");
  const { confirm } = await import("./confirm.js");
  const form = await askForm(project, described);
  const tool = await askExtras(described, form);
  if (form === "repo") {
    const answers = { ...tool, ...(await askSibling(project, tool)) };
    return confirm(
      answers.like === undefined ? { ...answers, form } : answers,
      location,
    );
  }

  const { askPlace } = await import("./ask-place.js");
  const { guardedOptions } =
    await import("../../operations/add/choose-form.js");
  const placed = {
    ...tool,
    ...(await askPlace(project, guardedOptions(tool))),
  };
  const { buildSpec } = await import("../../importers/flags/build.js");
  const { askApproval } = await import("./ask-approval.js");
  return confirm(
    {
      ...placed,
      ...(buildSpec(placed).spec.isDestructive &&
        (await askApproval(project, guardedOptions(placed)))),
    },
    location,
  );
}

async function askTool(given: AddOptions): Promise<AddOptions> {
  const { buildSpec } = await import("../../importers/flags/build.js");
  const { askFields } = await import("./ask-params.js");
  const { askSafety } = await import("./ask-safety.js");
  // Examples are checked once the parameters that they fill are known.
  const check = (more: AddOptions): string =>
    buildSpec({ ...given, examples: [], yes: true, ...more }).spec.name;

  const description =
    given.description ??
    (await askText({
      message: `Describe ${check({})} for the model`,
      placeholder: "What it does, when to use it, what it returns",
    }));
  const params =
    given.params ??
    (await askFields("Parameter", (fields) => check({ params: fields })));
  const answers = { ...given, description, params };
  return { ...answers, ...(await askSafety(answers)) };
}
