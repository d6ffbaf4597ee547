import { addressOfLine } from "../../model/contract.js";
import {
  entryPartsOf,
  type Registrant,
  usualEntry,
} from "../../typescript/edit/entry.js";
import { entryCode, slotsOf } from "../../typescript/edit/register.js";
import { isOpen } from "../../typescript/sites/list-site.js";
import { addressOf, type Site } from "../../typescript/sites/site.js";
import { specifier } from "../../typescript/style/specifier.js";
import { refused } from "../../util/errors.js";
import { indent, shellWord } from "../../util/text.js";
import {
  adapterModule,
  type AddContext,
  entryChoicesOf,
  runtimePath,
  wiringAt,
} from "./add-context.js";
import { likeSiblings } from "./like-siblings.js";
import { choices } from "./target.js";

/** Why our entry cannot go to a site, if it cannot. */
export function obstacleAt(
  { place, customWrapper, at }: Site,
  hasCustomEntry: boolean,
): string | undefined {
  const reason =
    place.kind === "none"
      ? place.reason
      : !hasCustomEntry &&
        customWrapper &&
        !customWrapper.fits &&
        customWrapper.reason;
  return reason ? `${addressOfLine(at)} ${reason}.` : undefined;
}

/** The one site that is safe. With none or several, nothing is written. */
export function chooseSite(
  addContext: AddContext,
  tools: readonly Registrant[],
): { site: Site; notes: string[] } {
  const { project, options, target } = addContext;
  const hasEntry = project.config.entry !== undefined;
  const open = target.sites.filter(
    (site) => obstacleAt(site, hasEntry) === undefined,
  );
  const [site] = open;
  const obstacles = target.sites.flatMap(
    (each) => obstacleAt(each, hasEntry) ?? [],
  );
  const byHand = (): string =>
    `pass --no-register, then ${byHandLines(addContext, tools)}`;
  const teach = `give "entry" in agent-tools.json: the text of one registration, with {{identifier}} for the tool, {{name}} for its name and {{server}} for the server`;

  if (!site) {
    const canTeach = target.sites.some(isOpen);
    throw refused(
      "no_safe_site",
      `Cannot register the tool: ${obstacles.slice(0, 3).join("\n")}`,
      canTeach
        ? `To go its way, ${teach}.\nOr ${byHand()}`
        : `If a list of yours ends up there, name it with --register-in file#name.\nOr ${byHand()}`,
    );
  }
  if (target.sites.length > 1) {
    throw refused(
      "ambiguous_registry",
      [
        `Tools are registered in ${target.sites.length} places.`,
        ...obstacles.slice(0, 3),
      ].join("\n"),
      `${choices(project, open)}\nOr ${byHand()}`,
    );
  }
  if (site.customWrapper && !hasEntry) {
    const bypass = `${addressOfLine(site.at)} ${site.customWrapper.reason}, and our entry skips whatever that adds.`;
    if ((options.registerIn ?? project.config.registry) === undefined) {
      throw refused(
        "own_wrapper",
        bypass,
        `To go through it, ${teach}.\nTo skip it knowingly, pass --register-in ${shellWord(addressOf(site))}\nOr ${byHand()}`,
      );
    }
    return { site, notes: [bypass] };
  }
  return { site, notes: [] };
}

/** Ends a sentence with the lines that would register the tools. */
export function byHandLines(
  addContext: AddContext,
  tools: readonly Registrant[],
): string {
  const { project, target, style } = addContext;
  const { framework } = target;
  const site = target.sites.find(
    (each) =>
      obstacleAt(each, project.config.entry !== undefined) === undefined,
  );
  const near = site ?? target.sites[0];
  const importOf = (names: string[], file: string): string =>
    `import { ${names.join(", ")} } from "${specifier(near ? near.at.file : ".", file, style)}";`;
  const usualWrappers =
    near?.adapter && framework.server
      ? [framework.server.lowLevel.caller, framework.server.lowLevel.lister]
      : [framework.wrapper ?? []].flat();
  const wrappers = site
    ? slotsOf(site).flatMap(({ wrapper }) => wrapper ?? [])
    : usualWrappers;
  const alike = site && likeSiblings(addContext, site, tools);
  const entries = (alike?.tools ?? tools).flatMap((tool) => {
    if (site)
      return slotsOf(site).map((slot) =>
        entryCode(wiringAt(addContext, site), slot, tool),
      );
    const parts = entryPartsOf(
      tool,
      entryChoicesOf(addContext),
      wrappers.length > 0,
    );
    return usualEntry(parts, framework, near?.adapter !== undefined);
  });
  const lines = [
    ...(wrappers.length > 0
      ? [importOf(wrappers, runtimePath(addContext, adapterModule(addContext)))]
      : []),
    ...tools.map(({ identifier, file }) => importOf([identifier], file)),
    ...entries,
  ];
  const paths = near ? ` (paths are as from ${near.at.file})` : "";
  const wrap = alike?.doubt ? ", and wrap the tool as its siblings are" : "";
  return `add these lines yourself${paths}${wrap}:\n${indent(lines.join("\n"), "  ")}`;
}
