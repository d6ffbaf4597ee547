// create-agent-tool runtime: index.ts revision 3 e435d5338ce0f076
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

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
