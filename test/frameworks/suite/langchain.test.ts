import { interrupt } from "@langchain/langgraph";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { toLangChain } from "../../../references/langchain.js";
import { conformance } from "./conformance.js";
import { LANGCHAIN, playWith } from "./langchain-model.js";
import { atLeast, callTo, makeTool } from "./support.js";

const play = playWith((llm, tools, checkpointer) =>
  createReactAgent({ llm, tools, checkpointer }),
);
const approval = atLeast("@langchain/langgraph", "1.0.0");
conformance("LangGraph", play, { ...LANGCHAIN, approval });

describe("LangGraph", () => {
  const tool = makeTool({ isDestructive: true });
  const script = { tools: [tool], calls: [callTo(tool)] };

  it("refuses a destructive call when there is no checkpointer to pause with", async () => {
    expect((await play(script)).results[0].text).toContain(
      "nobody could be asked",
    );
  });

  it("lets the app's own interrupt through", async () => {
    const options = { approve: () => interrupt("Sure?") === "yes" };
    const resumeWith = vi.fn(() => "yes");
    expect(
      (await play({ ...script, options, resumeWith })).results[0].text,
    ).toBe("saved");
    expect(resumeWith.mock.calls).toEqual([["Sure?"]]);
  });

  it.runIf(approval)(
    "does not give one call the answer that was meant for another",
    async () => {
      const notes = new Set(["a", "b"]);
      const remove = makeTool({
        inputSchema: z.object({ id: z.string() }),
        isDestructive: true,
        validateInput: ({ id }) => notes.has(id),
        call: ({ id }) => notes.delete(id),
      });
      await play({
        tools: [remove],
        calls: ["a", "b"].map((id) => callTo(remove, { id }, id)),
        resumeWith: ({ toolCallId }) => ({
          toolCallId,
          approved: toolCallId === "a",
        }),
      });
      expect([...notes]).toEqual(["b"]);
    },
  );

  it("answers bare arguments with text", async () => {
    expect(await toLangChain(makeTool()).invoke({})).toBe("saved");
  });
});
