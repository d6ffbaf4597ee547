export { content } from "./content.js";
export { defineTool } from "./define.js";
export { notImplemented, ToolError } from "./errors.js";
export type {
  AnyTool,
  Middleware,
  MiddlewareCall,
  Tool,
  ToolCall,
  ToolResult,
} from "./types.js";
