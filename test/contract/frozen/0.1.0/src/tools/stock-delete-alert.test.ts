import { describe, expect, it } from "vitest";
import { stockDeleteAlertTool } from "./stock-delete-alert.js";

describe("stock_delete_alert", () => {
  it("keeps its safety flags", () => {
    expect(stockDeleteAlertTool).toMatchObject({
      isReadOnly: false,
      isDestructive: true,
      isConcurrencySafe: false,
      maxResultChars: 10_000,
    });
  });

  it("refuses a call without id", () => {
    const { error } = stockDeleteAlertTool.inputSchema.safeParse({});
    expect(error?.issues.map(({ path }) => path[0])).toContain("id");
  });

  it("refuses the wrong type for id", () => {
    const { error } = stockDeleteAlertTool.inputSchema.safeParse({ id: 42 });
    expect(error?.issues.map(({ path }) => path[0])).toContain("id");
  });

  // const result = await stockDeleteAlertTool.run({ id }, { approve: () => true });
  // expect(result).toMatchObject({ ok: true });
  it.todo("makes the change, against a fake");
  it.todo("refuses a caller who lacks permission");
  it.todo("tells the model what to try when it fails");
});
