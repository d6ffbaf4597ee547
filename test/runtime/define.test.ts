import { describe, expect, it } from "vitest";
import { writer } from "./support.js";

describe("defineTool", () => {
  it("treats an undeclared tool as writing and unsafe in parallel", () => {
    expect(writer()).toMatchObject({
      isReadOnly: false,
      isDestructive: false,
      declaresDestructive: false,
      isConcurrencySafe: false,
      maxResultChars: 10_000,
    });
  });

  it("reads a flag that is not a boolean on the cautious side", () => {
    const flags = { isReadOnly: 1, isConcurrencySafe: 1, isDestructive: 1 };
    expect(writer(flags)).toMatchObject({
      isReadOnly: false,
      isConcurrencySafe: false,
      isDestructive: true,
    });
  });

  it("refuses read-only together with destructive", () => {
    expect(() => writer({ isReadOnly: true, isDestructive: true })).toThrow(
      "note_save is both read-only and destructive",
    );
  });

  it.each([0, -1, 1.5, NaN, Infinity, 2 ** 31])(
    "refuses a limit of %d",
    (n) => {
      expect(() => writer({ maxResultChars: n })).toThrow("maxResultChars");
      expect(() => writer().with({ timeoutMs: n })).toThrow("timeoutMs");
    },
  );

  it("cannot have its flags changed afterwards", () => {
    const tool = writer({ isDestructive: true });
    expect(() => (tool.isDestructive = false)).toThrow(TypeError);
  });

  it("gives a configured copy and leaves the original alone", async () => {
    const tool = writer({ call: () => "x".repeat(500) });
    const copy = tool.with({ maxResultChars: 200 }).with({ timeoutMs: 5000 });
    expect(copy).toMatchObject({ maxResultChars: 200, timeoutMs: 5000 });
    expect((await copy.run({})).text).toHaveLength(200);
    expect((await tool.run({})).text).toHaveLength(500);
  });
});
