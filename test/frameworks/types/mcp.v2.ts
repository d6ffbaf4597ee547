import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import {
  callMcpTool,
  toMcpDefinition,
} from "../../../references/mcp-low-level.js";
import { free } from "./tools.js";

export const tools: Tool[] = [toMcpDefinition(free)];
export const result: Promise<CallToolResult> = callMcpTool(free, {});
