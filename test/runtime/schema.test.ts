import { describe, expect, it } from "vitest";
import { z } from "zod";
import { reader, writer } from "./support.js";

describe("the advertised input schema", () => {
  const inputSchema = z.object({
    id: z.string().describe("The id"),
    limit: z.int().min(1).default(20),
  });

  it("is plain JSON Schema in which a default stays optional", () => {
    expect(reader({ inputSchema }).inputJsonSchema).toEqual({
      type: "object",
      properties: {
        id: { type: "string", description: "The id" },
        limit: { type: "integer", minimum: 1, default: 20 },
      },
      required: ["id"],
    });
  });

  it("is closed for a tool that writes", () => {
    const { inputJsonSchema } = writer({ inputSchema });
    expect(inputJsonSchema.additionalProperties).toBe(false);
  });

  it("survives fields that have no JSON form", async () => {
    const tool = reader({
      inputSchema: z.object({ a: z.coerce.date(), b: z.bigint().optional() }),
      call: ({ a }) => a.getUTCFullYear(),
    });
    expect(Object.keys(tool.inputJsonSchema.properties)).toEqual(["a", "b"]);
    expect((await tool.run({ a: "2020-05-06" })).data).toBe(2020);
  });

  it.each([
    ["an email", z.email(), "not-an-email"],
    ["a lookahead", z.string().regex(/^(?!tmp-)[a-z-]+$/), "tmp-a"],
    ["a lookbehind", z.string().regex(/(?<!x)y$/), "xy"],
    [
      "two patterns",
      z
        .string()
        .regex(/^(?!tmp-)/)
        .regex(/a$/),
      "tmp-a",
    ],
    ["a list of emails", z.array(z.email().endsWith(".org")), ["a.org"]],
  ])(
    "shows no lookaround for %s, yet enforces it",
    async (_name, field, bad) => {
      const tool = reader({ inputSchema: z.object({ field }) });
      expect(JSON.stringify(tool.inputJsonSchema)).not.toMatch(/\(\?<?[=!]/);
      expect(await tool.run({ field: bad })).toMatchObject({ stage: "input" });
    },
  );

  it.each([/^[a-z]+$/i, /^a.b$/s, new RegExp("^a\\-b$")])(
    "leaves out %s, which JSON Schema would read otherwise",
    async (pattern) => {
      const field = z.string().regex(pattern).describe("A").optional();
      const tool = reader({ inputSchema: z.object({ field }) });
      expect(JSON.stringify(tool.inputJsonSchema)).not.toContain("pattern");
      expect((await tool.run({ field: "1" })).stage).toBe("input");
    },
  );

  it("keeps an ordinary pattern", () => {
    const tool = reader({
      inputSchema: z.object({ a: z.string().regex(/^a/) }),
    });
    expect(tool.inputJsonSchema.properties.a.pattern).toBe("^a");
  });
});

describe("the advertised output schema", () => {
  const object = z.object({ id: z.string() });

  it("describes an object, with no dialect label", () => {
    const { outputJsonSchema } = reader({ outputSchema: object });
    expect(outputJsonSchema).toMatchObject({
      type: "object",
      required: ["id"],
    });
    expect(outputJsonSchema).not.toHaveProperty("$schema");
  });

  it("has a date as the string that is sent", async () => {
    const at = new Date("2020-05-06T07:08:09Z");
    const tool = reader({
      outputSchema: z.object({
        at: z.date(),
        due: z.date().optional(),
        seen: z.array(z.date()),
        closed: z.date().nullable(),
      }),
      call: () => ({ at, seen: [at], closed: null }),
    });
    const date = { type: "string", format: "date-time" };
    expect(tool.outputJsonSchema).toMatchObject({
      properties: {
        at: date,
        due: date,
        seen: { items: date },
        closed: { anyOf: [date, { type: "null" }] },
      },
      required: ["at", "seen", "closed"],
    });
    expect(JSON.parse((await tool.run({})).text).at).toBe(at.toISOString());
  });

  it.each([
    ["a list", z.array(object)],
    ["a string", z.string()],
    ["a nullable object", object.nullable()],
    ["an optional object", object.optional()],
  ])("is left out for %s", (_name, outputSchema) => {
    expect(reader({ outputSchema }).outputJsonSchema).toBeUndefined();
  });
});
