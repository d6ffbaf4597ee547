import type { Node } from "ts-morph";
import type { Effect } from "../../model/effects.js";
import { remembered } from "../../util/collections.js";
import { spanOf } from "../syntax/span.js";
import type { Evidence } from "./evidence.js";
import { PASSES_ON, READS } from "./known.js";
import { operationNamed, spoken } from "./names.js";

/** What code does itself, and those of its calls that lead to more. Each has the names in its callee's text; a callback has none. */
export interface Actions {
  found: (Evidence & { node: Node; names: string[] })[];
  calls: { names: string[]; callee: Actions }[];
}

/** A way from a handler to some code, and what the names along it say. */
interface Chain {
  to: Actions;
  /** The chain that this one is a call longer than. */
  from?: { chain: Chain; names: string[] };
  /** What the innermost name says that it does, those that only pass a request on aside. */
  named: Effect["kind"] | undefined;
  isInReader: boolean;
}

/** Each effect below the handlers once, by its shortest chain of calls; and all the code on the way. */
export function effectsBelow(handlers: readonly Actions[]): {
  effects: Effect[];
  reached: Set<Actions>;
} {
  const chains = handlers.map((to): Chain => ({
    to,
    named: undefined,
    isInReader: false,
  }));
  const seen = new Map(handlers.map((each) => [each, new Set<string>()]));
  const effects = new Map<string, Effect>();
  const folders = new Map<string, Effect>();
  for (const chain of chains) {
    for (const { node, names, detail, ...evidence } of chain.to.found) {
      const kind = kindIn(chain, evidence);
      if (!kind) continue;
      const { file, line, start } = spanOf(node);
      const last = [labelOf(names), detail].filter(Boolean).join(" ");
      remembered(
        evidence.doubt === "folder" ? folders : effects,
        `${kind} ${start} ${file}`,
        () => ({ kind, file, line, via: [...viaOf(chain), last] }),
      );
    }
    for (const { names, callee } of chain.to.calls) {
      const { isReader, operation, passesOn } = readName(names);
      const named = operation ?? (passesOn ? chain.named : undefined);
      const isInReader = isReader || chain.isInReader;
      const ways = remembered(seen, callee, () => new Set<string>());
      const way = `${named} ${isInReader}`;
      if (ways.has(way)) continue;
      ways.add(way);
      chains.push({
        to: callee,
        from: { chain, names },
        named,
        isInReader,
      });
    }
  }
  // Beside another effect, a new folder only makes room for it.
  return {
    effects: [...(effects.size > 0 ? effects : folders).values()],
    reached: new Set(seen.keys()),
  };
}

const readings = new WeakMap<
  string[],
  { isReader: boolean; operation: Chain["named"]; passesOn: boolean }
>();

function readName(names: string[]) {
  return remembered(readings, names, () => {
    const said = spoken(names.at(-1) ?? "");
    const isReader = READS.test(said);
    const passesOn = said === "" || (!isReader && PASSES_ON.test(said));
    return { isReader, operation: operationNamed(names), passesOn };
  });
}

function kindIn(
  chain: Chain,
  { kind, doubt }: Evidence,
): Effect["kind"] | undefined {
  const { named, isInReader } = chain;
  switch (doubt) {
    case undefined:
      return kind;
    case "post":
      return named;
    case "settings":
      return isInReader ? undefined : kind;
    case "folder":
      return viaOf(chain).length === 0 || (named && !isInReader)
        ? kind
        : undefined;
  }
}

function viaOf(chain: Chain): string[] {
  const labels: string[] = [];
  for (let step = chain.from; step; step = step.chain.from)
    labels.push(labelOf(step.names));
  return labels.filter(Boolean).reverse();
}

function labelOf(names: readonly string[]): string {
  return names
    .filter((each) => each !== "this" && each !== "")
    .slice(-2)
    .join(".");
}
