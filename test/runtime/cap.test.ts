import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ToolError } from "../../references/index.js";
import { reader, SEEDED, throwing, writer } from "./support.js";

afterEach(() => vi.restoreAllMocks());

const returning = (value, maxResultChars, make = reader) =>
  make({ maxResultChars, call: () => value }).run({});

const text = fc.string({
  unit: fc.constantFrom(
    "a",
    '"',
    "\\",
    "\n",
    "\0",
    "é",
    "漢",
    "📦",
    "👩‍👩‍👧",
    "🇯🇵",
  ),
  maxLength: 300,
  size: "max",
});

describe("the size cap", () => {
  it("leaves a result of exactly that size alone", async () => {
    const data = "x".repeat(100);
    expect(await returning(data, 100)).toEqual({ ok: true, text: data, data });
  });

  it("wraps a huge record in JSON that says how to get the rest", async () => {
    const record = { id: 1, body: "x".repeat(500_000) };
    const result = await returning(record);
    expect(result.text).toHaveLength(10_000);
    expect(JSON.parse(result.text)).toEqual({
      truncated: true,
      notice: expect.stringContaining("Narrow the request"),
      preview: expect.stringMatching(/^\{"id":1,"body":"x{9000}/),
    });
    expect(result.data).toBe(record);
  });

  it.each(["", "x"])("does not cut through an emoji after %j", async (lead) => {
    const result = await returning(lead + "📦".repeat(200), 100);
    expect(result.text.isWellFormed()).toBe(true);
    expect(result.text.length).toBeLessThanOrEqual(100);
    expect(result.text).toMatch(/📦\n\[Truncated.*\]$/);
  });

  it("keeps a character of several code points whole", async () => {
    const result = await returning("👩‍👩‍👧".repeat(50), 100);
    expect(result.text).toMatch(/^(?:👩‍👩‍👧)+\n\[/);
  });

  it("holds for any text, error and cap", async () => {
    const cap = fc.integer({ min: 1, max: 400 });
    const make = fc.constantFrom(reader, writer);
    const property = fc.asyncProperty(
      text,
      cap,
      make,
      async (value, max, make) => {
        const result = await returning(value, max, make);
        const call = throwing(new ToolError(value));
        const failure = await make({ maxResultChars: max, call }).run({});
        for (const sent of [result.text, failure.message]) {
          expect(sent.length).toBeLessThanOrEqual(max);
          expect(sent.isWellFormed()).toBe(true);
          expect(sent === value).toBe(value.length <= max);
        }
        expect(result.data).toBe(value);
      },
    );
    await fc.assert(property, SEEDED);
  });

  it("keeps any JSON valid, down to the smallest cap that holds the wrapper", async () => {
    const value = fc.oneof(fc.array(text), fc.dictionary(text, fc.jsonValue()));
    const cap = fc.integer({ min: 43, max: 600 });
    const property = fc.asyncProperty(value, cap, async (data, max) => {
      const whole = JSON.stringify(data);
      const result = await returning(data, max);
      expect(result.text.length).toBeLessThanOrEqual(max);
      if (whole.length <= max) return void expect(result.text).toBe(whole);
      const { truncated, preview } = JSON.parse(result.text);
      expect(truncated).toBe(true);
      expect(preview.isWellFormed()).toBe(true);
      expect(whole.startsWith(preview)).toBe(true);
    });
    await fc.assert(property, SEEDED);
  });

  it("serialises a large result once, however much is cut", async () => {
    const stringify = vi.spyOn(JSON, "stringify");
    await returning({ body: "x".repeat(5_000_000) });
    const written = stringify.mock.results.reduce(
      (n, r) => n + r.value.length,
      0,
    );
    expect(written).toBeGreaterThan(5_000_000);
    expect(written).toBeLessThan(5_500_000);
  });
});
