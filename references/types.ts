import type { z } from "zod";
import type { ImagePart } from "./content.js";

export type Awaitable<T> = T | Promise<T>;
export type JsonObject = Record<string, unknown>;
export type Env = Readonly<Record<string, string | undefined>>;
export type Stage = "input" | "validate" | "permission" | "call" | "output";

/** A value, or a function that gives it anew for each call. */
export type Lazy<T, Args extends unknown[] = []> = T | Getter<T, Args>;
type Getter<T, Args extends unknown[]> = (...args: Args) => Awaitable<T>;

type Bare<Name> = Name extends `${infer Stem}?` ? Stem : Name;
type Variable<Name> = Name extends `${string}?` ? string | undefined : string;

/** The second argument of `call` and the hooks. */
export interface ToolCall<Context = unknown, EnvName extends string = never> {
  signal: AbortSignal;
  callId: string | undefined;
  env: { [Name in EnvName as Bare<Name>]: Variable<Name> };
  context: Context;
  progress: (update: Progress) => void;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface Example<Input = unknown, Output = unknown> {
  description?: string;
  input: Input;
  output?: Output;
}

/** Keeps a page whole and resumable under the size cap. */
export interface Paging {
  request(input: JsonObject): JsonObject;
  respond(
    page: unknown,
    input: JsonObject,
    check: { fits: PageTest<boolean>; isValid: PageTest<Promise<boolean>> },
  ): Promise<{ data: unknown; shown: unknown }>;
}
type PageTest<Verdict> = (page: unknown) => Verdict;

type StepName = "validateInput" | "checkPermissions" | "call";
type Step<Input, Context, EnvName extends string, Result> = (
  input: z.output<Input>,
  call: ToolCall<Context, NoInfer<EnvName>>,
) => Awaitable<Result>;

export interface ToolDefinition<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
  Context = unknown,
  EnvName extends string = string,
> {
  name: string;
  description: string;
  inputSchema: Input;
  outputSchema?: Output;
  paging?: Paging;
  /** Turns a result into text, or returns `undefined` to send it as JSON. */
  format?: (data: unknown, input: JsonObject) => string | undefined;
  title?: string;
  /** Longer usage guidance for the model. */
  prompt?: string;
  examples?: NoInfer<readonly Example<z.input<Input>, z.input<Output>>[]>;
  /** Environment variables, read at call time. `"NAME?"` is optional. */
  env?: readonly EnvName[];

  isReadOnly?: boolean;
  /** A destructive tool runs only once the call is approved. */
  isDestructive?: boolean;
  /** Unless this is true, later calls wait for this one. */
  isConcurrencySafe?: boolean;
  maxResultChars?: number;
  annotations?: { idempotentHint?: boolean; openWorldHint?: boolean };
  timeoutMs?: number;

  /** Returns `true`, or the reason to refuse. May run twice: must not write. */
  validateInput?: Step<Input, Context, EnvName, boolean | string>;
  /** Returns `true`, or the reason to refuse. May run twice: must not write. */
  checkPermissions?: Step<Input, Context, EnvName, boolean | string>;
  call: Step<Input, Context, EnvName, NoInfer<z.input<Output>>>;
}

/** What a middleware is told of a call. */
export interface MiddlewareCall<Context = unknown> {
  readonly tool: AnyTool;
  /** The arguments, parsed. */
  readonly input: Readonly<JsonObject>;
  readonly context: Context;
  readonly signal: AbortSignal;
  readonly callId: string | undefined;
}

/**
 * Runs around the hooks, the approval and `call`. It refuses a call by throwing
 * a `ToolError`. Only for a read-only tool may it call `next` again.
 *
 * @example
 * const audit: Middleware = async ({ tool }, next) => {
 *   const result = await next();
 *   console.error(tool.name, result.ok);
 *   return result;
 * };
 */
export type Middleware<Context = unknown> = (
  call: MiddlewareCall<Context>,
  next: () => Promise<ToolResult>,
) => Awaitable<MadeSuccess | Failure>;

/** A middleware may leave `text` out, to have it made from `data`. */
export type MadeSuccess = Omit<Success, "text"> & { text?: string | undefined };

/** `Needs` is the context that the middleware reads, beside the tool's own. */
export interface RunOptions<Context = unknown, Needs = unknown> {
  /** Middleware, the first outermost. */
  use?: readonly Middleware<Context & Needs>[] | undefined;
  signal?: AbortSignal | undefined;
  callId?: string | undefined;
  context?: Lazy<Context & NoInfer<Needs>> | undefined;
  /** Takes the place of `process.env`. */
  env?: Lazy<Env> | undefined;
  /** Calls with the same value here (objects by identity) share a call queue. */
  conversation?: unknown;
  /** Decides a destructive call. Only `true` lets it run. Overrules `approval`. */
  approve?: ((tool: AnyTool, input: unknown) => Awaitable<boolean>) | undefined;
  /** Whether to ask the user (the default), trust the host, or ask if possible. */
  approval?: "ask" | "ask-or-host" | "host" | undefined;
  onProgress?: ((update: Progress) => void) | undefined;
  /** How long a call may wait in the queue. One minute by default. */
  maxWaitMs?: number | undefined;
  /** Recognises errors that pause a framework's run. No middleware stops them. */
  isInterrupt?: ((error: unknown) => boolean) | undefined;
}

/** Options as a rest parameter, required when the tool declares a context. */
export type OptionsFor<
  Context,
  Options extends { context?: unknown },
> = unknown extends Context
  ? [options?: Options]
  : [options: Options & { context: NonNullable<unknown> }];

export interface Success<Data = unknown> {
  ok: true;
  /** What the model is sent. It fits `maxResultChars`. */
  text: string;
  /** The whole result, never cut. */
  data: Data;
  images?: ImagePart[];
  /** Set when `text` is only the start of the result. */
  truncated?: true;
}

export interface Failure {
  ok: false;
  stage: Stage;
  code: string;
  /** What the model is sent. It fits `maxResultChars`. */
  message: string;
  /** A system error after a completed write. Not for the model. */
  cause?: unknown;
}

export type ToolResult<Data = unknown> = Success<Data> | Failure;

/** The steps are for tests, which may put stand-ins in their place. */
export interface Settings extends Partial<Pick<ToolDefinition, StepName>> {
  env?: Env;
  timeoutMs?: number;
  maxResultChars?: number;
}

/** What can be known of a tool without running it. */
export interface AnyTool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: z.ZodType;
  readonly outputSchema: z.ZodType | undefined;
  readonly inputJsonSchema: JsonObject & { type: "object" };
  /** Present when results are sent as JSON objects that match it. */
  readonly outputJsonSchema: JsonObject | undefined;
  readonly title: string | undefined;
  readonly prompt: string | undefined;
  readonly examples: readonly Example[];
  readonly env: readonly string[];
  readonly isReadOnly: boolean;
  readonly isDestructive: boolean;
  /** False when nobody decided, so no client is told that the tool is harmless. */
  readonly declaresDestructive: boolean;
  readonly isConcurrencySafe: boolean;
  readonly maxResultChars: number;
  readonly annotations: ToolDefinition["annotations"];
  readonly timeoutMs: number | undefined;
}

export interface Tool<Context = unknown, Data = unknown> extends AnyTool {
  /** Never set: it lets the compiler see which context the tool needs. */
  readonly "~context"?: (context: Context) => void;
  /** Runs every layer. Refusals are returned; aborts and system errors thrown. */
  run<Needs = unknown>(
    rawArguments: unknown,
    ...options: OptionsFor<Context & Needs, RunOptions<Context, Needs>>
  ): Promise<ToolResult<Data>>;
  /** A configured copy. Given a context, the copy asks for none. */
  with(settings: Settings & { context: Lazy<Context> }): Tool<unknown, Data>;
  with(settings: Settings): Tool<Context, Data>;
}

/** A tool as the pipeline sees it. */
export interface Runnable {
  tool: AnyTool;
  definition: ToolDefinition;
  settings: Settings & { context?: unknown };
}
