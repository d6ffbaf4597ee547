import { describe, expect, it } from "vitest";
import { stockGetPriceTool } from "./stock-get-price.js";

describe("stock_get_price", () => {
  it("keeps its safety flags", () => {
    expect(stockGetPriceTool).toMatchObject({
      isReadOnly: true,
      isDestructive: false,
      isConcurrencySafe: true,
      maxResultChars: 10_000,
    });
  });

  it("accepts its examples", () => {
    expect.hasAssertions();
    for (const { input } of stockGetPriceTool.examples) {
      expect(
        stockGetPriceTool.inputSchema.safeParse(input).error,
      ).toBeUndefined();
    }
  });

  it("refuses a call without symbol", () => {
    const { error } = stockGetPriceTool.inputSchema.safeParse({});
    expect(error?.issues.map(({ path }) => path[0])).toContain("symbol");
  });

  it("refuses the wrong type for symbol", () => {
    const { error } = stockGetPriceTool.inputSchema.safeParse({ symbol: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("symbol");
  });

  // const result = await stockGetPriceTool.run({ symbol: "AAPL" });
  // expect(result).toMatchObject({ ok: true });
  it.todo("returns what was asked for");
  it.todo("tells the model what to try when it fails");
});
