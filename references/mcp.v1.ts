import type {
  McpServer,
  RegisteredTool,
} from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  ErrorCode,
  McpError,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { type AdapterOptions, invoke } from "./adapter.js";
import { approvalForm, toMcpListing, toMcpResult } from "./mcp-wire.js";
import { zodPassThrough } from "./pass-through.js";
import type { AnyTool, OptionsFor, Tool } from "./types.js";

type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

// The SDK's default of one minute is too short for a person to decide in.
const APPROVAL_TIMEOUT_MS = 600_000;

/** Serves a tool. A destructive call is put to the user, by elicitation. */
export function registerMcpTool<Context>(
  server: McpServer,
  tool: Tool<Context>,
  ...[options]: OptionsFor<Context, AdapterOptions<NoInfer<Context>, Request>>
): RegisteredTool {
  const listing = toMcpListing(tool, zodPassThrough);
  return server.registerTool(tool.name, listing, async (input, request) => {
    const { signal, requestId } = request;
    const progressToken = request._meta?.progressToken;
    const canAsk = server.server.getClientCapabilities()?.elicitation?.form;
    const ask = async (_tool: AnyTool, parsed: unknown): Promise<boolean> => {
      const answer = await server.server.elicitInput(
        approvalForm(tool, parsed),
        { signal, relatedRequestId: requestId, timeout: APPROVAL_TIMEOUT_MS },
      );
      return answer.action === "accept";
    };

    const result = await invoke(tool, input, options, {
      request,
      signal,
      callId: String(requestId),
      // Stateless HTTP makes a server per request, so that names no conversation.
      conversation:
        request.requestInfo && !request.sessionId ? undefined : server,
      approve: canAsk ? ask : undefined,
      onProgress(update) {
        if (progressToken === undefined) {
          return;
        }
        const params = { ...update, progressToken };
        request
          .sendNotification({ method: "notifications/progress", params })
          .catch(() => undefined);
      },
      isInterrupt: (error) =>
        error instanceof McpError &&
        error.code === ErrorCode.UrlElicitationRequired,
    });
    return toMcpResult(result, listing.outputSchema !== undefined);
  });
}
