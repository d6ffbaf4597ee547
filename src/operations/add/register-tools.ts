import {
  copyRuntime,
  upgradeRuntime,
} from "../../forms/guarded/copy-runtime.js";
import { addressOfLine, type ToolOutline } from "../../model/contract.js";
import type { Registrant } from "../../typescript/edit/entry.js";
import { registrationEdits, slotsOf } from "../../typescript/edit/register.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import {
  commentedOut,
  isAtSite,
  usesAmong,
} from "../../typescript/registrations/already-used.js";
import { approvalsAt } from "../../typescript/registrations/approval.js";
import { siblingNames } from "../../typescript/sites/sibling-names.js";
import { addressOf } from "../../typescript/sites/site.js";
import { formatCode } from "../../typescript/style/format.js";
import { refused } from "../../util/errors.js";
import { adapterModule, type AddContext, wiringAt } from "./add-context.js";
import { assertSameApproval, whoApproves } from "./approval.js";
import { byHandLines, chooseSite } from "./choose-site.js";
import { gateEdits } from "./gates.js";
import { likeSiblings } from "./like-siblings.js";
import { createRegistry } from "./new-registry.js";

/** Registers the tools that are not yet, and returns the registry's address. With `isAlsoHere`, an entry elsewhere does not count. */
export async function registerTools(
  addContext: AddContext,
  all: readonly Registrant[],
  existing: readonly ToolOutline[],
  isAlsoHere = false,
): Promise<{ registry: string | undefined; notes: string[] }> {
  const { project, target, style } = addContext;
  const {
    tools,
    isSecondPlace,
    notes: leftOff,
  } = unregistered(addContext, all, existing, isAlsoHere);
  if (tools.length === 0) return { registry: undefined, notes: leftOff };

  const isNew = target.sites.length === 0;
  const { site, notes } = isNew
    ? await createRegistry(addContext)
    : chooseSite(addContext, tools);
  const names = siblingNames(project, site, existing);
  const {
    tools: entries,
    notes: alike,
    doubt,
  } = likeSiblings(addContext, site, tools);
  const taken = [...tools, ...entries].find(({ name }) => names.has(name));
  if (taken) {
    throw refused(
      "tool_exists",
      `The registry that starts at ${addressOfLine(site.at)} already registers a tool named ${taken.name}.`,
      "Choose another name, or remove that entry first.",
    );
  }

  if (doubt) {
    throw refused(
      "own_wrapper",
      doubt.message,
      `${doubt.hint}\nOr pass --no-register, then ${byHandLines(addContext, tools)}`,
    );
  }

  if (tools.some(({ isDestructive }) => isDestructive))
    await upgradeRuntime(addContext, addContext.layout.runtimeDir);
  const isWrapped = slotsOf(site).some(({ wrapper }) => wrapper !== undefined);
  if (isWrapped || isNew)
    await copyRuntime(addContext, addContext.layout.runtimeDir, [
      adapterModule(addContext),
    ]);
  const wiring = wiringAt(addContext, site);
  const { table } = wiring;
  const edits = [
    ...((await table?.add(
      entries.map(({ name }) => name),
      style,
    )) ?? []),
    ...(await registrationEdits(project, wiring, entries, style)),
  ];
  const gates = await gateEdits(addContext, site, entries, names, table);
  applyEdits(project, [...edits, ...gates.edits]);
  const values = addContext.context?.toImport.flatMap(
    (each) => each.exported ?? [],
  );
  if (values?.length) {
    const { importNames } =
      await import("../../typescript/function-call/import-names.js");
    await importNames(project, site.at.file, { values }, style);
  }
  if (isNew) {
    const file = site.at.file;
    project.draft.write(
      file,
      await formatCode(project.draft.text(file), style.format),
    );
  }
  return {
    // A second place for an existing tool is not where new ones go.
    registry: isSecondPlace ? undefined : addressOf(site),
    notes: [
      ...leftOff,
      ...notes,
      ...alike,
      ...gates.notes,
      ...whoApproves(addContext, site, tools, isWrapped),
    ],
  };
}

/** The tools that still need an entry, with a note for each that the user has switched off. */
function unregistered(
  addContext: AddContext,
  all: readonly Registrant[],
  existing: readonly ToolOutline[],
  isAlsoHere: boolean,
): { tools: Registrant[]; isSecondPlace: boolean; notes: string[] } {
  const { project, options, target } = addContext;
  const { framework, registry } = project.config;
  const namesAnotherPlace =
    isAlsoHere ||
    (options.framework !== undefined &&
      framework !== undefined &&
      options.framework !== framework) ||
    (options.registerIn !== undefined &&
      !target.sites.some((site) => addressOf(site) === registry));
  const uses = usesAmong(project, all);
  const names = new Set(existing.map(({ name }) => name));
  const notes: string[] = [];
  const tools = all.filter((tool) => {
    const own = uses.get(tool);
    if (
      own &&
      namesAnotherPlace &&
      !target.sites.some(
        (site) =>
          isAtSite(site, own) ||
          siblingNames(project, site, existing).has(tool.name),
      )
    )
      return true;
    if (own)
      assertSameApproval(
        addContext,
        tool,
        approvalsAt(project, own).filter(
          ({ framework }) => framework === target.framework,
        ),
      );
    const comment = !own && names.has(tool.name) && commentedOut(project, tool);
    if (comment)
      notes.push(
        `${tool.name} was left unregistered: it is commented out at ${addressOfLine(comment)}. Restore or delete that comment.`,
      );
    return !own && !comment;
  });
  return { tools, isSecondPlace: tools.every((tool) => uses.has(tool)), notes };
}
