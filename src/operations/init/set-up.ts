import { join } from "node:path";
import { isOnDisk } from "../../files/disk.js";
import type { Draft } from "../../files/draft.js";
import { copyRuntime } from "../../forms/guarded/copy-runtime.js";
import type { Form } from "../../model/contract.js";
import { checkKeys, RULESET } from "../../project/config-keys.js";
import {
  CONFIG_FILE,
  CONFIG_VERSION,
  setConfig,
} from "../../project/config.js";
import { fromFlag } from "../../project/flag-paths.js";
import { commandLine } from "../../project/package-manager.js";
import { openProject, type Project } from "../../project/project.js";
import { readAsset } from "../../util/assets.js";
import { invalid, refused } from "../../util/errors.js";
import { fill } from "../../util/template.js";
import { quote } from "../../util/text.js";
import type { AddContext } from "../add/add-context.js";
import { addTools } from "../add/add-tools.js";
import { isCatalog, updateCatalog } from "../catalog.js";
import { pinnedCli } from "./workflow.js";

const TEMPLATES = ["tool.ts.hbs", "test.ts.hbs", "test.node.ts.hbs"];

/** What `init` needs in either form. */
export type InitContext = Pick<AddContext, "project" | "layout"> & {
  options: { force?: boolean };
};

/** The repo's form needs no runtime, so only the config is drafted. */
export function setUpRepoForm({ draft }: Project): void {
  if (!draft.exists(CONFIG_FILE))
    draft.write(
      CONFIG_FILE,
      `${JSON.stringify({ version: CONFIG_VERSION, ruleset: RULESET }, null, 2)}\n`,
    );
}

/** Drafts the config and the runtime: all that `add` brings but a tool. */
export async function setUp(addContext: AddContext): Promise<string[]> {
  const { project, target } = addContext;
  await copyRuntime(addContext, addContext.layout.runtimeDir, ["index.ts"]);
  // Its notes are about a tool, and there is none.
  const { installs } = await addTools(addContext, []);
  // A guess must not stop the first `add` from detecting the framework.
  if (!target.isDetected) setConfig(project.draft, ["framework"], undefined);
  return installs.length > 0
    ? [`Install what is missing: ${commandLine(installs, project)}`]
    : [];
}

/** Drafts a file that becomes the team's. One that is there stays, unless forced. Returns notes. */
export function offer(
  { options }: Pick<InitContext, "options">,
  draft: Draft,
  path: string,
  text: string,
): string[] {
  const present = draft.read(path)?.replaceAll("\r\n", "\n");
  if (present === text) return [];
  if (present !== undefined && !options.force)
    return [`${path} was kept as it is. Pass --force to replace it.`];
  draft.write(path, text);
  return [];
}

export async function copyTemplates(
  context: InitContext,
  form: Form,
): Promise<string[]> {
  const { project } = context;
  const { draft, config } = project;
  const folder = config.templatesDir ?? "agent-tool-templates";
  const templates =
    form === "repo"
      ? await (await import("./learn-templates.js")).learnTemplates(project)
      : new Map(
          TEMPLATES.map((name) => [name, readAsset(`templates/${name}`)]),
        );
  if (templates.size === 0)
    throw refused(
      "no_sibling",
      "The repo has no tool of its own to learn a template from.",
      "Write one first, or pass --form guarded.",
    );
  if (config.templatesDir === undefined)
    setConfig(draft, ["templatesDir"], folder);
  return [...templates].flatMap(([name, text]) =>
    offer(context, draft, `${folder}/${name}`, text),
  );
}

export async function writeSkill(
  addContext: InitContext,
  form: Form,
): Promise<string[]> {
  const { project, layout } = addContext;
  const home =
    [".claude", ".agents"].find((name) => isOnDisk(join(project.root, name))) ??
    ".claude";
  const shown = (path: string): string =>
    path.replace(/[`\p{Cc}\p{Cf}]/gu, encodeURIComponent);
  const text = fill("SKILL.md", {
    cli: await pinnedCli(project),
    toolsDir: shown(layout.toolsDir),
    runtimeDir: form === "guarded" && shown(layout.runtimeDir),
  });
  return offer(
    addContext,
    project.draft,
    `${home}/skills/create-agent-tool/SKILL.md`,
    text,
  );
}

export function keepCatalog({ project }: InitContext, file: string): void {
  const { draft } = project;
  const catalog = fromFlag(project, file);
  const hint = "Name a Markdown file of its own, such as TOOLS.md.";
  if (checkKeys.catalog.safeParse(catalog).error)
    throw invalid(
      "invalid_option",
      `--catalog ${quote(file)} is no .md file.`,
      hint,
    );
  if (!isCatalog(draft.read(catalog)))
    throw refused("file_exists", `${catalog} already holds other text.`, hint);
  setConfig(draft, ["catalog"], catalog);
  updateCatalog(openProject(project, draft));
}
