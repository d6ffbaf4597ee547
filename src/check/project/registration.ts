import type { Inventory } from "../../inventory/inventory.js";
import {
  addressOfLine,
  fileOf,
  type FoundTool,
  type GuardedTool,
  labelOf,
  type Span,
  spanOfField,
} from "../../model/contract.js";
import { type Finding, ignoreComment, RUN_SYNC } from "../../model/finding.js";
import { entryOf } from "../../model/summary.js";
import { readAddContext } from "../../operations/add/add-context.js";
import { registerTools } from "../../operations/add/register-tools.js";
import { CONFIG_FILE, setConfig } from "../../project/config.js";
import { commentedOut } from "../../typescript/registrations/already-used.js";
import { recordEntriesOf } from "../../typescript/registrations/record-keys.js";
import {
  isHandedOn,
  missingHandler,
  parkedUseOf,
} from "../../typescript/registrations/registered.js";
import {
  dropEntries,
  repeatedEntries,
} from "../../typescript/registrations/repeated.js";
import { once } from "../../util/collections.js";
import { EXIT, UserError } from "../../util/errors.js";
import { propertyKey } from "../../util/literal.js";
import { quote } from "../../util/text.js";
import {
  type RepairableFinding,
  type Repaired,
  repairWith,
} from "../repair.js";
import { atField, report } from "../rule.js";
import { PROJECT_RULES } from "./rules.js";
import { staleImportsOf } from "./stale-imports.js";

export function optOutHint(tool: FoundTool, key: "register" | "test"): string {
  return `record "tools": { ${quote(labelOf(tool))}: { "${key}": false } } in ${CONFIG_FILE}`;
}

/** Whether generated code can import the tool by its own name. */
export function isNamedExport({ uses }: Inventory, tool: GuardedTool): boolean {
  const { identifier = "default" } = tool.source;
  return (
    tool.name !== undefined &&
    identifier !== "default" &&
    uses.exportsOf(fileOf(tool)).get(identifier) === tool
  );
}

export function checkRegistration(inventory: Inventory): RepairableFinding[] {
  const { project, guarded, uses } = inventory;
  // A moved or renamed tool is still registered; it is the import that needs mending.
  const moved = new Set(
    staleImportsOf(inventory).map(
      ({ cure }) =>
        (cure.kind === "repoint" || cure.kind === "rename") && cure.tool,
    ),
  );
  return guarded.flatMap((tool) => {
    const place = { ...spanOfField(tool.source, "name"), tool: tool.name };
    const handler = missingHandler(uses, tool);
    const comment = once(() => commentedOut(project, entryOf(tool)));
    if (handler && !comment()) {
      return report(PROJECT_RULES.toolUnregistered, {
        ...place,
        message: `The server has ${handler.has} for it, but no ${handler.lacks}.`,
        fix: `Add ${handler.lacks}(${tool.source.identifier}) to the server's other handler.`,
      });
    }
    const isExempt =
      tool.source.identifier === undefined ||
      moved.has(tool) ||
      project.config.tools?.[labelOf(tool)]?.register === false;
    if (!handler && (isExempt || isHandedOn(uses, tool))) return [];
    const at = comment();
    if (at)
      return report(PROJECT_RULES.toolUnregistered, {
        ...place,
        message: `It is commented out at ${addressOfLine(at)}.`,
        fix: `Restore those lines. To keep it off, ${optOutHint(tool, "register")}.`,
      });
    const parked = parkedUseOf(uses, tool);
    if (parked)
      return report(PROJECT_RULES.toolUnregistered, {
        ...place,
        since: 2,
        message: `It is named at ${addressOfLine(parked)}, but that leads to no model.`,
        fix: `Register it by hand, or ${optOutHint(tool, "register")}.`,
      });
    // Only the user knows which of the app's objects make up a context.
    const isMechanical = isNamedExport(inventory, tool) && !tool.takesContext;
    return report(PROJECT_RULES.toolUnregistered, {
      ...place,
      message: "It is not registered.",
      fix: `${isMechanical ? RUN_SYNC : "Register it by hand"}, or ${optOutHint(tool, "register")}.`,
      repair: isMechanical ? repairWith(registerMissing, tool) : undefined,
    });
  });
}

/** Only the repo's tools that source shows nothing can reach. */
export function checkRepoRegistration({ project, repo }: Inventory): Finding[] {
  return repo
    .filter(
      (tool) =>
        tool.registered === false &&
        project.config.tools?.[labelOf(tool)]?.register !== false,
    )
    .map((tool) =>
      report(PROJECT_RULES.toolUnregistered, {
        ...atField(tool, "name"),
        message: "No code hands it to a model or a server.",
        fix: `Register it, delete it, or ${optOutHint(tool, "register")}.`,
      }),
    );
}

/** Registers tools as `add` would. A refusal becomes a note. */
async function registerMissing(
  inventory: Inventory,
  tools: GuardedTool[],
): Promise<Repaired> {
  const { project } = inventory;
  const registrants = tools.map((tool) => ({
    ...entryOf(tool),
    description: tool.description ?? "",
  }));
  try {
    const context = await readAddContext(project, {});
    const { registry, notes } = await registerTools(
      context,
      registrants,
      inventory.outlines,
    );
    if (registry !== undefined && project.config.registry === undefined)
      setConfig(project.draft, ["registry"], registry);
    return { notes: [...context.notes, ...notes] };
  } catch (error) {
    const isRefusal =
      error instanceof UserError &&
      (error.exitCode === EXIT.refused || error.code === "no_registry");
    if (!isRefusal) throw error;
    return {
      notes: [
        `${error.message} Register by hand, or set "registry" in ${CONFIG_FILE} if the place is in doubt.`,
      ],
    };
  }
}

export function checkRepeatedEntries({ uses }: Inventory): RepairableFinding[] {
  return repeatedEntries(uses).map(({ tool, at, first, isCopy }) =>
    report(PROJECT_RULES.toolRegisteredTwice, {
      ...at,
      tool: tool.name,
      message: `It is already registered at ${addressOfLine(first)}.`,
      fix: isCopy ? `${RUN_SYNC}.` : "Remove one of the two entries.",
      repair: isCopy ? repairWith(dropCopies, at) : undefined,
    }),
  );
}

function dropCopies({ project }: Inventory, entries: Span[]): Repaired {
  dropEntries(project, entries);
  return { notes: [] };
}

export function checkRecordKeys({ guarded, uses }: Inventory): Finding[] {
  const { toolKey } = PROJECT_RULES;
  return guarded.flatMap((tool) => {
    const { name } = tool;
    if (name === undefined) return [];
    // Two entries of one tool cannot both bear its name.
    return recordEntriesOf(uses, tool)
      .filter(({ isOwnName, isRepeated }) => !isOwnName && !isRepeated)
      .map(({ key, at }) =>
        report(toolKey, {
          ...at,
          tool: name,
          message: `The model sees it as ${quote(key)}, its key here.`,
          fix: `Change the key to ${propertyKey(name)}, also where a list of active tools or a prompt names it. To keep an alias, put above it: ${ignoreComment(toolKey.id, "<why>")}`,
        }),
      );
  });
}
