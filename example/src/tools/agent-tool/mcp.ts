// create-agent-tool runtime: mcp.v2.ts revision 3 624729de9b7a789b
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import type {
  McpServer,
  RegisteredTool,
  ServerContext as Request,
} from "@modelcontextprotocol/server";
import type { AdapterArguments } from "./adapter.js";
import { serveMcpCall, toMcpListing } from "./mcp-wire.js";
import { standardPassThrough } from "./pass-through.js";
import type { Tool } from "./types.js";

/** Serves a tool. A destructive call is put to the user, by elicitation. */
export function registerMcpTool<Context, Needs = unknown>(
  server: McpServer,
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): RegisteredTool {
  const listing = toMcpListing(tool, standardPassThrough);
  return server.registerTool(tool.name, listing, (input, request) =>
    serveMcpCall(tool, input, options, request, server.server),
  );
}
