import type { tool as makeTool } from "@anthropic-ai/claude-agent-sdk";
import type { AdapterArguments } from "./adapter.js";
import { serveMcpCall, toMcpListing } from "./mcp-wire.js";
import { zodPassThrough } from "./pass-through.js";
import type { JsonObject, Tool } from "./types.js";

type SdkTool = ReturnType<typeof makeTool>;

/** The MCP request, which the SDK types as `unknown`. */
interface Request {
  signal?: AbortSignal;
  requestId?: string | number;
  _meta?: JsonObject;
  sendNotification?: (notification: object) => Promise<void>;
}

/**
 * An entry for the `tools` of `createSdkMcpServer`. Claude Code takes no forms
 * from such a server, and a tool cannot see what `canUseTool` decided, so a
 * destructive one needs `approval: "ask-or-host"` or `approve`.
 */
export function toClaudeAgent<Context, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): SdkTool {
  const listing = toMcpListing(tool, zodPassThrough);
  const { title, description, inputSchema, annotations } = listing;
  const hostAsks = options?.approval === "ask-or-host" && !options.approve;
  const adapted = {
    name: tool.name,
    description,
    // Typed as a raw shape, but the server takes a whole schema too.
    inputSchema: inputSchema as unknown as SdkTool["inputSchema"],
    annotations: { ...annotations, ...(title && { title }) },
    // This sends the call to `canUseTool` even if `allowedTools` covers it.
    ...(tool.isDestructive &&
      hostAsks && { _meta: { "anthropic/requiresUserInteraction": true } }),
    async handler(input: unknown, extra: unknown) {
      const request = (extra ?? {}) as Request;
      const result = await serveMcpCall(tool, input, options, request);
      // The SDK lists no output schema, and would send this in place of the text.
      return { ...result, structuredContent: undefined };
    },
  };
  return adapted;
}
