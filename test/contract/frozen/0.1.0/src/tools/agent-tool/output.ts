// create-agent-tool runtime: output.ts revision 1 d933f7db6c03274b
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

import { capJson, capMessage, capText, toJson } from "./cap.js";
import { Content, splitContent } from "./content.js";
import { layer, Refusal } from "./errors.js";
import type {
  AnyTool,
  JsonObject,
  Runnable,
  Success,
  ToolResult,
} from "./types.js";

const COMPLETED = "The action completed; do not repeat it.";

/** Turns what `call` returned into what the model is sent. */
export async function present(
  runnable: Runnable,
  returned: unknown,
  input: JsonObject,
): Promise<ToolResult> {
  const { tool } = runnable;
  try {
    return await layer("output", () => render(runnable, returned, input));
  } catch (error) {
    if (tool.isReadOnly) {
      throw error;
    }
    // Told only of a failure, a model would make the same write again.
    const isRefusal = error instanceof Refusal;
    const detail = isRefusal ? error.message : "Its result could not be sent.";
    return {
      ok: false,
      stage: "output",
      code: isRefusal ? error.code : "internal_error",
      message: capMessage(`${COMPLETED} ${detail}`, tool.maxResultChars),
      ...(!isRefusal && { cause: error }),
    };
  }
}

async function render(
  { tool, definition }: Runnable,
  returned: unknown,
  input: JsonObject,
): Promise<Success> {
  const checked = await checkOutput(tool, returned);
  if (checked instanceof Content) {
    const { text, images } = splitContent(checked);
    return { ok: true, data: checked.parts, images, ...underCap(tool, text) };
  }

  const asText = (value: unknown): string | undefined => {
    if (value === undefined) {
      return "Done.";
    }
    if (typeof value === "string") {
      return value;
    }
    return definition.format?.(value, input);
  };
  const { data, shown } = (await definition.paging?.respond(checked, input, {
    fits: (page) =>
      (asText(page) ?? toJson(page)).length <= tool.maxResultChars,
    isValid: async (page) =>
      (await tool.outputSchema?.safeParseAsync(page))?.success ?? true,
  })) ?? { data: checked, shown: checked };

  const text = asText(shown);
  const sent =
    text === undefined
      ? underCap(tool, toJson(shown), capJson)
      : underCap(tool, text);
  return { ok: true, data, ...sent };
}

async function checkOutput(tool: AnyTool, value: unknown): Promise<unknown> {
  const parsed = await tool.outputSchema?.safeParseAsync(value);
  if (!parsed) {
    return value;
  }
  if (parsed.success) {
    return parsed.data;
  }
  const problems = parsed.error.issues.map(
    ({ path, message }) =>
      `\n- ${path.map(String).join(".") || "result"}: ${message}`,
  );
  throw new Refusal(
    "output",
    "invalid_output",
    `The result does not match the tool's output schema. That is a fault in the tool: tell the user.${problems.join("")}`,
  );
}

function underCap(
  tool: AnyTool,
  text: string,
  cap = capText,
): Pick<Success, "text" | "truncated"> {
  if (text.length <= tool.maxResultChars) {
    return { text };
  }
  const notice = tool.isReadOnly
    ? `Truncated from ${text.length} characters. Narrow the request to see the rest.`
    : `${COMPLETED} Truncated: use a reading tool for the rest.`;
  return { text: cap(text, tool.maxResultChars, notice), truncated: true };
}
