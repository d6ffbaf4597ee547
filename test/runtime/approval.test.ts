import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { gate, settle, throwing, writer } from "./support.js";

function destructive(fields = {}) {
  const call = vi.fn(() => "deleted");
  return { call, tool: writer({ isDestructive: true, call, ...fields }) };
}

describe("a destructive tool", () => {
  it("is refused, saying why, when nobody can be asked", async () => {
    const { tool, call } = destructive();
    const result = await tool.run({});
    expect(result).toMatchObject({
      stage: "permission",
      code: "approval_required",
    });
    expect(result.message).toContain("nobody could be asked");
    expect(call).not.toHaveBeenCalled();
  });

  it("runs once approved, and the approver sees the parsed input", async () => {
    const { tool, call } = destructive({
      inputSchema: z.object({ id: z.int() }),
    });
    const approve = vi.fn(async () => true);
    expect((await tool.run({ id: "7" }, { approve })).text).toBe("deleted");
    expect(approve.mock.calls).toEqual([[tool, { id: 7 }]]);
    expect(call).toHaveBeenCalledOnce();
  });

  it.each([false, undefined, "true", 1, {}])(
    "is not approved by %j",
    async (answer) => {
      const { tool, call } = destructive();
      const result = await tool.run({}, { approve: () => answer });
      expect(result.code).toBe("approval_denied");
      expect(call).not.toHaveBeenCalled();
    },
  );

  it("does not run when the approver fails", async () => {
    const { tool, call } = destructive();
    const approve = throwing(new Error("no terminal"));
    await expect(tool.run({}, { approve })).rejects.toThrow("no terminal");
    expect(call).not.toHaveBeenCalled();
  });

  it("trusts the host only when told to, and an approver overrules it", async () => {
    const { tool } = destructive();
    const approve = () => false;
    expect((await tool.run({}, { approval: "host" })).ok).toBe(true);
    expect((await tool.run({}, { approval: true })).ok).toBe(false);
    expect((await tool.run({}, { approval: "host", approve })).ok).toBe(false);
  });

  it("asks nobody about a call that a hook refuses", async () => {
    const { tool } = destructive({ checkPermissions: () => "Admins only." });
    const approve = vi.fn();
    expect((await tool.run({}, { approve })).message).toBe("Admins only.");
    expect(approve).not.toHaveBeenCalled();
  });

  it("checks again after approval, since the world may have changed", async () => {
    const validateInput = vi
      .fn()
      .mockReturnValueOnce(true)
      .mockReturnValue("Gone.");
    const { tool, call } = destructive({ validateInput });
    expect((await tool.run({}, { approve: () => true })).message).toBe("Gone.");
    expect(call).not.toHaveBeenCalled();
  });

  it("holds no turn while it waits for the answer", async () => {
    const { tool, call } = destructive();
    const answer = gate();
    const conversation = {};
    const asking = tool.run({}, { conversation, approve: () => answer.opened });
    expect((await writer().run({}, { conversation })).ok).toBe(true);
    expect(call).not.toHaveBeenCalled();
    answer.open(true);
    expect((await asking).ok).toBe(true);
  });

  it("does not run on an answer that comes after an abort", async () => {
    const { tool, call } = destructive();
    const answer = gate();
    const stop = new AbortController();
    const asking = tool.run(
      {},
      { signal: stop.signal, approve: () => answer.opened },
    );
    await settle();
    stop.abort(new Error("stopped"));
    await expect(asking).rejects.toThrow("stopped");
    answer.open(true);
    await settle();
    expect(call).not.toHaveBeenCalled();
  });
});

it("asks nobody about a tool that is not destructive", async () => {
  const approve = vi.fn();
  expect((await writer().run({}, { approve })).ok).toBe(true);
  expect(approve).not.toHaveBeenCalled();
});
