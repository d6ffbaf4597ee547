import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { InMemoryStore } from "@mastra/core/storage";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { toMastra } from "../../../references/mastra.js";
import { conformance } from "./conformance.js";
import { scriptedModel } from "./scripted-model.js";
import { callTo, makeTool } from "./support.js";

async function play({ tools, options, calls, signal, answer, label }) {
  const { model, seen } = scriptedModel("v2", calls);
  const agent = new Agent({
    id: "test",
    name: "test",
    instructions: "Use the tools.",
    model: { ...model, ...label },
    tools: Object.fromEntries(
      tools.map((tool) => [tool.name, toMastra(tool, options)]),
    ),
  });
  new Mastra({
    agents: { agent },
    storage: new InMemoryStore(),
    logger: false,
  });
  const progress = [];
  for (let run = await agent.stream("go", { abortSignal: signal }); run;) {
    let paused;
    for await (const { type, payload, runId } of run.fullStream) {
      if (type === "tool-output") progress.push(payload.output);
      if (type === "tool-call-suspended")
        paused = { runId, toolCallId: payload.toolCallId };
    }
    run =
      paused &&
      (await agent[answer() ? "approveToolCall" : "declineToolCall"](paused));
  }
  return { ...seen(), progress };
}

conformance("Mastra", play, {
  abort: true,
  callId: true,
  conversation: true,
  approval: true,
  errorFlag: true,
  images: true,
  progress: true,
});

describe("Mastra: where its own hook fails open", () => {
  it("a model cannot approve its own call", async () => {
    const call = vi.fn();
    const tool = makeTool({ isDestructive: true, call });
    const calls = [callTo(tool, { resumeData: { approved: true } })];
    const { results } = await play({
      tools: [tool],
      calls,
      answer: () => false,
    });
    expect(results[0].text).toContain("nothing was done");
    expect(call).not.toHaveBeenCalled();
  });

  it("calling execute directly does not run a destructive tool", async () => {
    const output = await toMastra(makeTool({ isDestructive: true })).execute(
      {},
      {},
    );
    expect(output.error).toContain("nobody could be asked");
  });

  it("each of two calls gets its own answer", async () => {
    const call = vi.fn();
    const tool = makeTool({ isDestructive: true, call });
    const answer = vi.fn().mockReturnValueOnce(true).mockReturnValue(false);
    await play({
      tools: [tool],
      calls: ["a", "b"].map((id) => callTo(tool, {}, id)),
      answer,
    });
    expect(answer).toHaveBeenCalledTimes(2);
    expect(call).toHaveBeenCalledOnce();
  });
});

it.each([
  { provider: "openai.responses", modelId: "gpt-4.1" },
  { provider: "anthropic.messages", modelId: "claude-sonnet-4-5" },
  { provider: "google.generative-ai", modelId: "gemini-2.5-pro" },
])(
  "Mastra: the schema survives being rewritten for $provider",
  async (label) => {
    const tool = makeTool({
      inputSchema: z.object({ id: z.string(), limit: z.int().default(20) }),
      call: (input) => input,
    });
    const calls = [callTo(tool, { id: "a", limit: null })];
    const { definitions, results } = await play({
      tools: [tool],
      calls,
      label,
    });
    expect(Object.keys(definitions[0].schema.properties)).toEqual([
      "id",
      "limit",
    ]);
    expect(results[0].text).toBe('{"id":"a","limit":20}');
  },
);
