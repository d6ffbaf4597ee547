import {
  type FunctionTool,
  tool as makeTool,
  type RunContext,
} from "@openai/agents";
import { type AdapterArguments, describeTool, invoke } from "./adapter.js";
import { toJson } from "./cap.js";
import { shouldPause } from "./pause.js";
import type { Success, Tool } from "./types.js";

interface Details {
  toolCall?: { callId: string; namespace?: string };
  signal?: AbortSignal;
}

/**
 * An entry for the `tools` of an `Agent` or `RealtimeAgent`. A destructive call
 * pauses the run and shows up in `result.interruptions`.
 */
export function toOpenAIAgents<Context, AppContext = unknown, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, RunContext<AppContext>, Needs>
): FunctionTool<AppContext> {
  // Early versions tell only `needsApproval` the id of a call.
  const askedAbout = new WeakMap<object, Map<string, string | undefined>>();

  async function needsApproval(
    request: RunContext<AppContext>,
    input: unknown,
    callId?: string,
  ): Promise<boolean> {
    const ids = askedAbout.get(request) ?? new Map();
    askedAbout.set(request, ids.set(toJson(input), callId));
    const call = { request, callId, conversation: request };
    return shouldPause(tool, input, options, call);
  }

  async function execute(
    input: unknown,
    request: RunContext<AppContext>,
    details?: Details,
  ): Promise<unknown> {
    const callId =
      details?.toolCall?.callId ?? askedAbout.get(request)?.get(toJson(input));
    const isApproved =
      callId &&
      approvalKeys(adapted.name, details?.toolCall?.namespace).some(
        (toolName) => request?.isToolApproved({ toolName, callId }) === true,
      );
    const result = await invoke(tool, input, options, {
      request,
      signal: details?.signal,
      callId,
      conversation: request,
      approval: isApproved ? "host" : undefined,
    });
    return result.ok === false ? result.message : outputOf(result);
  }

  const adapted = makeTool({
    name: tool.name,
    description: describeTool(tool),
    // Strict mode would make every optional field required.
    strict: false,
    parameters: tool.inputJsonSchema,
    needsApproval: tool.isDestructive && needsApproval,
    execute,
    // The SDK's types take only an open schema when `strict` is off.
  } as unknown as Parameters<typeof makeTool>[0]);
  return adapted as FunctionTool<AppContext>;
}

/** The names under which the SDK's versions file an approval. */
function approvalKeys(name: string, namespace = name): string[] {
  return namespace === name
    ? [name, toJson(["deferred_top_level", name])]
    : [`${namespace}.${name}`, toJson(["namespaced", namespace, name])];
}

function outputOf({ text, images }: Success): unknown {
  if (!images?.length) {
    return text;
  }
  const parts = [
    { type: "text", text },
    ...images.map(({ data, mimeType }) => ({
      type: "image",
      image: `data:${mimeType};base64,${data}`,
    })),
  ];
  // Realtime and early versions send JSON text, which must not hold base64.
  return Object.assign(parts, { toJSON: () => text });
}
