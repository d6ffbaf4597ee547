import { describe, expect, it } from "vitest";
import { z } from "zod";
import { createRegistry } from "../../references/registry.js";
import { reader, writer } from "./support.js";

const get = reader({
  name: "note_get",
  description: "Get a note.",
  inputSchema: z.object({ id: z.int() }),
  examples: [{ input: { id: 1 } }],
  call: ({ id }, { context, callId }) => [id, context, callId],
});
const registry = createRegistry([get, writer({ isDestructive: true })], {
  context: "shared",
});

describe("createRegistry", () => {
  it("refuses a duplicate name", () => {
    expect(() => createRegistry([writer(), writer()])).toThrow(
      'Two tools are named "note_save"',
    );
  });

  const name = "note_get";
  const description = 'Get a note.\n\nExample: {"id":1}';
  const schema = get.inputJsonSchema;
  it.each([
    [
      "openai",
      { type: "function", function: { name, description, parameters: schema } },
    ],
    [
      "anthropic",
      {
        name,
        description: "Get a note.",
        input_schema: schema,
        input_examples: [{ id: 1 }],
      },
    ],
    ["gemini", { name, description, parametersJsonSchema: schema }],
  ])("lists all tools, or the read-only ones, for %s", (form, definition) => {
    expect(registry.definitions(form)).toHaveLength(2);
    expect(registry.definitions(form, { readOnly: true })).toEqual([
      definition,
    ]);
  });

  it("runs a call by name, with the call's options over the shared ones", async () => {
    const first = await registry.run(name, '{"id":1}', {
      callId: "c",
      context: undefined,
    });
    expect(first.data).toEqual([1, "shared", "c"]);
    expect(
      (await registry.run(name, { id: 1 }, { context: "own" })).data[1],
    ).toBe("own");
  });

  it("guards a destructive tool", async () => {
    expect((await registry.run("note_save", {})).code).toBe(
      "approval_required",
    );
    expect(
      (await registry.run("note_save", {}, { approve: () => true })).ok,
    ).toBe(true);
  });

  it.each(["note_got", "constructor"])(
    "answers %s with the names it knows",
    async (wrong) => {
      expect(await registry.run(wrong, {})).toMatchObject({
        code: "unknown_tool",
        message: `No tool is named "${wrong}". Use one of: note_get, note_save.`,
      });
    },
  );
});
