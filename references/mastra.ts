import {
  createTool,
  type Tool as MastraTool,
  type ToolExecutionContext,
} from "@mastra/core/tools";
import { type AdapterArguments, invoke } from "./adapter.js";
import {
  APPROVAL_SCHEMA,
  APPROVAL_TIMEOUT_MS,
  approvalForm,
  beingAsked,
  isYes,
  type McpRequest,
  noAnswer,
  takesForms,
  toMcpListing,
} from "./mcp-wire.js";
import { standardPassThrough } from "./pass-through.js";
import { approveUnasked } from "./run.js";
import type { AnyTool, JsonObject, Success, Tool } from "./types.js";

type Request = ToolExecutionContext;
/** An agent's run, or a request to `MCPServer` 2. Early versions have less. */
interface Suspendable {
  toolCallId?: string;
  resumeData?: unknown;
  suspendPayload?: JsonObject;
  suspend?(payload: object, options?: object): Promise<unknown>;
}
/** What `MCPServer` adds. Only version 2 names its protocol. */
interface Mcp {
  protocolVersion?: string;
  extra: { signal?: AbortSignal; mcpReq?: McpRequest };
  elicitation: { sendRequest(form: object, wait: object): Promise<unknown> };
  progress?(update: object): Promise<void>;
}
type Output = string | { error: string } | Pick<Success, "text" | "images">;

/**
 * An entry for the `tools` of an agent or an `MCPServer`. A destructive call
 * suspends the agent's run, or is put to the client's user.
 */
export function toMastra<Context, Needs = unknown>(
  tool: Tool<Context>,
  ...[options]: AdapterArguments<Context, Request, Needs>
): MastraTool<unknown, Output> {
  const listing = toMcpListing(tool, standardPassThrough);
  const { title, description, inputSchema, annotations } = listing;

  async function execute(
    input: unknown,
    request: Request = {} as Request,
  ): Promise<Output | JsonObject | undefined> {
    const { agent, writer } = request;
    const mcp = agent ? undefined : (request.mcp as Mcp | undefined);
    const host = (agent ?? request) as Suspendable;
    const { toolCallId } = host;
    let question: JsonObject | undefined;
    async function ask(_tool: AnyTool, input: unknown): Promise<boolean> {
      if (mcp && !mcp.protocolVersion) {
        return elicit(mcp, tool, input, options?.approval);
      }
      if (host.resumeData == null) {
        const { message } = approvalForm(tool, input);
        question = { message, toolName: tool.name, toolCallId, input };
        throw beingAsked();
      }
      return isApproved(host);
    }
    const conversation = agent?.threadId ?? request.requestContext;
    const canAsk = mcp ? takesForms(mcp.extra.mcpReq ?? {}) : agent?.suspend;

    const result = await invoke(tool, input, options, {
      request,
      signal: request.abortSignal ?? mcp?.extra.signal,
      callId: toolCallId,
      // `MCPServer` makes a context per request, so that names no conversation.
      conversation: mcp ? undefined : conversation,
      approve: canAsk ? ask : undefined,
      onProgress: (update) =>
        mcp ? mcp.progress?.(update) : writer?.write(update),
      isInterrupt: (error) =>
        error instanceof Error && error.name === "ElicitationReplayInterrupt",
    });
    if (question) {
      await host.suspend?.(question);
      return undefined;
    }
    if (result.ok === false) {
      // `MCPServer` flags only this shape as an error, and wraps what is thrown.
      const validationErrors = { errors: [], fields: {} };
      return mcp
        ? { error: true, message: result.message, validationErrors }
        : { error: result.message };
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
      resumeSchema: standardPassThrough(APPROVAL_SCHEMA),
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
function isApproved(host: Suspendable): boolean {
  const { approved } = (host.resumeData ?? {}) as JsonObject;
  const { toolCallId, toolName } = host.suspendPayload ?? {};
  return approved === true && !!toolName && toolCallId === host.toolCallId;
}

/** `MCPServer` 1 does not tell what a client can do, but throws if it cannot. */
function elicit(mcp: Mcp, tool: AnyTool, input: unknown, approval: unknown) {
  return mcp.elicitation
    .sendRequest(approvalForm(tool, input), { timeout: APPROVAL_TIMEOUT_MS })
    .then(isYes, (error) =>
      /not support.*elicitation/.test(String(error))
        ? approveUnasked(tool.name, approval)
        : noAnswer(tool.name, approval, error),
    );
}

function toModelOutput(given: unknown): object {
  const output = given as Output;
  if (typeof output === "string") {
    return { type: "text", value: output };
  }
  if ("error" in output) {
    return { type: "error-text", value: output.error };
  }
  const images = (output.images ?? []).map(({ data, mimeType }) => ({
    type: "media",
    data,
    mediaType: mimeType,
  }));
  const text = { type: "text", text: output.text };
  return { type: "content", value: [text, ...images] };
}
