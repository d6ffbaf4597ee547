import {
  createTool,
  type Tool as MastraTool,
  type ToolExecutionContext,
} from "@mastra/core/tools";
import { type AdapterOptions, invoke } from "./adapter.js";
import type { ImagePart } from "./content.js";
import { toMcpListing } from "./mcp-wire.js";
import { standardPassThrough } from "./pass-through.js";
import type { AnyTool, JsonObject, OptionsFor, Tool } from "./types.js";

type Request = ToolExecutionContext;
// Early versions have no such field, so there nothing counts as approved.
interface Suspended {
  suspendPayload?: JsonObject;
}
type Output = string | { error: string } | WithImages;
interface WithImages {
  text: string;
  images: ImagePart[];
}

/**
 * An entry for an agent's `tools`. A destructive call suspends the run until
 * the app approves or declines it.
 */
export function toMastra<Context>(
  tool: Tool<Context>,
  ...[options]: OptionsFor<Context, AdapterOptions<NoInfer<Context>, Request>>
): MastraTool<unknown, Output> {
  const { title, description, inputSchema, annotations } = toMcpListing(
    tool,
    standardPassThrough,
  );

  async function execute(
    input: unknown,
    request: Request = {} as Request,
  ): Promise<Output | undefined> {
    const { agent, writer } = request;
    const toolCallId = agent?.toolCallId;
    const answer = answerIn(request);
    let question: JsonObject | undefined;
    const ask = (_tool: AnyTool, parsed: unknown): boolean => {
      if (answer === "unasked") {
        question = { toolName: tool.name, toolCallId, input: parsed };
      }
      return answer === "yes";
    };

    const result = await invoke(tool, input, options, {
      request,
      signal: request.abortSignal,
      callId: toolCallId,
      conversation: agent?.threadId ?? request.requestContext,
      approve: agent?.suspend && ask,
      onProgress: (update) => {
        writer?.write(update).catch(() => undefined);
      },
    });
    if (question) {
      await agent?.suspend(question);
      return undefined;
    }
    if (result.ok === false) {
      return { error: result.message };
    }
    const { text, images } = result;
    return images?.length ? { text, images } : text;
  }

  return createTool({
    id: tool.name,
    description,
    inputSchema,
    mcp: { annotations: { ...annotations, ...(title && { title }) } },
    // Told that a tool may suspend, Mastra runs that turn's calls one by one.
    ...(tool.isDestructive && {
      suspendSchema: standardPassThrough({ type: "object" }),
    }),
    execute,
    toModelOutput,
  }) as MastraTool<unknown, Output>;
}

/**
 * `requireApproval` leaves a tool no trace of the answer, so the tool suspends
 * by itself. A model can put `resumeData` in its arguments: that counts only
 * after this very call was suspended, and a call that brings it never is.
 */
function answerIn({ agent }: Request): "yes" | "no" | "unasked" {
  if (agent?.resumeData == null) {
    return "unasked";
  }
  const { approved } = agent.resumeData as JsonObject;
  const { toolCallId } = (agent as Suspended).suspendPayload ?? {};
  return approved === true && toolCallId === agent.toolCallId ? "yes" : "no";
}

function toModelOutput(given: unknown): object {
  const output = given as Output;
  if (typeof output === "string") {
    return { type: "text", value: output };
  }
  if ("error" in output) {
    return { type: "error-text", value: output.error };
  }
  const images = output.images.map(({ data, mimeType }) => ({
    type: "media",
    data,
    mediaType: mimeType,
  }));
  const text = { type: "text", text: output.text };
  return { type: "content", value: [text, ...images] };
}
