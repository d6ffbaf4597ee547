// This folder is compiled, never run. Each @ts-expect-error is an assertion.
import { z } from "zod";
import {
  defineTool,
  type Middleware,
  type ToolCall,
} from "../../../references/index.js";

const base = {
  name: "note_get",
  description: "Get a note.",
  inputSchema: z.object({ id: z.string() }),
};

export const free = defineTool({ ...base, call: ({ id }) => id });

export const auth: Middleware<{ user: string }> = (_call, next) => next();

export const needsDb = defineTool({
  ...base,
  call: (_input, { context }: ToolCall<{ db: string }>) => context.db,
});
