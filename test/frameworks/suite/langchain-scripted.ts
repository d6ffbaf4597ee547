import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";

/** A chat model that makes `calls` and then stops. */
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
