import * as z from "zod";
import { type Pagination, type ResponseFormat } from "./choices.js";
import type { FunctionCall } from "./function-call.js";
import type { HttpCall } from "./http-call.js";
import type { JsonSchema } from "./json-schema.js";

export const exampleSchema = z.strictObject({
  description: z.string().optional(),
  input: z.record(z.string(), z.unknown()),
  output: z.unknown().optional(),
});

export type Example = z.infer<typeof exampleSchema>;

/** Everything that is rendered into a tool, however it was asked for. */
export interface ToolSpec {
  name: string;
  description: string;
  /** Includes the paging and format parameters. */
  inputSchema: JsonSchema;
  /** For a paginated tool, one item. */
  outputSchema?: JsonSchema | undefined;
  pagination: Pagination;
  responseFormat: ResponseFormat;
  title?: string | undefined;
  prompt?: string | undefined;
  examples: Example[];
  env: string[];

  isReadOnly: boolean;
  isDestructive: boolean | null;
  isConcurrencySafe: boolean;
  maxResultChars: number;
  annotations?:
    | {
        idempotentHint?: boolean | undefined;
        openWorldHint?: boolean | undefined;
      }
    | undefined;
  timeoutMs?: number | undefined;
  validate: boolean;
  permissions: boolean;
  /** Set for an imported tool, whose `call` is generated. */
  http?: HttpCall | undefined;
  /** Set for a tool that is made from a function. */
  call?: FunctionCall | undefined;
}
