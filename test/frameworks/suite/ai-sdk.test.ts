import { generateText, stepCountIs, streamText } from "ai";
import { describe, expect, it, vi } from "vitest";
import { toAiSdk } from "../../../references/ai-sdk.js";
import { conformance } from "./conformance.js";
import { scriptedModel } from "./scripted-model.js";
import { atLeast, callTo, makeTool } from "./support.js";

const major = [7, 6, 5].find((n) => atLeast("ai", `${n}.0.0`));

const playWith =
  (generate) =>
  async ({ tools, options, calls, signal, answer, history = [], settings }) => {
    const { model, seen } = scriptedModel(`v${major - 3}`, calls);
    const messages = [...history, { role: "user", content: "go" }];
    for (;;) {
      const result = await generate({
        model,
        messages,
        tools: Object.fromEntries(
          tools.map((tool) => [tool.name, toAiSdk(tool, options)]),
        ),
        abortSignal: signal,
        stopWhen: stepCountIs(3),
        ...settings,
      });
      await result.consumeStream?.();
      const asked = (await result.content).filter(
        ({ type }) => type === "tool-approval-request",
      );
      messages.push(
        ...(await (result.responseMessages ??
          (await result.response).messages)),
      );
      if (asked.length === 0 || !answer) return { ...seen(), messages };
      const content = asked.map(({ approvalId }) => ({
        type: "tool-approval-response",
        approvalId,
        approved: answer(),
      }));
      messages.push({ role: "tool", content });
    }
  };

const play = playWith(generateText);
const has = {
  abort: true,
  callId: true,
  conversation: true,
  approval: major >= 6,
  errorFlag: true,
  images: true,
};
conformance(`AI SDK ${major}`, play, has);
conformance(`AI SDK ${major}, streaming`, playWith(streamText), has);

describe(`AI SDK ${major}: where its own hook fails open`, () => {
  const skipsApproval = { toolApproval: () => undefined };

  it.runIf(major >= 7)(
    "a toolApproval function does not let the call run",
    async () => {
      const call = vi.fn();
      const tool = makeTool({ isDestructive: true, call });
      await play({
        tools: [tool],
        calls: [callTo(tool)],
        settings: skipsApproval,
      });
      expect(call).not.toHaveBeenCalled();
    },
  );

  it.runIf(major >= 7)(
    "an old approval does not serve a new call with the same id",
    async () => {
      const call = vi.fn();
      const tool = makeTool({ isDestructive: true, call });
      const script = { tools: [tool], calls: [callTo(tool)] };
      const { messages } = await play({ ...script, answer: () => true });
      await play({ ...script, history: messages, settings: skipsApproval });
      expect(call).toHaveBeenCalledOnce();
    },
  );

  it("calling execute directly does not", async () => {
    const { execute } = toAiSdk(makeTool({ isDestructive: true }));
    await expect(
      execute({}, { toolCallId: "call_0", messages: [] }),
    ).rejects.toThrow("nobody could be asked");
  });
});
