import { CONFIG_FILE } from "../../project/config.js";
import { HOLES, type Registrant } from "../../typescript/edit/entry.js";
import {
  entryCode,
  isRecordSlot,
  slotsOf,
} from "../../typescript/edit/register.js";
import { keyLike } from "../../typescript/registrations/record-keys.js";
import type { Site } from "../../typescript/sites/site.js";
import { handlerWrapperAt } from "../../typescript/sites/wrapping.js";
import { lineOf } from "../../typescript/syntax/span.js";
import { type AddContext, wiringAt } from "./add-context.js";
import { wrappingAt } from "./wrap-alike.js";

export interface LikeSiblings {
  /** Each under the name that the model will see, and with its wrappers. */
  tools: Registrant[];
  notes: string[];
  /** Set where we cannot tell how to wrap one, which is then left bare. */
  doubt?: { message: string; hint: string };
}

/** Gives new entries the keys and wrappers that a site's own have, unless the config spells entries out. */
export function likeSiblings(
  addContext: AddContext,
  site: Site,
  tools: readonly Registrant[],
): LikeSiblings {
  const { project } = addContext;
  if (project.config.entry !== undefined)
    return { tools: [...tools], notes: [] };
  const slots = slotsOf(site);
  const readers = slots.map((slot) => ({
    slot,
    read: wrappingAt(project, site, slot),
  }));
  const isKeyed = site.framework.isNamedByKey && slots.some(isRecordSlot);
  const keyFor = isKeyed ? keyLike(project, site) : undefined;
  const result: LikeSiblings = { tools: [], notes: [] };

  const skipped = handlerWrapperAt(project, site);
  if (skipped)
    result.notes.push(
      `Most handlers there go through ${skipped.getExpression().getText()}(), as at ${lineOf(skipped)}, and ours does not. If it is a guard, make the same check in the tool's checkPermissions.`,
    );

  for (const given of tools) {
    const tool = { ...given, name: keyFor?.(given.name) ?? given.name };
    if (tool.name !== given.name)
      result.notes.push(
        `The model sees ${given.name} as ${tool.name}: its key is camelCase, like its siblings'.`,
      );
    for (const { slot, read } of readers) {
      if (!read) continue;
      const { wrapping, notes, doubt } = read(given);
      const wrapped = { ...tool.wrapping, [slot.kind]: wrapping };
      if (doubt === undefined) {
        tool.wrapping = wrapped;
        result.notes.push(...notes);
        continue;
      }
      // The config's entry is for the last slot, where a low-level server calls its tools.
      const example = entryCode(
        wiringAt(addContext, site),
        slots.at(-1) ?? slot,
        {
          ...tool,
          name: HOLES.name,
          identifier: HOLES.identifier,
          wrapping: wrapped,
        },
      )
        .replaceAll(HOLES.identifier, "{{identifier}}")
        .replaceAll(`"${HOLES.name}"`, "{{name}}")
        .replaceAll(HOLES.name, "{{name}}");
      result.doubt = {
        message: doubt,
        hint: `For this run, put the entry in ${CONFIG_FILE}, with the wrapper and arguments that this tool needs:\n  "entry": ${JSON.stringify(example)}`,
      };
    }
    result.tools.push(tool);
  }
  return { ...result, notes: [...new Set(result.notes)] };
}
