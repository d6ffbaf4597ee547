import {
  HOLES,
  type KeptOptions,
  type Registrant,
} from "../../typescript/edit/entry.js";
import { maySet, optionsAt } from "../../typescript/sites/entry-options.js";
import type {
  ListSite,
  Site,
  StatementSite,
} from "../../typescript/sites/site.js";
import type { Wrapper } from "../../typescript/sites/wrapping.js";
import type { AddContext } from "./add-context.js";
import {
  leftOff,
  othersAmong,
  patternsOn,
  sharedBy,
  shown,
  siblingsAmong,
} from "./wrap-alike.js";

export interface OptionsAlike {
  /** In doubt, it is only an example. */
  kept: KeptOptions;
  notes: string[];
  doubt: string | undefined;
  /** All the middleware that any sibling may have. */
  guards: Wrapper[];
}

/** Tells for each new tool which `use` and `context` the entries that are like it have. Nothing if none has any. */
export function optionsLike(
  { project, options }: AddContext,
  site: Site,
  slot: ListSite | StatementSite,
): ((tool: Registrant) => OptionsAlike) | undefined {
  const entries = optionsAt(project, site, slot);
  if (entries.every(({ layers }) => layers.length === 0)) return undefined;
  const siblings = siblingsAmong(project, entries);
  const withOnly = (...sides: Wrapper["side"][]): typeof siblings =>
    siblings.map(({ safety, wrappers }) => ({
      safety,
      wrappers: wrappers.filter(({ side }) => sides.includes(side)),
    }));
  const guarded = withOnly("shared", "use", "use-all");
  const isGiven = Boolean(options.context?.length);

  return (tool) => {
    const { calls, doubt } = sharedBy(project, guarded, tool, slot);
    const context = sharedBy(project, withOnly("context", "field"), tool, slot);
    const frame = context.calls.find(({ side }) => side === "context");
    const fields = context.calls.filter(({ side }) => side === "field");
    const isWhole = frame && !frame.pattern.includes(HOLES.tool);
    const unfit =
      context.doubt ??
      (isWhole && isGiven
        ? `--context cannot be merged with the siblings' context, ${shown([frame])}.`
        : undefined);
    const taken = unfit ? [] : isWhole ? [frame] : fields;
    const shared = calls.filter(({ side }) => side === "shared");
    const mayOverrule = shared.filter(
      ({ call }) => tool.isDestructive && maySet(project, call, /^approv/),
    );
    const all = [...calls, ...taken];
    return {
      kept: {
        shared: patternsOn(calls, "shared"),
        use: calls.flatMap(({ side, pattern }) =>
          side === "shared" ? [] : (side === "use" ? "" : "...") + pattern,
        ),
        frame: taken.length > 0 ? frame?.pattern : undefined,
        fields: patternsOn(taken, "field"),
      },
      // Without middleware, a context is only the tool's own affair.
      doubt: doubt ?? (calls.length > 0 ? unfit : undefined),
      guards: othersAmong(guarded, []),
      notes: [
        all.length > 0 &&
          `${tool.name} has its siblings' options: ${shown(all)}.`,
        ...leftOff(tool, othersAmong(guarded, calls)),
        unfit && !isGiven && `${tool.name} was given no context. ${unfit}`,
        isGiven &&
          shared.length > 0 &&
          `--context replaces any context in ${shown(shared)}, which middleware may read.`,
        mayOverrule.length > 0 &&
          `${shown(mayOverrule)} may set approve or approval, which then decides who approves ${tool.name}.`,
      ].filter((note) => typeof note === "string"),
    };
  };
}
