import { Command, MemorySaver } from "@langchain/langgraph";
import { toLangChain } from "../../../references/langchain.js";
import { ScriptedModel } from "./langchain-scripted.js";
import { readContent } from "./support.js";

export const LANGCHAIN = {
  abort: true,
  callId: true,
  conversation: true,
  errorFlag: true,
  images: true,
  progress: true,
};

/** Plays scripts on the agent that `makeAgent(model, tools, checkpointer)` builds. */
export const playWith =
  (makeAgent) =>
  async ({ tools, options, calls, signal, answer, resumeWith }) => {
    const model = Object.assign(new ScriptedModel({}), { calls });
    const canPause = Boolean(answer ?? resumeWith);
    const adapted = tools.map((tool) => toLangChain(tool, options));
    const agent = makeAgent(
      model,
      adapted,
      canPause ? new MemorySaver() : undefined,
    );
    const config = {
      signal,
      streamMode: ["updates", "custom"],
      ...(canPause && { configurable: { thread_id: "thread" } }),
    };
    const progress = [];
    for (let input = { messages: [{ role: "user", content: "go" }] }; input;) {
      let question;
      for await (const [mode, chunk] of await agent.stream(input, config)) {
        if (mode === "custom") progress.push(chunk);
        else question ??= chunk.__interrupt__?.[0].value;
      }
      input =
        question &&
        new Command({
          resume: resumeWith?.(question) ?? {
            toolCallId: question.toolCallId,
            approved: answer(),
          },
        });
    }
    return {
      definitions: model.definitions.map((tool) => ({
        ...tool,
        schema: tool.parameters,
      })),
      results: model.requests
        .at(-1)
        .filter((message) => message.tool_call_id)
        .map(({ content, status }) => ({
          ...readContent(content, (part) => part.image_url.url),
          isError: status === "error",
        })),
      progress,
    };
  };
