import { DEFAULT_MAX_RESULT_CHARS } from "./choices.js";
import {
  type Contract,
  fileOf,
  type FoundTool,
  type GuardedTool,
  labelOf,
} from "./contract.js";
import { capitalize } from "./name.js";
import type { SafetyFlags } from "./safety.js";

/** A tool as `--json` and the library report it. */
export interface ToolEntry extends SafetyFlags {
  name: string;
  /** The name that it is exported under. */
  identifier: string;
  file: string;
  maxResultChars: number;
  summary: string;
}

/** As `ToolEntry`, for a tool in the repo's form, which has no cap and may have no name in code. */
export interface RepoToolEntry extends Omit<
  ToolEntry,
  "identifier" | "maxResultChars"
> {
  identifier: string | null;
  maxResultChars: null;
  form: "repo";
  /** The tool that it follows; `null` for the repo's first. */
  like: string | null;
  /** The values of authority that it took from a sibling, by field. */
  copied: Record<string, string>;
}

export function toEntry(tool: Omit<ToolEntry, "summary">): ToolEntry {
  const {
    name,
    identifier,
    file,
    isReadOnly,
    isDestructive,
    isConcurrencySafe,
    maxResultChars,
  } = tool;
  return {
    name,
    identifier,
    file,
    isReadOnly,
    isDestructive,
    isConcurrencySafe,
    maxResultChars,
    summary: summaryOf(capitalize(identifier), tool, maxResultChars),
  };
}

/** A tool's safety in one line. */
export function summaryOf(
  label: string,
  flags: Record<keyof SafetyFlags, boolean | null | "unknown">,
  max: number | null,
): string {
  const fields = [
    `read_only=${flags.isReadOnly ?? "undeclared"}`,
    `destructive=${flags.isDestructive ?? "undeclared"}`,
    `concurrency_safe=${flags.isConcurrencySafe ?? "undeclared"}`,
    `max_result=${max !== null && max % 1000 === 0 ? `${max / 1000}K` : (max ?? "none")}`,
  ];
  return `${label}: ${fields.join("  ")}`;
}

/** A tool that was asked for and could not be made. */
export interface Skipped {
  name: string;
  reason: string;
}

/** A flag that source does not show is reported at its cautious default. */
export function entryOf(tool: GuardedTool): ToolEntry {
  return toEntry({
    name: labelOf(tool),
    identifier: tool.source.identifier ?? labelOf(tool),
    file: fileOf(tool),
    ...safetyFlagsOf(tool),
    maxResultChars: tool.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS,
  });
}

export function safetyFlagsOf({
  isReadOnly = false,
  isDestructive,
  isConcurrencySafe = false,
}: Contract): SafetyFlags {
  return {
    isReadOnly,
    isDestructive: isDestructive ?? (isReadOnly ? false : null),
    isConcurrencySafe,
  };
}

export function byLabel(a: FoundTool, b: FoundTool): number {
  return Number(labelOf(a) > labelOf(b)) - Number(labelOf(a) < labelOf(b));
}
