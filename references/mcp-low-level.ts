import { type AdapterOptions, invoke } from "./adapter.js";
import { refusal } from "./errors.js";
import {
  keepsJson,
  type McpListing,
  type McpPeer,
  type McpResult,
  serveMcpCall,
  toMcpListing,
  toMcpResult,
} from "./mcp-wire.js";
import type { AnyTool, OptionsFor, RunOptions, Tool } from "./types.js";

type ObjectSchema = Record<"type", "object">;

type CallOptions<Context, Extra, Needs> = AdapterOptions<
  Context,
  Extra,
  Needs
> &
  Pick<RunOptions, "signal" | "callId" | "onProgress"> & {
    server?: McpPeer;
    extra?: Extra;
  };

/** An entry for the `tools` that a `tools/list` handler returns. */
export function toMcpDefinition(
  tool: AnyTool,
): { name: string } & McpListing<ObjectSchema> {
  const listing = toMcpListing(tool, (schema) => schema as ObjectSchema);
  return { name: tool.name, ...listing };
}

/**
 * What a `tools/call` handler returns. Given the server and the handler's second
 * argument, it puts a destructive call to the user, by elicitation, and needs no
 * `signal`, `callId` or `onProgress`.
 *
 * @example return callMcpTool(tool, request.params.arguments, { server, extra });
 */
export async function callMcpTool<Context, Extra = undefined, Needs = unknown>(
  tool: Tool<Context>,
  rawArguments: unknown,
  ...[options]: OptionsFor<
    Context & Needs,
    CallOptions<NoInfer<Context>, Extra, Needs>
  >
): Promise<McpResult> {
  const { server, extra, signal, callId, onProgress } = options ?? {};
  if (extra) {
    return serveMcpCall<Context, Extra, Needs>(
      tool,
      rawArguments,
      options,
      extra,
      server,
    );
  }
  // The client may well be able to ask, so not even "ask-or-host" trusts it.
  const approve = (): never => {
    const message = `${tool.name} is destructive and nobody could be asked, so nothing was done. Tell the user. Its developer must pass callMcpTool { server, extra }.`;
    throw refusal("approval_required", message);
  };
  const call = { request: extra as Extra, signal, callId, onProgress, approve };
  const result = await invoke<Context, Extra, Needs>(
    tool,
    rawArguments,
    options,
    {
      ...call,
      use: [keepsJson],
    },
  );
  return toMcpResult(result, tool.outputJsonSchema !== undefined);
}
