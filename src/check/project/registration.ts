import type { Inventory } from "../../inventory/inventory.js";
import {
  addressOfLine,
  fileOf,
  type GuardedTool,
  labelOf,
  type Span,
  spanOfField,
} from "../../model/contract.js";
import { type Finding, ignoreComment, RUN_SYNC } from "../../model/finding.js";
import { entryOf } from "../../model/summary.js";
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
import { propertyKey } from "../../util/literal.js";
import { quote } from "../../util/text.js";
import {
  onDemand,
  type RepairableFinding,
  type Repaired,
  repairWith,
} from "../repair.js";
import { report } from "../rule.js";
import { optOutHint, PROJECT_RULES } from "./rules.js";
import { staleImportsOf } from "./stale-imports.js";

const registerMissing = onDemand(
  async () => (await import("../repairs/register.js")).registerMissing,
);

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
