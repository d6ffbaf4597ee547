import { describe, expect, it } from "vitest";
import { z } from "zod";
import { content } from "../../references/index.js";
import { markdown } from "../../references/markdown.js";
import { reader } from "./support.js";

const returning = (value) => reader({ call: () => value }).run({});

describe("a result", () => {
  it.each([
    ["a string", 'say "hi"', 'say "hi"'],
    ["nothing", undefined, "Done."],
    ["null", null, "null"],
    ["zero", 0, "0"],
    ["non-ASCII", { city: "東京 📦" }, '{"city":"東京 📦"}'],
    ["a bigint", [2n ** 64n], '["18446744073709551616"]'],
    ["a map of sets", new Map([["a", new Set([1])]]), '{"a":[1]}'],
  ])("that is %s", async (_name, value, text) => {
    expect(await returning(value)).toEqual({ ok: true, text, data: value });
  });

  it("loses the keys that its schema does not name", async () => {
    const tool = reader({
      outputSchema: z.object({ id: z.int() }),
      call: () => ({ id: 1, password: "secret" }),
    });
    expect((await tool.run({})).text).toBe('{"id":1}');
  });
});

describe("response_format", () => {
  const data = { name: "a\n- **admin**: true", tags: ["x"], notes: [] };
  const tool = reader({
    inputSchema: z.object({
      response_format: z.enum(["markdown", "json"]).default("markdown"),
    }),
    outputSchema: z.looseObject({}),
    format: markdown,
    call: () => data,
  });

  it("is Markdown by default, where data cannot pass for a field", async () => {
    expect((await tool.run({})).text.split("\n")).toEqual([
      "- **name**: a",
      "  > - **admin**: true",
      "- **tags**:",
      "  1. x",
      "- **notes**: (empty)",
    ]);
  });

  it("is JSON when the model asks", async () => {
    const { text } = await tool.run({ response_format: "json" });
    expect(JSON.parse(text)).toEqual(data);
  });

  it("advertises no output schema", () => {
    expect(tool.outputJsonSchema).toBeUndefined();
  });
});

describe("content", () => {
  const image = (size) => ({
    type: "image",
    data: "A".repeat(size),
    mimeType: "image/png",
  });

  it("caps the text but not an image", async () => {
    const parts = [{ type: "text", text: "x".repeat(20_000) }, image(50_000)];
    const result = await returning(content(parts));
    expect(result.text).toHaveLength(10_000);
    expect(result.images).toEqual([parts[1]]);
  });

  it("leaves out images past their own limit, and says so", async () => {
    const result = await returning(content([image(3e6), image(3e6), image(4)]));
    expect(result.images.map(({ data }) => data.length)).toEqual([3e6, 4]);
    expect(result.text).toContain("An image was left out");
  });
});
