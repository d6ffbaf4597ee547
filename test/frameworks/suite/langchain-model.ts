import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { Command, MemorySaver } from "@langchain/langgraph";
import { toLangChain } from "../../../references/langchain.js";
import { readContent } from "./support.js";

export const LANGCHAIN = {
  abort: true,
  callId: true,
  conversation: true,
  errorFlag: true,
  images: true,
  progress: true,
};

export class ScriptedModel extends BaseChatModel {
  requests = [];

  _llmType() {
    return "scripted";
  }

  bindTools(tools) {
    this.definitions = tools.map((tool) => convertToOpenAITool(tool).function);
    return this;
  }

  async _generate(messages) {
    const isFirst = this.requests.push(messages) === 1;
    const tool_calls = this.calls.map(({ id, name, input }) => ({
      id,
      name,
      args: input,
    }));
    const message = new AIMessage(isFirst ? { content: "", tool_calls } : "ok");
    return { generations: [{ text: "", message }] };
  }
}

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
