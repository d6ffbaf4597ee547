import { join, relative } from "node:path";
import { refused } from "../errors.js";
import { FRAMEWORKS } from "../frameworks/index.js";
import { findNamed } from "../project/existing-tools.js";
import type { Project } from "../project/project.js";
import { addressOf, lineOf } from "../registry/site.js";
import type { AddOptions } from "../spec/options.js";
import { findTarget } from "../steps/target.js";
import { askChoice } from "./ask.js";

export function assertNameFree(project: Project, name: string): void {
  const use = findNamed(project, [name]).get(name);
  if (!use) return;
  throw refused(
    "tool_exists",
    `${name} already exists, at ${lineOf(use.node)}.`,
    "Choose another name.",
  );
}

/** Asks for the framework and the registry, where the repo does not show them. */
export async function askPlace(
  project: Project,
  given: AddOptions,
): Promise<AddOptions> {
  const target = findTarget(project, given);
  if (!target.isDetected) {
    const choices = Object.values(FRAMEWORKS).map(({ id, label }) => ({
      value: id,
      label,
    }));
    return { framework: await askChoice("Framework", choices) };
  }
  const open = target.sites.filter(({ place }) => place.kind !== "none");
  if (
    given.register === false ||
    (target.sites.length <= 1 && open.length === target.sites.length)
  )
    return {};

  const [blocked] = target.sites;
  const why =
    blocked?.place.kind === "none" &&
    `${lineOf(blocked.node)} ${blocked.place.reason}.`;
  const answer = await askChoice(
    open.length > 0 || !why ? "Register it where?" : why,
    [
      ...open.map((site) => ({
        value: addressOf(site),
        hint: `${site.siblings.length} there now`,
      })),
      { value: "", label: "I will register it myself" },
    ],
  );
  return answer
    ? { registerIn: relative(project.cwd, join(project.root, answer)) }
    : { register: false };
}
