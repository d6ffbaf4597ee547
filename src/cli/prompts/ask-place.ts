import { join, relative } from "node:path";
import { FRAMEWORKS } from "../../frameworks/index.js";
import type { PlacementOptions } from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { addressOfLine } from "../../model/contract.js";
import { CASES } from "../../model/name.js";
import { obstacleAt } from "../../operations/add/choose-site.js";
import { findTarget, rankSites } from "../../operations/add/target.js";
import type { Project } from "../../project/project.js";
import { findMentions } from "../../typescript/mentions/mentions.js";
import { nameTableOf } from "../../typescript/mentions/name-table.js";
import { suggestContext } from "../../typescript/sites/context.js";
import { siblingNames } from "../../typescript/sites/sibling-names.js";
import { addressOf, type Site } from "../../typescript/sites/site.js";
import { refused } from "../../util/errors.js";
import { askChoice, askSeveral, type PromptOption } from "./ask.js";

export function assertNameFree(project: Project, name: string): void {
  const taken = inventoryOf(project).outlines.find(
    (tool) => CASES.snake(tool.name ?? "") === name,
  );
  if (!taken) return;
  throw refused(
    "tool_exists",
    `${name} already exists, at ${addressOfLine(taken.source.definition)}.`,
    "Choose another name.",
  );
}

/** Asks what the repo leaves open: framework, registry, context and allowlists. */
export async function askPlace(
  project: Project,
  given: PlacementOptions,
): Promise<PlacementOptions> {
  let answers: PlacementOptions = {};
  const target = (): ReturnType<typeof findTarget> =>
    findTarget(project, { ...given, ...answers });
  if (!target().isDetected) {
    const choices = Object.values(FRAMEWORKS).map(({ id, label }) => ({
      value: id,
      label,
    }));
    answers.framework = await askChoice("Framework", choices);
  }
  if (given.register === false) return answers;
  answers = { ...answers, ...(await askSite(project, target().sites, given)) };
  const [site] = answers.register === false ? [] : target().sites;
  if (!site) return answers;

  const objects = given.context ? [] : suggestContext(project, site);
  if (objects.length > 0) {
    const picked = await askSeveral(
      "Other tools take these. Which does this one need?",
      objects.map((value) => ({ value })),
    );
    if (picked.length > 0) answers.context = picked;
  }
  return given.allowIn
    ? answers
    : { ...answers, ...(await askAllowlists(project, site)) };
}

async function askSite(
  project: Project,
  sites: Site[],
  given: PlacementOptions,
): Promise<PlacementOptions> {
  const { entry, registry } = project.config;
  const open = sites.filter(
    (site) => obstacleAt(site, entry !== undefined) === undefined,
  );
  const [first] = sites;
  const bypass =
    (given.registerIn ?? registry ?? entry) === undefined
      ? first?.customWrapper
      : undefined;
  if (!first || (sites.length === 1 && open.length === 1 && !bypass)) return {};

  const problem = bypass
    ? `${addressOfLine(first.at)} ${bypass.reason}.`
    : obstacleAt(first, entry !== undefined);
  const answer = await askChoice(
    (sites.length === 1 || open.length === 0 ? problem : undefined) ??
      "Register it where?",
    [
      ...rankSites(project, open).map(({ site, count }) => ({
        value: addressOf(site),
        hint: site.customWrapper
          ? "skips the repo's own wrapper"
          : `${count} there now`,
      })),
      { value: "", label: "I will register it myself" },
    ],
    bypass ? "" : undefined,
  );
  return answer
    ? { registerIn: fromHere(project, answer) }
    : { register: false };
}

async function askAllowlists(
  project: Project,
  site: Site,
): Promise<PlacementOptions> {
  const mentions = findMentions(
    project,
    site,
    siblingNames(project, site, inventoryOf(project).outlines),
    nameTableOf(project, site),
  );
  const lists = mentions.filter(({ kind }) => kind === "allowlist");
  const allowIn = await askAllowedIn(
    project,
    lists.map(({ at, label }) => ({ value: addressOfLine(at), hint: label })),
  );
  if (allowIn.length > 0) return { allowIn };
  return lists.length > 0 || mentions.some(({ kind }) => kind === "opaque")
    ? { allowIn: ["none"] }
    : {};
}

export async function askAllowedIn(
  project: Project,
  lists: PromptOption<string>[],
): Promise<string[]> {
  const picked =
    lists.length === 0
      ? []
      : await askSeveral(
          "These allowlists admit tools by name. Add this one to which?",
          lists,
        );
  return picked.map((each) => fromHere(project, each));
}

/** A project path as a flag takes it. */
export function fromHere({ cwd, root }: Project, path: string): string {
  return relative(cwd, join(root, path));
}
