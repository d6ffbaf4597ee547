// create-agent-tool runtime: mcp.v2.ts revision 1 5102beb2050fd700
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
  type McpServer,
  type RegisteredTool,
  type ServerContext,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/server";
import { type AdapterOptions, invoke } from "./adapter.js";
import { approvalForm, toMcpListing, toMcpResult } from "./mcp-wire.js";
import { standardPassThrough } from "./pass-through.js";
import type { AnyTool, JsonObject, OptionsFor, Tool } from "./types.js";

/** Serves a tool. A destructive call is put to the user, by elicitation. */
export function registerMcpTool<Context>(
  server: McpServer,
  tool: Tool<Context>,
  ...[options]: OptionsFor<
    Context,
    AdapterOptions<NoInfer<Context>, ServerContext>
  >
): RegisteredTool {
  const listing = toMcpListing(tool, standardPassThrough);
  return server.registerTool(tool.name, listing, async (input, request) => {
    const { signal, id, inputResponses, notify, _meta } = request.mcpReq;
    const progressToken = _meta?.progressToken;
    // The question goes out as the result; the client calls again with the answer.
    let question: ReturnType<typeof inputRequired> | undefined;
    const ask = (_tool: AnyTool, parsed: unknown): boolean => {
      const answer = inputResponse(inputResponses, "approval");
      if (answer.kind === "elicit") {
        return answer.action === "accept";
      }
      const approval = inputRequired.elicit(approvalForm(tool, parsed));
      question = inputRequired({ inputRequests: { approval } });
      return false;
    };

    const result = await invoke(tool, input, options, {
      request,
      signal,
      callId: String(id),
      // Stateless HTTP makes a server per request, so that names no conversation.
      conversation: request.http && !request.sessionId ? undefined : server,
      approve: canAsk(server, request) ? ask : undefined,
      onProgress(update) {
        if (progressToken === undefined) {
          return;
        }
        const params = { ...update, progressToken };
        notify({ method: "notifications/progress", params }).catch(
          () => undefined,
        );
      },
      isInterrupt: (error) => error instanceof UrlElicitationRequiredError,
    });
    return question ?? toMcpResult(result, listing.outputSchema !== undefined);
  });
}

function canAsk(server: McpServer, { mcpReq }: ServerContext): boolean {
  const envelope: JsonObject = mcpReq.envelope ?? {};
  const { elicitation } = (envelope[CLIENT_CAPABILITIES_META_KEY] ??
    server.server.getClientCapabilities() ??
    {}) as ClientCapabilities;
  // A client that names neither mode takes forms.
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}
