import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { content, ToolError } from "../../../references/index.js";
import { callTo, makeTool, yieldToOthers } from "./support.js";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

/**
 * What every adapter must do.
 *
 * `play({ tools, options, calls, signal, answer })` gives the framework the
 * adapted tools and a model that makes `calls` in one turn. If the framework
 * asks for approval, it replies with `answer()`. It returns what the model was
 * sent, `{ definitions, results }`, and the `progress` that the app saw.
 *
 * `has` says what the framework offers: `abort`, `callId` ("own" where it is not
 * the model's), `conversation`, `approval`, `errorFlag`, `images`, `progress`.
 */
export function conformance(title, play, has) {
  async function once(tool, input, rest = {}) {
    const played = await play({
      tools: [tool],
      calls: [callTo(tool, input)],
      ...rest,
    });
    return { ...played, ...played.results[0] };
  }

  describe(`${title}: the model is told`, () => {
    const tool = makeTool({
      description: 'Save a user\'s "note" <now> 📦.',
      prompt: "Keep it short.",
      inputSchema: z.object({
        id: z.string().min(2).describe("The id"),
        tag: z.enum(["a", "b"]).optional(),
        limit: z.int().min(1).max(100).default(20),
      }),
      examples: [{ input: { id: "note-42" } }],
    });

    it("the name, description, guidance and examples", async () => {
      const [{ name, description, examples }] = (await once(tool, { id: "ab" }))
        .definitions;
      expect(name).toBe("note_save");
      expect(description).toContain(`${tool.description}\n\nKeep it short.`);
      expect(JSON.stringify(examples ?? description)).toContain("note-42");
    });

    it("the schema, in which defaults stay optional", async () => {
      const [{ schema }] = (await once(tool, { id: "ab" })).definitions;
      expect(schema).toMatchObject({
        type: "object",
        required: ["id"],
        additionalProperties: false,
      });
      expect(schema.properties).toEqual({
        id: { type: "string", minLength: 2, description: "The id" },
        tag: { type: "string", enum: ["a", "b"] },
        limit: { type: "integer", minimum: 1, maximum: 100, default: 20 },
      });
    });
  });

  describe(`${title}: a call`, () => {
    it("is repaired, and parsed once", async () => {
      const tool = makeTool({
        inputSchema: z.object({
          n: z.number().transform((n) => n * 2),
          limit: z.int().default(20),
          nickname: z.string().nullable().optional(),
        }),
        call: (input) => input,
      });
      const { text, isError } = await once(tool, {
        n: "2",
        limit: null,
        nickname: null,
      });
      expect(JSON.parse(text)).toEqual({ n: 4, limit: 20, nickname: null });
      expect(isError).toBeFalsy();
    });

    it("gets its id, context and env", async () => {
      const call = vi.fn();
      const options = {
        context: async () => ({ db: 1 }),
        env: () => ({ KEY: "k" }),
      };
      await once(makeTool({ env: ["KEY"], call }), {}, { options });
      const callId = { true: "call_0", own: expect.any(String) }[has.callId];
      expect(call.mock.calls[0][1]).toMatchObject({
        callId,
        context: { db: 1 },
        env: { KEY: "k" },
      });
    });

    it.runIf(has.abort)("is aborted with the run", async () => {
      const stop = new AbortController();
      const onError = vi.fn();
      let heard;
      const aborted = new Promise((resolve) => (heard = resolve));
      const tool = makeTool({
        call(_input, { signal }) {
          signal.addEventListener("abort", () => heard(signal));
          stop.abort();
          return aborted.then(() => signal.throwIfAborted());
        },
      });
      // Some frameworks reject an aborted run, and some resolve it.
      await Promise.allSettled([
        once(tool, {}, { signal: stop.signal, options: { onError } }),
      ]);
      expect((await aborted).aborted).toBe(true);
      expect(onError).not.toHaveBeenCalled();
    });

    it("can report progress", async () => {
      const update = { progress: 1, total: 2, message: "half" };
      const tool = makeTool({
        async call(_input, { progress }) {
          progress(update);
          await yieldToOthers();
        },
      });
      const { text, progress = [] } = await once(tool);
      expect(text).toBe("Done.");
      expect(progress).toMatchObject(has.progress ? [update] : []);
    });

    it("can return an image, which never arrives as text", async () => {
      const parts = [
        { type: "text", text: "A dot." },
        { type: "image", data: PNG, mimeType: "image/png" },
      ];
      const { text, images } = await once(
        makeTool({ call: () => content(parts) }),
      );
      expect(text).toMatch(/^"?A dot\."?$/);
      expect(images).toEqual(has.images ? [PNG] : []);
    });

    it.each([
      [
        "result",
        () => ({ body: "x".repeat(5000) }),
        /^\{"truncated":true.*\}$/,
      ],
      [
        "error",
        () => Promise.reject(new ToolError("x".repeat(5000))),
        /\[Truncated\.\]$/,
      ],
    ])("has its %s capped", async (_kind, call, shape) => {
      const { text } = await once(makeTool({ maxResultChars: 300, call }));
      expect(text.length).toBeLessThanOrEqual(300);
      expect(text).toMatch(shape);
    });
  });

  describe(`${title}: a failure`, () => {
    const notFound = () => Promise.reject(new ToolError("Order 9 not found."));
    it.each([
      [
        "input",
        { inputSchema: z.object({ id: z.int() }) },
        { id: "x", dryRun: true },
      ],
      ["validate", { validateInput: () => "Use a later date." }, {}],
      ["permission", { checkPermissions: () => "Admins only." }, {}],
      ["call", { outputSchema: z.object({ id: z.int() }), call: notFound }, {}],
      [
        "output",
        { outputSchema: z.object({ id: z.int() }), call: () => ({}) },
        {},
      ],
    ])(
      "of the %s layer reaches the model in full",
      async (stage, fields, input) => {
        const tool = makeTool(fields);
        const direct = await tool.run(input);
        const { text, isError } = await once(tool, input);
        expect(direct.stage).toBe(stage);
        expect(text).toBe((has.errorPrefix ?? "") + direct.message);
        if (has.errorFlag) expect(isError).toBe(true);
      },
    );

    it("of the system goes to onError and leaks nothing", async () => {
      const fault = new Error("ENOENT /srv/secret.db");
      const onError = vi.fn();
      const tool = makeTool({ call: () => Promise.reject(fault) });
      const { text, results } = await once(tool, {}, { options: { onError } });
      expect(text).toContain("The tool failed internally.");
      expect(JSON.stringify(results)).not.toMatch(/secret|\.[jt]s:\d/);
      expect(onError.mock.calls).toEqual([[fault, tool]]);
    });
  });

  describe(`${title}: middleware`, () => {
    it("sees the parsed call and its result, which it can change under the cap", async () => {
      const tool = makeTool({
        inputSchema: z.object({ n: z.int() }),
        maxResultChars: 300,
      });
      const pad = vi.fn(async (_call, next) => {
        const result = await next();
        return { ...result, text: result.text.padEnd(5000, "!") };
      });
      const options = { use: [pad], context: async () => ({ db: 1 }) };
      const { text } = await once(tool, { n: "2" }, { options });
      expect(pad.mock.calls.map(([call]) => call)).toMatchObject([
        { tool, input: { n: 2 }, context: { db: 1 }, signal: {} },
      ]);
      expect(text).toMatch(/^saved!+\n.*Truncated/);
      expect(text.length).toBeLessThanOrEqual(300);
    });

    it("refuses a destructive call before anyone is asked", async () => {
      const [call, answer] = [vi.fn(), vi.fn()];
      const tool = makeTool({ isDestructive: true, call });
      const use = [() => Promise.reject(new ToolError("Sign in first."))];
      const played = await once(tool, {}, { options: { use }, answer });
      expect(played.text).toBe(`${has.errorPrefix ?? ""}Sign in first.`);
      if (has.errorFlag) expect(played.isError).toBe(true);
      expect([call.mock.calls, answer.mock.calls]).toEqual([[], []]);
    });

    it.runIf(has.approval).each([true, false])(
      "that catches every error leaves the question to the user, who answers %s",
      async (verdict) => {
        const call = vi.fn(() => "deleted");
        const tool = makeTool({ isDestructive: true, call });
        const answer = vi.fn(() => verdict);
        const codes = [];
        async function tame(_call, next) {
          const result = await next().catch(() => {
            throw new ToolError("It broke.");
          });
          codes.push(result.code);
          return result;
        }
        await once(tool, {}, { options: { use: [tame] }, answer });
        expect(answer).toHaveBeenCalledOnce();
        expect(call).toHaveBeenCalledTimes(verdict ? 1 : 0);
        if (verdict) expect(codes).not.toContain("approval_denied");
      },
    );

    it("that forgets to return hides the result, but not the write", async () => {
      const onError = vi.fn();
      const use = [async (_call, next) => void (await next())];
      const { text } = await once(
        makeTool(),
        {},
        { options: { use, onError } },
      );
      expect(text).toContain("The action completed; do not repeat it.");
      expect(text).not.toContain("saved");
      expect(onError.mock.calls[0][0].message).toContain("must return");
    });
  });

  describe(`${title}: the calls of one turn`, () => {
    async function trace(
      names,
      { isConcurrencySafe = false, options = undefined } = {},
    ) {
      const events = [];
      async function call() {
        events.push("start");
        await yieldToOthers();
        events.push("end");
      }
      const tools = [...new Set(names)].map((name) =>
        makeTool({ name, isConcurrencySafe, call }),
      );
      const calls = names.map((name, index) =>
        callTo({ name }, {}, `call_${index}`),
      );
      await play({ tools, calls, options });
      return events.join(" ");
    }

    it("overlap when they are safe", async () => {
      expect(await trace(["a_get", "b_get"], { isConcurrencySafe: true })).toBe(
        "start start end end",
      );
    });

    it("to one unsafe tool do not", async () => {
      expect(await trace(["a_set", "a_set"])).toBe("start end start end");
    });

    it("to two unsafe tools do not", async () => {
      const options = has.conversation
        ? undefined
        : { conversation: "named by the app" };
      expect(await trace(["a_set", "b_set"], { options })).toBe(
        "start end start end",
      );
    });
  });

  describe(`${title}: a destructive call`, () => {
    function destructive(fields = {}) {
      const call = vi.fn(() => "deleted");
      return { call, tool: makeTool({ isDestructive: true, call, ...fields }) };
    }

    it.runIf(has.approval).each([
      [true, undefined],
      [false, undefined],
      [false, "ask"],
      [true, "ask-or-host"],
      [false, "ask-or-host"],
    ])(
      "waits for the user, who answers %s (approval: %s)",
      async (verdict, approval) => {
        const { tool, call } = destructive();
        const ranBefore = [];
        const answer = () => (ranBefore.push(call.mock.calls.length), verdict);
        const { text } = await once(
          tool,
          {},
          { answer, options: { approval } },
        );
        expect(ranBefore).toEqual([0]);
        expect(call).toHaveBeenCalledTimes(verdict ? 1 : 0);
        expect(text === "deleted").toBe(verdict);
      },
    );

    it.runIf(!has.approval)(
      "is refused, since nobody can be asked",
      async () => {
        const { tool, call } = destructive();
        expect((await once(tool)).text).toContain("nobody could be asked");
        expect(call).not.toHaveBeenCalled();
      },
    );

    it("that a hook refuses is put to nobody", async () => {
      const { tool } = destructive({ checkPermissions: () => "Admins only." });
      const answer = vi.fn();
      expect((await once(tool, {}, { answer })).text).toContain("Admins only.");
      expect(answer).not.toHaveBeenCalled();
    });

    it.each([
      ["approve says yes", { approve: () => true }, 1],
      ["approve says no", { approve: () => false }, 0],
      ["the host is trusted", { approval: "host" }, 1],
    ])("is left to the app when %s", async (_name, options, runs) => {
      const { tool, call } = destructive();
      const answer = vi.fn();
      const { text } = await once(tool, {}, { options, answer });
      expect(text).toContain(runs ? "deleted" : "was not approved");
      expect(call).toHaveBeenCalledTimes(runs);
      expect(answer).not.toHaveBeenCalled();
    });
  });
}
