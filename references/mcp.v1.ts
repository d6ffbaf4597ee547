import type {
  McpServer,
  RegisteredTool,
} from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type * as Mcp from "@modelcontextprotocol/sdk/types.js";
import type { AdapterArguments } from "./adapter.js";
import { serveMcpCall, toMcpListing } from "./mcp-wire.js";
import { zodPassThrough } from "./pass-through.js";
import type { Tool } from "./types.js";

type Request = RequestHandlerExtra<Mcp.ServerRequest, Mcp.ServerNotification>;

/** Serves a tool. A destructive call is put to the user, by elicitation. */
export function registerMcpTool<Context, Needs = unknown>(
  server: McpServer,
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): RegisteredTool {
  const listing = toMcpListing(tool, zodPassThrough);
  return server.registerTool(tool.name, listing, (input, request) =>
    serveMcpCall(tool, input, options, request, server.server),
  );
}
