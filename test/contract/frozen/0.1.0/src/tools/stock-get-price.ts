import { z } from "zod";
import { defineTool } from "./agent-tool/index.js";

const inputSchema = z.object({
  symbol: z.string().describe("Ticker symbol, e.g. 'AAPL'"),
});

const outputSchema = z.object({
  price: z.number(),
});

export const stockGetPriceTool = defineTool({
  name: "stock_get_price",
  description: "Get the latest trade price of one listed stock.",
  inputSchema,
  outputSchema,
  examples: [{ description: "A typical call", input: { symbol: "AAPL" } }],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,

  call() {
    return { price: 187.5 };
  },
});
