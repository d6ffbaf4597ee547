import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect, it } from "vitest";
import {
  callMcpTool,
  toMcpDefinition,
} from "../../../references/mcp-low-level.js";
import { registerMcpTool } from "../../../references/mcp.v1.js";
import { conformance } from "./conformance.js";
import { INFO, MCP, mcpConformance } from "./mcp.js";
import { playOn } from "./mcp.v1-host.js";
import { callTo, makeTool } from "./support.js";

function play(script) {
  const server = new McpServer(INFO);
  for (const tool of script.tools)
    registerMcpTool(server, tool, script.options);
  return playOn(server, script);
}

conformance("MCP 1", play, { ...MCP, approval: true, conversation: true });
mcpConformance("MCP 1", play);

it("MCP 1: refuses a destructive call from a client that cannot be asked", async () => {
  const tool = makeTool({ isDestructive: true });
  const { results } = await play({ tools: [tool], calls: [callTo(tool)] });
  expect(results[0].text).toContain("nobody could be asked");
});

function playLowLevel(script) {
  const { tools, options } = script;
  const server = new Server(INFO, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(toMcpDefinition),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
    callMcpTool(
      tools.find(({ name }) => name === params.name),
      params.arguments,
      {
        ...options,
        signal: extra.signal,
        callId: String(extra.requestId),
        onProgress: (update) =>
          extra.sendNotification({
            method: "notifications/progress",
            params: { ...update, progressToken: params._meta.progressToken },
          }),
      },
    ),
  );
  return playOn(server, script);
}

conformance("low-level MCP", playLowLevel, MCP);
mcpConformance("low-level MCP", playLowLevel);
