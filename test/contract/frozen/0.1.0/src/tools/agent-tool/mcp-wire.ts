// create-agent-tool runtime: mcp-wire.ts revision 1 942c9684e13ae678
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { describeTool } from "./adapter.js";
import { toJson } from "./cap.js";
import type { ImagePart, TextPart } from "./content.js";
import type { AnyTool, JsonObject, ToolResult } from "./types.js";

export interface McpListing<Schema> {
  title?: string;
  description: string;
  inputSchema: Schema;
  outputSchema?: Schema;
  annotations: Record<`${string}Hint`, boolean>;
}

export interface McpResult {
  content: (TextPart | ImagePart)[];
  structuredContent?: JsonObject;
  isError?: true;
  /** The SDK's result type is open, and takes only another that is. */
  [key: string]: unknown;
}

/** A tool's entry in `tools/list`. `wrap` puts a schema in the SDK's form. */
export function toMcpListing<Schema>(
  tool: AnyTool,
  wrap: (jsonSchema: JsonObject) => Schema,
): McpListing<Schema> {
  const { idempotentHint, openWorldHint } = tool.annotations ?? {};
  return {
    ...(tool.title && { title: tool.title }),
    description: describeTool(tool),
    inputSchema: wrap(tool.inputJsonSchema),
    ...(tool.outputJsonSchema && { outputSchema: wrap(tool.outputJsonSchema) }),
    annotations: {
      readOnlyHint: tool.isReadOnly,
      // Left out, the hint reads as "destructive", which is the cautious side.
      ...(tool.declaresDestructive && { destructiveHint: tool.isDestructive }),
      ...(idempotentHint !== undefined && { idempotentHint }),
      ...(openWorldHint !== undefined && { openWorldHint }),
    },
  };
}

export function toMcpResult(
  result: ToolResult,
  hasOutputSchema: boolean,
): McpResult {
  if (result.ok === false) {
    return { content: [{ type: "text", text: result.message }], isError: true };
  }
  const content: McpResult["content"] = [
    { type: "text", text: result.text },
    ...(result.images ?? []),
  ];
  if (!hasOutputSchema) {
    return { content };
  }
  // A cut result cannot match the schema, and only errors are excused from it.
  if (result.truncated) {
    return { content, isError: true };
  }
  return { content, structuredContent: JSON.parse(result.text) as JsonObject };
}

/** The form that asks the user about a destructive call. */
export function approvalForm(
  tool: AnyTool,
  input: unknown,
): {
  message: string;
  requestedSchema: { type: "object"; properties: Record<string, never> };
} {
  return {
    message: `Allow the destructive tool ${tool.name} to run with ${toJson(input)}?`,
    requestedSchema: { type: "object", properties: {} },
  };
}
