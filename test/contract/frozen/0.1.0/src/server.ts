import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { registerMcpTool } from "./tools/agent-tool/mcp.js";
import { newsGetStoryTool } from "./tools/news-get-story.js";
import { stockDeleteAlertTool } from "./tools/stock-delete-alert.js";
import { stockGetPriceTool } from "./tools/stock-get-price.js";
import { stockListSymbolsTool } from "./tools/stock-list-symbols.js";

function createServer(): McpServer {
  const server = new McpServer({ name: "stocks", version: "0.1.0" });

  registerMcpTool(server, stockGetPriceTool);
  registerMcpTool(server, stockListSymbolsTool);
  registerMcpTool(server, stockDeleteAlertTool, { approval: "host" });
  registerMcpTool(server, newsGetStoryTool);

  return server;
}

// Standard output carries the protocol, so log with console.error.
serveStdio(createServer);
