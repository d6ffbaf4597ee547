import {
  type FieldPath,
  fileOf,
  type Form,
  type GuardedTool,
  isUnknown,
  labelOf,
  type RepoTool,
} from "./contract.js";
import type { Effect, Walk } from "./effects.js";
import type { SafetyFlags } from "./safety.js";
import type { Schema } from "./schema-nodes.js";
import {
  entryOf,
  safetyFlagsOf,
  summaryOf,
  type ToolEntry,
} from "./summary.js";

/** A tool as `list --json` gives it. */
export interface InventoryEntry extends Omit<
  ToolEntry,
  "identifier" | "maxResultChars"
> {
  identifier: string | null;
  maxResultChars: number | null;
  form: Form;
  language: "typescript";
  framework: string | null;
  line: number;
  description: string | null;
  inputSchema: Schema;
  registered: boolean | null;
  unknown: FieldPath[];
  /** The flags just as they are declared, under MCP's names. One that is absent is undeclared or unknown. */
  hints: {
    readOnlyHint?: boolean | undefined;
    destructiveHint?: boolean | undefined;
  };
  /** Both are absent where the caller did not ask for effects. */
  effects?: Effect[];
  effectsGap?: NonNullable<Walk["gap"]> | null;
}

export function toInventoryEntry(
  tool: GuardedTool | RepoTool,
  registered: boolean | null,
): InventoryEntry {
  const {
    form,
    framework = null,
    description = null,
    inputSchema = {},
    unknown,
    source,
  } = tool;
  const common = {
    form,
    language: "typescript",
    framework,
    line: source.definition.line,
    description,
    inputSchema,
    registered,
    unknown,
    hints: {
      readOnlyHint: tool.isReadOnly,
      destructiveHint: tool.isDestructive,
    },
  } as const;
  if (tool.form === "guarded") return { ...entryOf(tool), ...common };

  const flags = safetyFlagsOf(tool);
  const shown = (key: keyof SafetyFlags): boolean | null | "unknown" =>
    isUnknown(tool, key) ? "unknown" : flags[key];
  const said = {
    isReadOnly: shown("isReadOnly"),
    isDestructive: shown("isDestructive"),
    isConcurrencySafe: flags.isConcurrencySafe,
  };
  return {
    name: labelOf(tool),
    identifier: source.identifier ?? null,
    file: fileOf(tool),
    ...flags,
    maxResultChars: null,
    summary: summaryOf(labelOf(tool), said, null),
    ...common,
  };
}
