import {
  type AdapterArguments,
  type AdapterOptions,
  describeTool,
  invoke,
} from "./adapter.js";
import { preview } from "./cap.js";
import { failure, refusal } from "./errors.js";
import type {
  AnyTool,
  JsonObject,
  RunOptions,
  Tool,
  ToolResult,
} from "./types.js";

const FORMS = {
  openai: (tool: AnyTool) => ({
    type: "function" as const,
    function: {
      name: tool.name,
      description: describeTool(tool),
      parameters: tool.inputJsonSchema,
    },
  }),
  anthropic: (tool: AnyTool) => ({
    name: tool.name,
    description: describeTool(tool, { hasNativeExamples: true }),
    input_schema: tool.inputJsonSchema,
    ...(tool.examples.length > 0 && {
      input_examples: tool.examples.map(({ input }) => input as JsonObject),
    }),
  }),
  gemini: (tool: AnyTool) => ({
    name: tool.name,
    description: describeTool(tool),
    parametersJsonSchema: tool.inputJsonSchema,
  }),
};

type Forms = typeof FORMS;

export interface Registry<Context = unknown> {
  readonly tools: readonly AnyTool[];
  /** The tools as that provider's API takes them. */
  definitions<Form extends keyof Forms>(
    form: Form,
    filter?: { readOnly?: boolean },
  ): ReturnType<Forms[Form]>[];
  /** Runs a model's call. The arguments may be an object or its JSON. */
  run(
    name: string,
    rawArguments: unknown,
    options?: RunOptions<Context>,
  ): Promise<ToolResult>;
}

/** One context that serves every tool in the list. */
type ContextOf<Tools> = [Tools] extends [
  { "~context"?: (context: infer Context) => void },
]
  ? Context
  : unknown;

/**
 * Holds tools for an agent loop of your own.
 *
 * @example
 * const tools = registry.definitions("anthropic");
 * const result = await registry.run(use.name, use.input, { conversation });
 */
export function createRegistry<
  const Tools extends readonly AnyTool[],
  Needs = unknown,
>(
  tools: Tools,
  ...[shared]: AdapterArguments<ContextOf<Tools[number]>, undefined, Needs>
): Registry<ContextOf<Tools[number]> & Needs> {
  const byName = new Map<string, Tool>();
  for (const tool of tools) {
    if (byName.has(tool.name)) {
      throw new Error(`Two tools are named "${tool.name}". Rename one.`);
    }
    byName.set(tool.name, tool as Tool);
  }

  return {
    tools,
    definitions: <Form extends keyof Forms>(
      form: Form,
      { readOnly = false } = {},
    ) =>
      tools
        .filter((tool) => tool.isReadOnly || !readOnly)
        .map((tool) => FORMS[form](tool) as ReturnType<Forms[Form]>),
    async run(name, rawArguments, options = {}) {
      const tool = byName.get(name);
      if (!tool) {
        const known = tools.map((each) => each.name).join(", ");
        const message = `No tool is named ${preview(name)}. Use one of: ${known}.`;
        return failure(10_000, "input", refusal("unknown_tool", message));
      }
      const given = Object.entries(options).filter(([, v]) => v !== undefined);
      // One call's middleware cannot take the place of the registry's.
      const use = [...(shared?.use ?? []), ...(options.use ?? [])];
      const merged = { ...shared, ...Object.fromEntries(given), use };
      const { signal, callId, onProgress } = options;
      const call = { request: undefined, signal, callId, onProgress };
      return invoke(tool, rawArguments, merged as AdapterOptions, call);
    },
  };
}
