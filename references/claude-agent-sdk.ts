import type { tool as makeTool } from "@anthropic-ai/claude-agent-sdk";
import { type AdapterOptions, invoke } from "./adapter.js";
import { toMcpListing, toMcpResult } from "./mcp-wire.js";
import { zodPassThrough } from "./pass-through.js";
import type { JsonObject, OptionsFor, Tool } from "./types.js";

type SdkTool = ReturnType<typeof makeTool>;

/** The MCP request, which the SDK types as `unknown`. */
interface Request {
  signal?: AbortSignal;
  requestId?: string | number;
  _meta?: JsonObject;
  sendNotification?: (notification: object) => Promise<void>;
}

/**
 * An entry for the `tools` of `createSdkMcpServer`. A tool cannot see what
 * `canUseTool` decided, so a destructive one needs `approval` or `approve`.
 */
export function toClaudeAgent<Context>(
  tool: Tool<Context>,
  ...[options]: OptionsFor<Context, AdapterOptions<NoInfer<Context>, Request>>
): SdkTool {
  const { title, description, inputSchema, annotations } = toMcpListing(
    tool,
    zodPassThrough,
  );
  const adapted = {
    name: tool.name,
    description,
    // Typed as a raw shape, but the server takes a whole schema too.
    inputSchema: inputSchema as unknown as SdkTool["inputSchema"],
    annotations: { ...annotations, ...(title && { title }) },
    async handler(input: unknown, extra: unknown) {
      const request = (extra ?? {}) as Request;
      const { progressToken } = request._meta ?? {};
      const result = await invoke(tool, input, options, {
        request,
        signal: request.signal,
        callId: request.requestId?.toString(),
        onProgress(update) {
          if (progressToken === undefined) {
            return;
          }
          const params = { ...update, progressToken };
          request
            .sendNotification?.({ method: "notifications/progress", params })
            .catch(() => undefined);
        },
      });
      return toMcpResult(result, false);
    },
  };
  return adapted;
}
