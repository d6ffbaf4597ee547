import { type AdapterOptions, invoke } from "./adapter.js";
import {
  type McpListing,
  type McpResult,
  toMcpListing,
  toMcpResult,
} from "./mcp-wire.js";
import type { AnyTool, OptionsFor, RunOptions, Tool } from "./types.js";

type ObjectSchema = Record<"type", "object">;

type CallOptions<Context> = AdapterOptions<Context, undefined> &
  Pick<RunOptions, "signal" | "callId" | "onProgress">;

/** An entry for the `tools` that a `tools/list` handler returns. */
export function toMcpDefinition(
  tool: AnyTool,
): { name: string } & McpListing<ObjectSchema> {
  const listing = toMcpListing(tool, (schema) => schema as ObjectSchema);
  return { name: tool.name, ...listing };
}

/**
 * What a `tools/call` handler returns. A destructive tool needs `approval` or
 * `approve`.
 *
 * @example
 * case "stock_get_price":
 *   return callMcpTool(stockGetPriceTool, request.params.arguments, { signal });
 */
export async function callMcpTool<Context>(
  tool: Tool<Context>,
  rawArguments: unknown,
  ...[options]: OptionsFor<Context, CallOptions<NoInfer<Context>>>
): Promise<McpResult> {
  const result = await invoke(tool, rawArguments, options, {
    request: undefined,
    signal: options?.signal,
    callId: options?.callId,
    onProgress: options?.onProgress,
  });
  return toMcpResult(result, tool.outputJsonSchema !== undefined);
}
