import Anthropic from "@anthropic-ai/sdk";
import { toAnthropic } from "../../../references/anthropic.js";
import { conformance } from "./conformance.js";
import { atLeast, readContent } from "./support.js";

async function play({ tools, options, calls, signal }) {
  const requests = [];
  async function fetch(_url, { body }) {
    const isFirst = requests.push(JSON.parse(body)) === 1;
    return Response.json({
      id: "msg_0",
      type: "message",
      role: "assistant",
      content: isFirst
        ? calls.map((call) => ({ type: "tool_use", ...call }))
        : [{ type: "text", text: "ok" }],
      stop_reason: isFirst ? "tool_use" : "end_turn",
      usage: { input_tokens: 1, output_tokens: 1 },
    });
  }
  await new Anthropic({ apiKey: "unused", fetch }).beta.messages.toolRunner(
    {
      model: "scripted",
      max_tokens: 100,
      messages: [{ role: "user", content: "go" }],
      tools: tools.map((tool) => toAnthropic(tool, options)),
    },
    { signal },
  );
  return {
    definitions: requests[0].tools.map((tool) => ({
      ...tool,
      schema: tool.input_schema,
      examples: tool.input_examples,
    })),
    results: requests[1].messages.at(-1).content.map((block) => ({
      ...readContent(block.content, ({ source }) => source.data),
      isError: block.is_error,
    })),
  };
}

const hasRequest = atLeast("@anthropic-ai/sdk", "0.84.0");
conformance("Anthropic", play, {
  abort: hasRequest,
  callId: hasRequest,
  errorFlag: true,
  errorPrefix: "Error: ",
  images: true,
});
