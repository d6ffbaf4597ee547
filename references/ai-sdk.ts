import { type Tool as AiSdkTool, jsonSchema } from "ai";
import { type AdapterArguments, describeTool, invoke } from "./adapter.js";
import type { ImagePart } from "./content.js";
import { shouldPause } from "./pause.js";
import type { JsonObject, Tool } from "./types.js";

type Request = Parameters<NonNullable<AiSdkTool["execute"]>>[1];
type Output = string | { text: string; images: ImagePart[] };

/** An entry for `tools`. A destructive call pauses the run for approval. */
export function toAiSdk<Context, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): AiSdkTool<unknown, Output> {
  const callOf = (request: Request) => ({
    request,
    callId: request.toolCallId,
    conversation: request.messages,
  });
  const adapted = {
    ...(tool.title && { title: tool.title }),
    // Few providers read `inputExamples`, so the description has them as well.
    description: describeTool(tool),
    ...(tool.examples.length > 0 && {
      inputExamples: tool.examples.map(({ input }) => ({ input })),
    }),
    inputSchema: jsonSchema(tool.inputJsonSchema as { type: "object" }),
    ...(tool.isDestructive && {
      needsApproval: (input: unknown, request: Request) =>
        shouldPause(tool, input, options, callOf(request)),
    }),
    async execute(input: unknown, request: Request): Promise<Output> {
      const result = await invoke(tool, input, options, {
        ...callOf(request),
        signal: request.abortSignal,
        approval: wasApproved(request) ? "host" : undefined,
      });
      if (result.ok === false) {
        // AI SDK 7 would put the error's name before the message.
        throw Object.assign(new Error(result.message), { name: "" });
      }
      const { text, images } = result;
      return images?.length ? { text, images } : text;
    },
    toModelOutput,
  };
  // One object serves AI SDK 5, 6 and 7, whose types differ.
  return adapted as AiSdkTool<unknown, Output>;
}

/**
 * Whether the newest message approves this call. Reaching `execute` proves
 * nothing: AI SDK 5 ignores `needsApproval`, and `toolApproval` overrules it.
 */
function wasApproved({ toolCallId, messages = [] }: Request): boolean {
  const partsOf = (list: typeof messages, wanted: string): JsonObject[] =>
    list
      .flatMap(({ content }): unknown[] =>
        Array.isArray(content) ? content : [],
      )
      .map((part) => part as JsonObject)
      .filter(({ type }) => type === wanted);
  const asked = partsOf(messages, "tool-approval-request")
    .filter(({ toolCallId: id }) => id === toolCallId)
    .map(({ approvalId }) => approvalId);
  return partsOf(messages.slice(-1), "tool-approval-response").some(
    ({ approvalId, approved }) =>
      approved === true && asked.includes(approvalId),
  );
}

function toModelOutput(given: Output | { output: Output }): object {
  // AI SDK 5 passes the output bare, and has another name for an image.
  const isWrapped = typeof given === "object" && "output" in given;
  const output = isWrapped ? given.output : given;
  if (typeof output === "string") {
    return { type: "text", value: output };
  }
  const images = output.images.map(({ data, mimeType }) => ({
    type: isWrapped ? "image-data" : "media",
    data,
    mediaType: mimeType,
  }));
  const text = { type: "text", text: output.text };
  return { type: "content", value: [text, ...images] };
}
