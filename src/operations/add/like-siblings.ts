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
import { optionsLike } from "./options-alike.js";
import { shown, wrappingAt } from "./wrap-alike.js";

export interface LikeSiblings {
  /** Each under the name that the model will see, and with its wrappers. */
  tools: Registrant[];
  notes: string[];
  /** Set where we cannot tell how to wrap one, which is then left bare. */
  doubt?: { message: string; hint: string };
}

/** Gives new entries the keys, wrappers and options that a site's own have. */
export function likeSiblings(
  addContext: AddContext,
  site: Site,
  tools: readonly Registrant[],
): LikeSiblings {
  const { project } = addContext;
  const { entry } = project.config;
  if (entry !== undefined) return byConfig(addContext, site, tools, entry);
  const slots = slotsOf(site);
  const readers = slots.map((slot) => ({
    slot,
    read: wrappingAt(project, site, slot),
    readOptions: optionsLike(addContext, site, slot),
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
    for (const { slot, read, readOptions } of readers) {
      const [around, options] = [read?.(given), readOptions?.(given)];
      const wrapping = { ...around?.wrapping, options: options?.kept };
      const wrapped = { ...tool.wrapping, [slot.kind]: wrapping };
      const doubt = around?.doubt ?? options?.doubt;
      if (doubt === undefined) {
        tool.wrapping = wrapped;
        result.notes.push(...(around?.notes ?? []), ...(options?.notes ?? []));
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

/** Where the config spells entries out, only `{{arguments}}` takes the siblings' options. */
function byConfig(
  addContext: AddContext,
  site: Site,
  tools: readonly Registrant[],
  entry: string,
): LikeSiblings {
  const slot = slotsOf(site).at(-1);
  const read = slot && optionsLike(addContext, site, slot);
  if (!read) return { tools: [...tools], notes: [] };
  const notes: string[] = [];
  const alike = tools.map((tool) => {
    const { kept, doubt, guards, notes: own } = read(tool);
    if (entry.includes("arguments") && doubt === undefined) {
      notes.push(...own);
      return { ...tool, wrapping: { [slot.kind]: { options: kept } } };
    }
    const lacking = guards.filter(({ name }) => !name || !entry.includes(name));
    if (lacking.length > 0)
      notes.push(
        `Siblings have ${shown(lacking)}, and the "entry" of ${CONFIG_FILE} does not give it to ${tool.name}. Add it if it applies.`,
      );
    return tool;
  });
  return { tools: alike, notes };
}
