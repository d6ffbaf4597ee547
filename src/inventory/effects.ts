import type { ProjectTool } from "../model/contract.js";
import type { Effect, Guard, Walk } from "../model/effects.js";
import type { Handler } from "../typescript/effects/functions.js";
import { Guards } from "../typescript/effects/guards.js";
import { Handlers } from "../typescript/effects/handlers.js";
import { Summaries } from "../typescript/effects/summaries.js";
import { remembered } from "../util/collections.js";
import type { Inventory } from "./inventory.js";

// These are not methods of the inventory, so that `add` does not load them.

const readers = new WeakMap<
  Inventory,
  {
    handlers: Handlers;
    summaries: Summaries;
    guards: Guards;
    walks: Map<ProjectTool, Walk>;
  }
>();

function readerOf(inventory: Inventory) {
  return remembered(readers, inventory, () => {
    const { project } = inventory;
    const handlers = new Handlers(project, () => inventory.repo);
    return {
      handlers,
      summaries: new Summaries(project),
      guards: new Guards(project, handlers),
      walks: new Map<ProjectTool, Walk>(),
    };
  });
}

/** The code that runs when a tool is called. There is none where source does not show it. */
export function handlersOf(inventory: Inventory, tool: ProjectTool): Handler[] {
  return readerOf(inventory).handlers.of(tool);
}

/** What was seen on the way through a tool's code, and whether that was all of it. */
export function walkOf(inventory: Inventory, tool: ProjectTool): Walk {
  const { summaries, walks } = readerOf(inventory);
  return remembered(walks, tool, () =>
    summaries.walk(handlersOf(inventory, tool)),
  );
}

/** What a tool's code is seen to do. None found is no proof of none. */
export function effectsOf(inventory: Inventory, tool: ProjectTool): Effect[] {
  return walkOf(inventory, tool).effects;
}

export function guardsOf(inventory: Inventory, tool: ProjectTool): Guard[] {
  return readerOf(inventory).guards.of(tool);
}

/** The conditions on access that a tool is registered under, as they are written. */
export function gatesOf(inventory: Inventory, tool: ProjectTool): string[] {
  return readerOf(inventory).guards.gatesOf(tool);
}

/** The conditions that fail a call of a tool, and are not known to be guards. */
export function otherChecksOf(
  inventory: Inventory,
  tool: ProjectTool,
): string[] {
  return readerOf(inventory).guards.otherChecksOf(tool);
}
