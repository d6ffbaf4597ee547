// Compiled, never run: what only `strictNullChecks` can tell.
import { z } from "zod";
import { defineTool, type ToolCall } from "../../../references/index.js";

const base = { name: "note_get", description: "", inputSchema: z.object({}) };

// @ts-expect-error an optional variable may be undefined
defineTool({ ...base, env: ["URL?"], call: (_, { env }) => env.URL.length });

const tool = defineTool({
  ...base,
  call: (_, call: ToolCall<string>) => call.context,
});
// @ts-expect-error undefined is no context
void tool.run({}, { context: undefined });
