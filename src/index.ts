import type { RenameOptions } from "./commands/rename.js";
import { toWriteResult, type WriteResult } from "./commands/result.js";
import type { AddOptions } from "./importers/flags/options.js";
import type { DiffFinding, DiffOptions, DiffResult } from "./model/change.js";
import type { CheckOptions, Finding, FindingsResult } from "./model/finding.js";
import type { InventoryEntry } from "./model/inventory-entry.js";
import type { RepoToolEntry, Skipped, ToolEntry } from "./model/summary.js";
import type { EditOptions } from "./operations/edit/options.js";
import { type FailureResult, UserError } from "./util/errors.js";

export { type InferredSafety, inferSafety } from "./model/safety.js";
export type {
  AddOptions,
  CheckOptions,
  DiffFinding,
  DiffOptions,
  DiffResult,
  EditOptions,
  FailureResult,
  Finding,
  RenameOptions,
  RepoToolEntry,
  ToolEntry,
};
export type CheckResult = FindingsResult;

export interface AddResult<Entry = ToolEntry> extends WriteResult {
  tools: Entry[];
  /** With `spec`, the entries of a list that could not be made. */
  skipped?: Skipped[];
}

/**
 * Adds a tool, as `create-agent-tool add --json` does. It never prompts or
 * prints, and it throws only for a bug of its own.
 *
 * @example
 * const result = await addTool({ name: "stock_get_price", description: "…" });
 * if (!result.ok) console.error(result.error.message);
 */
export function addTool(
  options: AddOptions & ({ form: "repo" } | { like: string }),
): Promise<AddResult<RepoToolEntry> | FailureResult>;
export function addTool(
  options: AddOptions,
): Promise<AddResult | FailureResult>;
export function addTool(
  options: AddOptions,
): Promise<AddResult<ToolEntry | RepoToolEntry> | FailureResult> {
  return orFailure(async () => {
    const { add } = await import("./commands/add.js");
    const outcome = await add(options);
    const { tools, skipped } = outcome;
    return { ...toWriteResult(outcome), tools, ...(skipped && { skipped }) };
  });
}

export interface EditResult extends WriteResult {
  /** The edited tool, as `list --json` gives it. */
  tools: InventoryEntry[];
}

/**
 * Changes a tool and keeps its body, as `create-agent-tool edit --json` does.
 *
 * @example
 * const result = await editTool({ name: "stock_get_price", params: ["currency?:string"] });
 * if (result.ok) console.log(result.warnings);
 */
export function editTool(
  options: EditOptions,
): Promise<EditResult | FailureResult> {
  return orFailure(async () => {
    const { edit } = await import("./commands/edit.js");
    const outcome = await edit(options);
    return { ...toWriteResult(outcome), tools: outcome.tools };
  });
}

export interface RenameResult extends WriteResult {
  /** The renamed tool, as `list --json` gives it. */
  tools: InventoryEntry[];
}

/**
 * Renames a tool, as `create-agent-tool rename --json` does.
 *
 * @example
 * const result = await renameTool({ name: "stock_get_price", newName: "stock_get_quote" });
 * if (result.ok) console.log(result.warnings);
 */
export function renameTool(
  options: RenameOptions,
): Promise<RenameResult | FailureResult> {
  return orFailure(async () => {
    const { rename } = await import("./commands/rename.js");
    const outcome = await rename(options);
    return { ...toWriteResult(outcome), tools: outcome.tools };
  });
}

/**
 * Checks a project, as `create-agent-tool check --json` does. It runs none of
 * the project's code, and writes nothing.
 *
 * @example
 * const result = await check({ cwd: "packages/agent", strict: true });
 * if ("findings" in result) console.table(result.findings);
 */
export function check(
  options: CheckOptions = {},
): Promise<CheckResult | FailureResult> {
  return orFailure(async () => {
    const command = await import("./commands/check.js");
    const { ok, findings } = await command.check(options);
    return { ok, findings };
  });
}

/**
 * Compares the working tree's tools with those at a git ref, as
 * `create-agent-tool diff --json` does. It checks nothing out, and runs none of
 * the project's code.
 *
 * @example
 * const result = await diff({ ref: "v1.2.0", failOn: ["breaking"] });
 * if ("findings" in result) console.table(result.findings);
 */
export function diff(
  options: DiffOptions = {},
): Promise<DiffResult | FailureResult> {
  return orFailure(async () => {
    const command = await import("./commands/diff.js");
    const { ok, findings, tokens } = command.diff(options);
    return { ok, findings, tokens };
  });
}

async function orFailure<T>(
  work: () => Promise<T>,
): Promise<T | FailureResult> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UserError) return error.toResult();
    throw error;
  }
}
