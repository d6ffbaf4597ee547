import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { registerMcpTool } from "./tools/agent-tool/mcp.js";
import { chatListPostsTool } from "./tools/chat-list-posts.js";
import { chatListRoomsTool } from "./tools/chat-list-rooms.js";
import { chatOpenViewsTool } from "./tools/chat-open-views.js";
import { chatGetFilesByKeyTool } from "./tools/chat-get-files-by-key.js";
import { chatGetEventsTool } from "./tools/chat-get-events.js";

function createServer(): McpServer {
  const server = new McpServer({ name: "chat", version: "0.1.0" });

  registerMcpTool(server, chatListPostsTool);
  registerMcpTool(server, chatListRoomsTool);
  registerMcpTool(server, chatOpenViewsTool);
  registerMcpTool(server, chatGetFilesByKeyTool);
  registerMcpTool(server, chatGetEventsTool);

  return server;
}

// Standard output carries the protocol, so log with console.error.
serveStdio(createServer);
