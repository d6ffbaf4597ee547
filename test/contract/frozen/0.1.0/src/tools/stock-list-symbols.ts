import { z } from "zod";
import { defineTool, notImplemented } from "./agent-tool/index.js";
import { markdown } from "./agent-tool/markdown.js";
import { cursorPageSchema, cursorPaging } from "./agent-tool/paging.js";

const inputSchema = z.object({
  cursor: z.string().optional().describe("The previous page's next_cursor"),
  limit: z
    .number()
    .int()
    .min(1)
    .max(100)
    .default(20)
    .describe("Most items to return"),
  response_format: z
    .enum(["markdown", "json"])
    .default("markdown")
    .describe("markdown to read, json to process"),
});

const outputSchema = cursorPageSchema(z.unknown());

export const stockListSymbolsTool = defineTool({
  name: "stock_list_symbols",
  description: "List the stocks that can be traded.",
  inputSchema,
  outputSchema,
  paging: cursorPaging,
  format: markdown,

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,

  call(input) {
    // Import cursorPage, and return cursorPage(items, nextCursor).
    throw notImplemented(input);
  },
});
