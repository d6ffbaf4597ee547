import { createRegistry } from "../../../references/registry.js";
import { conformance } from "./conformance.js";

async function play({ tools, options, calls, signal }) {
  const registry = createRegistry(tools, options);
  const progress = [];
  const shared = { signal, onProgress: (update) => progress.push(update) };
  const results = await Promise.all(
    calls.map(({ id, name, input }) =>
      registry.run(name, JSON.stringify(input), { ...shared, callId: id }),
    ),
  );
  return {
    definitions: registry
      .definitions("openai")
      .map((each) => ({ ...each.function, schema: each.function.parameters })),
    results: results.map((result) => ({
      text: result.text ?? result.message,
      isError: !result.ok,
      images: result.images?.map(({ data }) => data),
    })),
    progress,
  };
}

conformance("plain", play, {
  abort: true,
  callId: true,
  errorFlag: true,
  images: true,
  progress: true,
});
