// create-agent-tool runtime: define.ts revision 3 8a281babffd9b990
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import type { z } from "zod";
import { run } from "./run.js";
import { inputJsonSchema, outputJsonSchema } from "./schema.js";
import type { Runnable, Tool, ToolDefinition } from "./types.js";

type Settings = Runnable["settings"];

/** Makes a tool. Flags that are left out take their cautious value. */
export function defineTool<
  Input extends z.ZodType,
  Output extends z.ZodType = z.ZodType,
  Context = unknown,
  const EnvName extends string = never,
>(
  definition: ToolDefinition<Input, Output, Context, EnvName>,
): Tool<Context, z.output<Output>> {
  // The types are erased here; `run` checks each of them against the schemas.
  const tool = build(definition as unknown as ToolDefinition, {});
  return tool as unknown as Tool<Context, z.output<Output>>;
}

function build(definition: ToolDefinition, settings: Settings): Tool {
  const { inputSchema, outputSchema, format } = definition;
  const isReadOnly = definition.isReadOnly === true;
  const tool: Tool = Object.freeze({
    name: definition.name,
    description: definition.description,
    inputSchema,
    outputSchema,
    inputJsonSchema: inputJsonSchema(inputSchema, isReadOnly),
    outputJsonSchema: format ? undefined : outputJsonSchema(outputSchema),
    title: definition.title,
    prompt: definition.prompt,
    examples: definition.examples ?? [],
    env: definition.env ?? [],
    isReadOnly,
    isDestructive: Boolean(definition.isDestructive),
    declaresDestructive: isReadOnly || definition.isDestructive !== undefined,
    isConcurrencySafe: definition.isConcurrencySafe === true,
    maxResultChars:
      settings.maxResultChars ?? definition.maxResultChars ?? 10_000,
    annotations: definition.annotations,
    timeoutMs: settings.timeoutMs ?? definition.timeoutMs,
    run: (rawArguments: unknown, options: object = {}) =>
      run({ tool, definition, settings }, rawArguments, options),
    with(more: Settings) {
      const env = { ...settings.env, ...more.env };
      return build(definition, { ...settings, ...more, env });
    },
  });
  assertSound(tool);
  return tool;
}

// Timers overflow above this and fire at once.
const MAX_AMOUNT = 2 ** 31 - 1;

function assertSound(tool: Tool): void {
  if (tool.isReadOnly && tool.isDestructive) {
    const message = `${tool.name} is both read-only and destructive. Set one of them to false.`;
    throw new Error(message);
  }
  for (const key of ["maxResultChars", "timeoutMs"] as const) {
    const value = tool[key] ?? 1;
    if (!Number.isInteger(value) || value < 1 || value > MAX_AMOUNT) {
      const message = `${tool.name} has ${key} ${value}. Use a whole number from 1 to ${MAX_AMOUNT}.`;
      throw new Error(message);
    }
  }
}
