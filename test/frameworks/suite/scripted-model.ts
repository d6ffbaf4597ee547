import { readContent } from "./support.js";

/**
 * An AI SDK language model, as Mastra takes too, that makes `calls` and then
 * stops. `seen()` is what it was sent.
 */
export function scriptedModel(specificationVersion, calls) {
  const requests = [];
  const isV2 = specificationVersion === "v2";

  async function doGenerate(request) {
    const isFirst = requests.push(request) === 1;
    const reason = isFirst ? "tool-calls" : "stop";
    const tokens = isV2 ? 1 : { total: 1 };
    const toolCalls = calls.map(({ id, name, input }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(input),
    }));
    return {
      content: isFirst ? toolCalls : [{ type: "text", text: "ok" }],
      finishReason: isV2 ? reason : { unified: reason, raw: reason },
      usage: { inputTokens: tokens, outputTokens: tokens },
      warnings: [],
    };
  }

  async function doStream(request) {
    const { content, finishReason, usage } = await doGenerate(request);
    const parts = content.filter(({ type }) => type === "tool-call");
    return {
      stream: ReadableStream.from([
        ...parts,
        { type: "finish", finishReason, usage },
      ]),
    };
  }

  const seen = () => ({
    definitions: requests[0].tools.map((tool) => ({
      ...tool,
      schema: tool.inputSchema,
    })),
    results: requests
      .at(-1)
      .prompt.flatMap(({ role, content }) => (role === "tool" ? content : []))
      .filter(({ type }) => type === "tool-result")
      .map(({ output }) => ({
        ...readContent(
          /^(text|error-text|content)$/.test(output.type)
            ? output.value
            : JSON.stringify(output),
          ({ data }) => data.data ?? data,
        ),
        isError: output.type === "error-text",
      })),
  });

  const model = {
    specificationVersion,
    provider: "test",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate,
    doStream,
  };
  return { model, seen };
}
