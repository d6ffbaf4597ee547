import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import { type AdapterArguments, describeTool, invoke } from "./adapter.js";
import { capText } from "./cap.js";
import type { JsonObject, Tool } from "./types.js";

/** What the tool runner tells a tool. Early versions tell it less. */
interface Request {
  toolUse?: { id: string };
  toolUseBlock?: { id: string };
  signal?: AbortSignal | null | undefined;
}

type ImageType = "image/png" | "image/jpeg" | "image/gif" | "image/webp";

// The runner puts this before the message of a thrown error.
const ERROR_PREFIX = "Error: ";

/**
 * An entry for the `tools` of `beta.messages.toolRunner`. The runner has no
 * approval step, so a destructive tool needs the `approve` option.
 */
export function toAnthropic<Context, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): BetaRunnableTool<unknown> {
  return {
    type: "custom",
    name: tool.name,
    description: describeTool(tool, { hasNativeExamples: true }),
    input_schema: tool.inputJsonSchema,
    ...(tool.examples.length > 0 && {
      input_examples: tool.examples.map(({ input }) => input as JsonObject),
    }),
    parse: (input) => input,
    async run(input, request: Request = {}) {
      const result = await invoke(tool, input, options, {
        request,
        signal: request.signal ?? undefined,
        callId: (request.toolUse ?? request.toolUseBlock)?.id,
      });
      if (result.ok === false) {
        const room = tool.maxResultChars - ERROR_PREFIX.length;
        throw new Error(capText(result.message, room));
      }
      if (!result.images?.length) {
        return result.text;
      }
      return [
        { type: "text", text: result.text },
        ...result.images.map(({ data, mimeType }) => ({
          type: "image" as const,
          source: {
            type: "base64" as const,
            media_type: mimeType as ImageType,
            data,
          },
        })),
      ];
    },
  };
}
