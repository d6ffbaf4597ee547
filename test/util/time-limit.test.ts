import { expect, it } from "vitest";
import { withinTime } from "../../src/util/time-limit.js";

it("stops work that never ends, and then runs the next", () => {
  const endless = () => {
    for (;;);
  };
  expect(withinTime(10, endless)).toBeUndefined();
  expect(withinTime(60_000, () => 7)).toBe(7);
});

it("lets the work's own error through", () => {
  expect(() => withinTime(60_000, () => JSON.parse("{"))).toThrow(SyntaxError);
});
