import type { Inventory } from "../inventory/inventory.js";
import type { Finding } from "../model/finding.js";
import type { Policy } from "./policy.js";

export interface RepairOptions {
  /** Overwrite generated files that were edited. */
  force: boolean;
}

export interface Repaired {
  notes: string[];
}

/** Findings with the same `apply` are repaired in one call, so that each file is edited once. */
export interface Repair {
  apply(
    inventory: Inventory,
    items: never[],
    options: RepairOptions,
  ): Repaired | Promise<Repaired>;
  item: unknown;
}

export interface RepairableFinding extends Finding {
  repair?: Repair | undefined;
  /** The first ruleset in which it counts, if that is later than its rule's. */
  since?: number | undefined;
}

export interface CheckContext extends RepairOptions {
  policy: Policy;
  /** Of every package that is being checked, this one too. */
  workspace: readonly Inventory[];
}

export type ProjectCheck = (
  inventory: Inventory,
  context: CheckContext,
) => RepairableFinding[] | Promise<RepairableFinding[]>;

type Apply<Item> = (
  inventory: Inventory,
  items: Item[],
  options: RepairOptions,
) => Repaired | Promise<Repaired>;

export function repairWith<Item>(apply: Apply<Item>, item: Item): Repair {
  return { apply, item };
}

/** A repair that needs much of `add`, which `check` should not have to load. */
export function onDemand<Item>(load: () => Promise<Apply<Item>>): Apply<Item> {
  return async (...given) => (await load())(...given);
}
