import { z } from "zod";
import { type AdapterOptions, describeTool, invoke } from "./adapter.js";
import { toJson } from "./cap.js";
import type { ImagePart, TextPart } from "./content.js";
import { refusal } from "./errors.js";
import { isObject, tryParse } from "./repair.js";
import { approveUnasked } from "./run.js";
import { outsideCalls } from "./turns.js";
import type {
  AnyTool,
  JsonObject,
  Middleware,
  Tool,
  ToolResult,
} from "./types.js";

export interface McpListing<Schema> {
  title?: string;
  description: string;
  inputSchema: Schema;
  outputSchema?: Schema;
  annotations: Record<`${string}Hint`, boolean>;
}

// The SDK's result type is open, and takes only another that is.
export interface McpResult extends JsonObject {
  content: (TextPart | ImagePart)[];
  structuredContent?: JsonObject;
  isError?: true;
}

/** The low-level `Server` of either SDK. */
export type McpPeer = Record<"getClientCapabilities", () => unknown>;

/** What is read of a handler's second argument, under SDK 2's names. */
export interface McpRequest {
  id?: string | number;
  signal?: AbortSignal;
  _meta?: JsonObject;
  send?(request: object, reply: z.ZodType, options: object): Promise<unknown>;
  notify?(notification: object): Promise<void>;
  /** From protocol 2026-07-28, which has no requests from server to client. */
  envelope?: JsonObject;
  inputResponses?: JsonObject;
}

const METHOD_NOT_FOUND = -32601;
const URL_ELICITATION_REQUIRED = -32042;
// The SDK's default of one minute is too short for a person to decide in.
export const APPROVAL_TIMEOUT_MS = 600_000;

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

export function toMcpResult(result: ToolResult, hasSchema: boolean): McpResult {
  if (result.ok === false) {
    return { content: [{ type: "text", text: result.message }], isError: true };
  }
  const { text, images = [], truncated } = result;
  const content: McpResult["content"] = [{ type: "text", text }, ...images];
  if (!hasSchema) {
    return { content };
  }
  // A cut result cannot match the schema, and only errors are excused from it.
  return truncated
    ? { content, isError: true }
    : { content, structuredContent: JSON.parse(text) as JsonObject };
}

/** Goes outside the app's middleware: structured content is read from the text. */
export const keepsJson: Middleware = async ({ tool }, next) => {
  const result = await next();
  const isChecked = result.ok && !result.truncated && tool.outputJsonSchema;
  if (isChecked && !isObject(tryParse(() => JSON.parse(result.text)))) {
    throw new Error(
      "A middleware made a text that is no JSON object, which MCP needs of a tool with an output schema.",
    );
  }
  return result;
};

/** Ends a call that will be made again with the user's answer. */
export const beingAsked = (): Error =>
  refusal("approval_required", "The user is being asked.");

/** Answers `tools/call` on either SDK. A destructive call is put to the user. */
export async function serveMcpCall<Context, Request, Needs>(
  tool: Tool<Context>,
  rawArguments: unknown,
  options: AdapterOptions<Context, Request, Needs> | undefined,
  request: Request,
  server?: McpPeer,
): Promise<McpResult> {
  const extra = request as JsonObject;
  const { mcpReq, sessionId, http, requestInfo } = extra;
  const { requestId: id, sendRequest: send, sendNotification: notify } = extra;
  const call = (mcpReq ?? { ...extra, id, send, notify }) as McpRequest;
  const { signal, _meta: { progressToken } = {} } = call;
  let question: JsonObject | undefined;

  async function ask(_tool: AnyTool, input: unknown): Promise<boolean> {
    const params = approvalForm(tool, input);
    const approval = { method: "elicitation/create", params };
    if (call.envelope) {
      // The question goes out as the result; the client calls again with the answer.
      const { approval: answer } = call.inputResponses ?? {};
      if (answer) {
        return isYes(answer);
      }
      question = { inputRequests: { approval } };
      throw beingAsked();
    }
    const wait = { signal, timeout: APPROVAL_TIMEOUT_MS };
    const sent = outsideCalls(async () =>
      call.send?.(approval, z.looseObject({}), wait),
    );
    return sent.then(isYes, (e) => noAnswer(tool.name, options?.approval, e));
  }

  const method = "notifications/progress";
  const result = await invoke(tool, rawArguments, options, {
    request,
    signal,
    callId: call.id?.toString(),
    // Stateless HTTP makes a server per request, so that names no conversation.
    conversation: (http ?? requestInfo) && !sessionId ? undefined : server,
    approve: call.send && takesForms(call, server) ? ask : undefined,
    onProgress: (update) =>
      progressToken !== undefined &&
      call.notify?.({ method, params: { ...update, progressToken } }),
    use: [keepsJson],
    isInterrupt: (error) => codeOf(error) === URL_ELICITATION_REQUIRED,
  });
  return question
    ? { resultType: "input_required", ...question, content: [] }
    : toMcpResult(result, tool.outputJsonSchema !== undefined);
}

/** False if the client is known to take no forms. */
export function takesForms(call: McpRequest, server?: McpPeer): boolean {
  const sent = call.envelope?.["io.modelcontextprotocol/clientCapabilities"];
  const declared = sent ?? server?.getClientCapabilities() ?? {};
  const { elicitation: modes } = declared as Record<string, JsonObject>;
  // A client that names neither mode takes forms.
  return modes ? "form" in modes || !("url" in modes) : !sent && !server;
}

// Some clients accept an empty form by themselves, so this one needs an answer.
export const APPROVAL_SCHEMA = {
  type: "object",
  properties: { approved: { type: "boolean", title: "Run it" } },
  required: ["approved"],
};

export function approvalForm(tool: AnyTool, input: unknown): JsonObject {
  const message = `Allow the destructive tool ${tool.name} to run with ${toJson(input)}?`;
  return { mode: "form", message, requestedSchema: APPROVAL_SCHEMA };
}

export function isYes(answer: unknown): boolean {
  const { action, content } = (answer ?? {}) as JsonObject;
  const { approved } = (content ?? {}) as JsonObject;
  return action === "accept" && approved === true;
}

/** A protocol error, such as a timeout, is no approval. Any other is a fault. */
export function noAnswer(name: string, mode: unknown, error: unknown): boolean {
  if (codeOf(error) === undefined) {
    throw error;
  }
  return codeOf(error) === METHOD_NOT_FOUND && approveUnasked(name, mode);
}

const codeOf = (error: unknown) => (error as { code?: unknown } | null)?.code;
