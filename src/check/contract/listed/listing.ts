import type { Finding } from "../../../model/finding.js";
import { tokensOf } from "../../../model/tokens.js";
import { invalid } from "../../../util/errors.js";
import { isRecord } from "../../../util/json.js";
import { asText, type ListedTool } from "./listed-tool.js";

/** What there is to audit. */
export interface Listing {
  tools: ListedTool[];
  /** What went wrong while the tools were being listed. */
  findings: Finding[];
  serverName?: string | undefined;
  /** What the list leaves out. */
  notes?: string[];
}

// Far beyond any real schema, and well short of what overflows the stack.
const MAX_DEPTH = 200;

/** Reads one entry of a `tools/list`. Only a name is needed; rules judge the rest. */
export function toListedTool(entry: unknown, place: string): ListedTool {
  const refuse = (problem: string): Error =>
    invalid(
      "invalid_tool_list",
      `${place} ${problem}.`,
      "An entry of MCP's tools/list is needed: { name, description, inputSchema }.",
    );
  if (!isRecord(entry)) throw refuse("is not an object");
  const foreign = ["input_schema", "parameters", "function"].find(
    (key) => key in entry,
  );
  if (foreign && !("inputSchema" in entry))
    throw refuse(`is in a provider's form, with "${foreign}"`);
  const { name, description, inputSchema, outputSchema } = entry;
  if (typeof name !== "string") throw refuse("has no name");
  if (isDeeperThan(MAX_DEPTH, entry))
    throw refuse(`is nested over ${MAX_DEPTH} levels deep`);

  const hints = isRecord(entry.annotations) ? entry.annotations : {};

  const flag = (value: unknown): boolean | undefined =>
    typeof value === "boolean" ? value : undefined;
  return {
    name,
    entry,
    unknown: [],
    description: asText(description),
    title: asText(entry.title ?? hints.title),
    isReadOnly: flag(hints.readOnlyHint),
    isDestructive: flag(hints.destructiveHint),
    inputSchema: isRecord(inputSchema) ? inputSchema : {},
    outputSchema: isRecord(outputSchema) ? outputSchema : undefined,
    tokens: tokensOf(entry),
  };
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    levels === 0 ||
    Object.values(value).some((each) => isDeeperThan(levels - 1, each))
  );
}
