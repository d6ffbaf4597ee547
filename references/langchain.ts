import { ToolMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import {
  type DynamicStructuredTool,
  tool as makeTool,
} from "@langchain/core/tools";
import { type AdapterArguments, describeTool, invoke } from "./adapter.js";
import type { JsonObject, RunOptions, Tool, ToolResult } from "./types.js";

/** A tool's config, with what LangGraph adds to it. */
interface Request extends RunnableConfig {
  toolCall?: { id?: string };
  context?: unknown;
  state?: unknown;
  interrupt?: (question: unknown) => unknown;
  writer?: ((chunk: unknown) => void) | null;
}

const MAX_ANSWERS = 1000;

/**
 * An entry for `tools`. A destructive call interrupts the graph; resume it with
 * `new Command({ resume: { toolCallId, approved: true } })`.
 */
export function toLangChain<Context, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): DynamicStructuredTool {
  async function execute(input: unknown, request: Request): Promise<unknown> {
    const callId = request.toolCall?.id;
    const result = await invoke(tool, input, options, {
      request,
      signal: request.signal,
      callId,
      conversation: conversationOf(request),
      approve: approverFor(request),
      onProgress: (update) =>
        request.writer?.({
          toolName: tool.name,
          toolCallId: callId,
          ...update,
        }),
      isInterrupt: (error) =>
        error instanceof Error &&
        /Interrupt$|^ParentCommand$|^GraphDrained$/.test(error.name),
    });
    if (!callId) {
      return result.ok === false ? result.message : result.text;
    }
    return new ToolMessage({
      name: tool.name,
      tool_call_id: callId,
      status: result.ok ? "success" : "error",
      content: contentOf(result),
    });
  }

  const adapted = makeTool(execute, {
    name: tool.name,
    description: describeTool(tool),
    schema: tool.inputJsonSchema as { type: "object" },
  });
  // The model is shown the schema, but `call` gets an empty one to check
  // against: the tool parses, once.
  const lenient: unknown = Object.create(adapted, { schema: { value: {} } });
  adapted.call = adapted.call.bind(lenient);
  return adapted as unknown as DynamicStructuredTool;
}

/** The thread, or else the message that made this turn's calls. */
function conversationOf({ configurable, state }: Request): unknown {
  const { thread_id, __pregel_scratchpad: task } = configurable ?? {};
  // Early versions keep the state only in the task.
  const input = state ?? task?.currentTaskInput;
  const messages: unknown = input?.messages ?? input;
  return (
    thread_id ?? (Array.isArray(messages) ? messages.slice(-1)[0] : undefined)
  );
}

function approverFor(request: Request): RunOptions["approve"] {
  const { interrupt, toolCall, configurable } = request;
  const { __pregel_checkpointer: checkpointer } = configurable ?? {};
  const toolCallId = toolCall?.id;
  if (!interrupt || !checkpointer || !toolCallId) {
    return undefined;
  }
  return ({ name }, input) => {
    const question = `Allow the destructive tool ${name} to run? Resume with { toolCallId, approved }.`;
    // A resumed node replays its answers by position, so one meant for another
    // call can come first.
    for (let replayed = 0; replayed < MAX_ANSWERS; replayed++) {
      const answer = interrupt({ question, toolName: name, toolCallId, input });
      const { toolCallId: id, approved } = (answer ?? {}) as JsonObject;
      if (id === toolCallId) {
        return approved === true;
      }
    }
    return false;
  };
}

function contentOf(result: ToolResult): ToolMessage["content"] {
  if (result.ok === false) {
    return result.message;
  }
  if (!result.images?.length) {
    return result.text;
  }
  return [
    { type: "text", text: result.text },
    ...result.images.map(({ data, mimeType }) => ({
      type: "image_url",
      image_url: { url: `data:${mimeType};base64,${data}` },
    })),
  ];
}
