import { hasAdapter, KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { addressOfLine, type RepoTool } from "../../model/contract.js";
import { safetyClassOf } from "../../model/safety.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import type { Project } from "../../project/project.js";
import { importedFrameworks } from "../../typescript/definitions/reading.js";
import { mergedOf } from "../../typescript/definitions/repo-tools.js";
import { siblingNames } from "../../typescript/sites/sibling-names.js";
import { addressOf } from "../../typescript/sites/site.js";
import { handlerWrapperAt } from "../../typescript/sites/wrapping.js";
import { lineOf } from "../../typescript/syntax/span.js";
import { refused } from "../../util/errors.js";
import { counted, shellWord } from "../../util/text.js";
import type { AddContext } from "./add-context.js";
import { obstacleAt } from "./choose-site.js";

/** The tools that the repo has written itself, and that a model may be offered. */
function ownTools(project: Project): RepoTool[] {
  return inventoryOf(project).repo.filter(
    (tool) =>
      tool.registered !== false &&
      tool.name !== undefined &&
      !mergedOf(tool).readings[0].isReadyMade,
  );
}

/** Refuses a guarded tool that would go to a new or a minor registry, while the repo's tools are elsewhere. */
export function assertBesideSiblings({
  project,
  options,
  target,
}: AddContext): void {
  const isPlaced =
    (options.registerIn ??
      options.framework ??
      project.config.registry ??
      project.config.entry) !== undefined;
  const { outlines } = inventoryOf(project);
  if (
    options.register === false ||
    isPlaced ||
    outlines.some(({ form }) => form === "guarded")
  )
    return;
  // Each obstacle has a refusal of its own, with the lines to paste.
  const open = target.sites.filter((site) => !obstacleAt(site, false));
  if (target.sites.length > 0 && open.length === 0) return;
  const refuse = (problem: string, code = "no_safe_site"): Error =>
    refused(
      code,
      `Cannot register a guarded tool: ${problem}.`,
      "Pass --form repo to write it as the repo does, or --no-register.",
    );

  const [wrapper] = target.sites.flatMap(
    (site) => handlerWrapperAt(project, site) ?? [],
  );
  if (wrapper && target.sites.length === 1)
    throw refused(
      "own_wrapper",
      `Most handlers go through ${wrapper.getExpression().getText()}(), as at ${lineOf(wrapper)}, and a guarded tool's would not.`,
      `Pass --form repo to keep it. To skip it knowingly, pass --register-in ${shellWord(target.sites.map(addressOf).join())}`,
    );
  const tools = ownTools(project);
  const reached = new Set(
    open.flatMap((site) => [...siblingNames(project, site, outlines)]),
  );
  const elsewhere = tools.filter(({ name = "" }) => !reached.has(name));
  const entries = Math.max(0, ...open.map(({ siblings }) => siblings.length));
  const [first] = elsewhere;
  if (first && elsewhere.length > 2 * Math.max(reached.size, entries))
    throw refuse(
      `${counted(elsewhere.length, "tool")}, such as ${first.name} at ${addressOfLine(first.source.definition)}, ${elsewhere.length > 1 ? "are" : "is"} registered in a way that our entry does not fit`,
    );
  const other =
    target.sites.length === 0 &&
    [
      ...importedFrameworks(project),
      ...KNOWN_FRAMEWORKS.filter(
        ({ discovery }) =>
          discovery && project.packages.declared(discovery.dependency),
      ),
    ].find(({ id, native }) => !hasAdapter(id) && !native?.isRaw);
  if (other)
    throw refuse(`there is no adapter for ${other.label}`, "no_adapter");
}

/** One line on the other form, where the repo has a tool to follow. */
export function likeOffer(
  project: Project,
  [spec]: readonly ToolSpec[],
): string[] {
  const tools = ownTools(project);
  const model =
    tools.find((tool) => spec && safetyClassOf(tool) === safetyClassOf(spec)) ??
    tools[0];
  return model?.name === undefined
    ? []
    : [
        `For a tool written as this repo's own are, with no runtime, pass --like ${shellWord(model.name)}.`,
      ];
}
