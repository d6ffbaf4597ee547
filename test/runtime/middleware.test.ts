import { afterEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { content, ToolError } from "../../references/index.js";
import { callMcpTool } from "../../references/mcp-low-level.js";
import { createRegistry } from "../../references/registry.js";
import { gate, reader, settle, throwing, writer } from "./support.js";

const COMPLETED = "The action completed; do not repeat it.";
const pass = (_call, next) => next();
const after = (change) => async (_call, next) => change(await next());
const never = () => new Promise(() => undefined);

afterEach(() => vi.useRealTimers());

describe("order", () => {
  it("is parsing, then the first outermost, then the hooks, on one context", async () => {
    const events = [];
    const step = (name, result) => () => (events.push(name), result);
    const named = (name) => async (_call, next) => {
      events.push(name);
      return next().finally(step(`/${name}`));
    };
    const tool = writer({
      inputSchema: z.object({ n: z.int() }),
      validateInput: step("validate", true),
      call: step("call"),
    });
    const options = { use: [named("a"), named("b")], context: step("context") };
    expect((await tool.run({}, options)).code).toBe("invalid_input");
    await tool.run({ n: 1 }, options);
    expect(events.join(" ")).toBe("context a b validate call /b /a");
  });

  it("lets an outer middleware see an inner one's refusal", async () => {
    const seen = vi.fn((result) => result);
    const deny = throwing(new ToolError("Too many.", { code: "rate_limit" }));
    const call = vi.fn();
    const result = await writer({ call }).run({}, { use: [after(seen), deny] });
    expect(result).toEqual({
      ok: false,
      stage: "permission",
      code: "rate_limit",
      message: "Too many.",
    });
    expect(seen.mock.calls).toEqual([[result]]);
    expect(call).not.toHaveBeenCalled();
  });

  it("puts one call's middleware inside the registry's, never in its place", async () => {
    const tag = (end) => after((r) => ({ ...r, text: r.text + end }));
    const registry = createRegistry([writer()], { use: [tag(" shared")] });
    const { text } = await registry.run(
      "note_save",
      {},
      { use: [tag(" own")] },
    );
    expect(text).toBe("saved own shared");
  });

  it.each([[[undefined]], [() => pass]])("runs nothing for %j", async (use) => {
    const call = vi.fn();
    await expect(writer({ call }).run({}, { use })).rejects.toThrow(TypeError);
    expect(call).not.toHaveBeenCalled();
  });
});

describe("a result that it makes or changes", () => {
  const big = "x".repeat(5000);
  it.each([
    [{ ok: true, text: big, data: big }, /^x+\n\[Truncated/],
    [{ ok: true, data: { big } }, /^\{"truncated":true.*\}$/],
    [{ ok: true, text: JSON.stringify({ big }) }, /^\{"truncated":true.*\}$/],
    [{ ok: false, stage: "call", code: "c", message: big }, /\[Truncated\.\]$/],
  ])("is capped (%#)", async (made, shape) => {
    const tool = reader({ maxResultChars: 200 });
    const { text, message } = await tool.run({}, { use: [() => made] });
    expect(text ?? message).toMatch(shape);
    expect((text ?? message).length).toBeLessThanOrEqual(200);
  });

  it.each([
    (result) => ({ ...result, data: { name: "Ada" } }),
    (result) => (delete result.data.ssn, result),
  ])("hides from the model what it takes out of data (%#)", async (redact) => {
    const tool = reader({ call: () => ({ name: "Ada", ssn: "078" }) });
    const { text } = await tool.run({}, { use: [after(redact)] });
    expect(text).toBe('{"name":"Ada"}');
  });

  it.each([
    () => ({ big }),
    () => content([{ type: "image", data: "AA", mimeType: "image/png" }]),
  ])("stays as it was when it is only passed on (%#)", async (call) => {
    const tool = reader({ call, maxResultChars: 200 });
    expect(await tool.run({}, { use: [pass] })).toEqual(await tool.run({}));
  });

  it("must stay JSON for an MCP client that was promised a schema", async () => {
    const outputSchema = z.object({ id: z.int() });
    const tool = writer({ outputSchema, call: () => ({ id: 1 }) });
    const use = [after((result) => ({ ...result, text: "Saved." }))];
    const onError = vi.fn();
    expect(await callMcpTool(tool, {}, { use, onError })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(COMPLETED) }],
    });
    expect(onError.mock.calls[0][0].message).toContain("no JSON object");
  });
});

describe("a faulty middleware", () => {
  it.each([undefined, "saved", {}])(
    "that returns %j without next is no success",
    async (made) => {
      const ran = writer().run({}, { use: [() => made] });
      await expect(ran).rejects.toThrow("must return a result");
    },
  );

  it.each([
    ["throws", throwing(new Error("audit is down"))],
    ["refuses", throwing(new ToolError("No."))],
    ["fails", () => ({ ok: false, stage: "call", code: "c", message: "No." })],
    ["returns nothing", () => undefined],
  ])("that %s after a write says once that it completed", async (_how, end) => {
    const result = await writer().run({}, { use: [pass, after(end)] });
    expect(result).toMatchObject({ ok: false, stage: "output" });
    expect(result.message.split(COMPLETED)).toEqual(["", expect.any(String)]);
    expect(result.message).not.toContain("audit");
  });

  it("cannot make a write twice, though it may retry a read", async () => {
    const twice = async (_call, next) => (await next(), next());
    const [write, read] = [vi.fn(), vi.fn()];
    const result = await writer({ call: write }).run({}, { use: [twice] });
    expect(result.cause.message).toContain("next() again");
    expect(write).toHaveBeenCalledOnce();
    expect((await reader({ call: read }).run({}, { use: [twice] })).ok).toBe(
      true,
    );
    expect(read).toHaveBeenCalledTimes(2);
  });

  it("cannot start the call after it has answered", async () => {
    const call = vi.fn();
    let late;
    const use = [(_call, next) => ((late = next), { ok: true, data: "" })];
    await writer({ call }).run({}, { use });
    await expect(late()).rejects.toThrow("too late");
    expect(call).not.toHaveBeenCalled();
  });

  it("cannot report a success that it did not wait for", async () => {
    const use = [(_call, next) => (next(), { ok: true, data: "Saved." })];
    const ran = writer({ call: never }).run({}, { use });
    await expect(ran).rejects.toThrow("awaited");
  });

  it("that gives up on a write aborts it, says so, and keeps the queue", async () => {
    const [started, done] = [gate(), gate()];
    const call = vi.fn((_input, { signal }) => {
      started.open(signal);
      return done.opened;
    });
    const tool = writer({ call });
    const giveUp = started.opened.then(throwing(new ToolError("Too slow.")));
    const use = [(_call, next) => Promise.race([next(), giveUp])];
    expect((await tool.run({}, { use })).message).toMatch(/^It may have.*slow/);
    expect((await started.opened).aborted).toBe(true);
    const later = tool.run({});
    await settle();
    expect(call).toHaveBeenCalledOnce();
    done.open();
    expect((await later).ok).toBe(true);
  });
});

describe("time", () => {
  it("runs out on a middleware that hangs, which frees the queue", async () => {
    vi.useFakeTimers();
    const tool = writer({ timeoutMs: 50 });
    const hang = vi.fn(never);
    const both = Promise.all([tool.run({}, { use: [hang] }), tool.run({})]);
    await vi.advanceTimersByTimeAsync(50);
    expect(await both).toMatchObject([{ code: "timeout" }, { ok: true }]);
    expect(hang.mock.calls[0][0].signal.aborted).toBe(true);
  });

  it("does not run while a person decides, after which the context is read again", async () => {
    vi.useFakeTimers();
    const answer = gate();
    const context = vi.fn();
    const ran = writer({ isDestructive: true, timeoutMs: 50 }).run(
      {},
      { use: [pass], approve: () => answer.opened, context },
    );
    await vi.advanceTimersByTimeAsync(5000);
    answer.open(true);
    expect((await ran).ok).toBe(true);
    expect(context).toHaveBeenCalledTimes(2);
    expect(vi.getTimerCount()).toBe(0);
  });

  it("ends at an abort, which no middleware turns into a result", async () => {
    const stop = new AbortController();
    const tool = writer({ call: () => (stop.abort("stopped"), never()) });
    const use = [(_call, next) => next().catch(() => ({ ok: true, data: 1 }))];
    await expect(tool.run({}, { use, signal: stop.signal })).rejects.toBe(
      "stopped",
    );
  });

  it("lets a middleware run another tool of the same conversation", async () => {
    const options = { conversation: "chat" };
    const log = writer({ name: "log_add", call: () => "logged" });
    const use = [after(() => log.run({}, options))];
    expect((await writer().run({}, { ...options, use })).text).toBe("logged");
  });
});
