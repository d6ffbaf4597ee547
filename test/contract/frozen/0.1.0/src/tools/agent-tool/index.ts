// create-agent-tool runtime: index.ts revision 1 8b87729892016f45
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

export { content } from "./content.js";
export { defineTool } from "./define.js";
export { notImplemented, ToolError } from "./errors.js";
export type { AnyTool, Tool, ToolCall, ToolResult } from "./types.js";
