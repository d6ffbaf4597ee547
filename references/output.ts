import { capJson, capText, clip, isOpaque, preview, toJson } from "./cap.js";
import { Content, splitContent, type TextPart } from "./content.js";
import { failure, refusal, ToolError } from "./errors.js";
import type { Parsed } from "./input.js";
import { isObject, tryParse } from "./repair.js";
import type {
  AnyTool,
  Failure,
  MadeSuccess,
  Runnable,
  Success,
} from "./types.js";

export const COMPLETED = "The action completed; do not repeat it.";
const TOOL_FAULT = "That is a fault in the tool: tell the user.";

/** Throws an error that `call` returned: its own, MCP's or another tool's. */
export function rejectErrors(value: unknown): unknown {
  const fields = isObject(value) ? value : {};
  const { isError, is_error, content, ok, stage, code, message } = fields;
  if (isError === true || is_error === true) {
    const texts = [content].flat().flatMap((c) => (c as TextPart)?.text ?? []);
    throw new ToolError(texts.join("\n") || `It failed: ${toJson(value)}`);
  }
  if (ok === false && stage && code && message) {
    throw refusal(String(code), String(message));
  }
  if (value instanceof Error) {
    throw value;
  }
  return value;
}

/** Turns what `call` returned into what the model is sent. */
export async function present(
  { tool, definition }: Runnable,
  returned: unknown,
  { input, warning }: Parsed,
): Promise<Success> {
  const { maxResultChars: max, outputSchema } = tool;
  const checked = await checkOutput(tool, returned);
  const asText = (value: unknown = "Done."): string | undefined =>
    typeof value === "string" ? value : definition.format?.(value, input);
  const write = (value: unknown, text = asText(value)): string =>
    withWarning(clip(warning, Math.floor(max / 2)), value, text);

  if (checked instanceof Content) {
    const [text, images] = splitContent(checked);
    const sent = underCap(tool, write(text), capText);
    return { ok: true, data: checked.parts, images, ...sent };
  }
  const { data, shown } = (await definition.paging?.respond(checked, input, {
    fits: (page) => write(page).length <= max,
    isValid: async (page) =>
      (await outputSchema?.safeParseAsync(page))?.success ?? true,
  })) ?? { data: checked, shown: checked };
  const text = asText(shown);
  const cap = text === undefined ? capJson : capText;
  return { ok: true, data, ...underCap(tool, write(shown, text), cap) };
}

/** Caps a middleware's result. Without a `text`, one is made from its `data`. */
export async function presentAgain(
  { tool, definition, settings }: Runnable,
  result: MadeSuccess,
  parsed: Parsed,
): Promise<Success> {
  const { text, data, images } = result;
  if (text === undefined) {
    // Neither parsing nor paging gives the same result when it is done twice.
    const unpaged = { ...definition };
    delete unpaged.paging;
    const unchecked = { ...tool, outputSchema: undefined };
    const value = images ? new Content(data as Content["parts"]) : data;
    const bare = { tool: unchecked, definition: unpaged, settings };
    return present(bare, value, parsed);
  }
  const [whole, kept] = images
    ? splitContent(new Content([{ type: "text", text }, ...images]))
    : [text];
  const isJson = isObject(tryParse(() => JSON.parse(whole)));
  const sent = underCap(tool, whole, isJson ? capJson : capText);
  return { ...result, ...(kept && { images: kept }), ...sent };
}

/** Told only of a failure, a model would make the same write again. */
export function failureAfterWrite(max: number, error: unknown): Failure {
  const isShown = error instanceof ToolError;
  const detail = isShown ? error.message : "Its result could not be sent.";
  const code = isShown ? error.code : "internal_error";
  const told = failure(max, "output", refusal(code, `${COMPLETED} ${detail}`));
  return isShown ? told : { ...told, cause: error };
}

async function checkOutput(tool: AnyTool, value: unknown): Promise<unknown> {
  const parsed = await tool.outputSchema?.safeParseAsync(value);
  if (parsed?.error) {
    const problems = parsed.error.issues.map(
      ({ path, message }) => `\n- ${path.join(".") || "result"}: ${message}`,
    );
    const message = `The result does not match the tool's output schema. ${TOOL_FAULT}${problems.join("")}`;
    throw refusal("invalid_output", message);
  }
  const checked = parsed ? parsed.data : value;
  const isBare = isObject(checked) && Object.keys(checked).length === 0;
  const isEmptied = isBare && toJson(value ?? {}) !== "{}";
  const lost = isOpaque(checked) || isEmptied ? value : lostIn(value, checked);
  if (lost !== undefined) {
    throw refusal("invalid_output", `It gave ${preview(lost)}. ${TOOL_FAULT}`);
  }
  return checked;
}

/** A schema of optional fields takes an `Error` or a `Promise`, and empties it. */
function lostIn(value: unknown, kept: unknown): unknown {
  if (value === kept || !(isObject(kept) || Array.isArray(kept))) {
    return value instanceof Error && kept === undefined ? value : undefined;
  }
  const isBuiltIn = !isObject(value) && typeof value === "object";
  const keys = [...Object.keys(kept), "error"];
  const at = (from: unknown, key: string) => Object(from)[key];
  return isObject(kept) && isBuiltIn && value && !Array.isArray(value)
    ? value
    : keys.map((key) => lostIn(at(value, key), at(kept, key))).find(Boolean);
}

/** The warning goes first, where no cut reaches it. JSON stays JSON. */
function withWarning(warning: string, value: unknown, text?: string): string {
  if (text !== undefined) {
    return warning ? `[${warning}]\n${text}` : text;
  }
  const json = toJson(value) ?? "null";
  const fields = json.startsWith("{") ? json : `{"result":${json}}`;
  return warning ? toJson({ _warning: warning, ...JSON.parse(fields) }) : json;
}

function underCap(tool: AnyTool, text: string, cap: typeof capJson) {
  const max = tool.maxResultChars;
  if (text.length <= max) {
    return { text };
  }
  const notice = tool.isReadOnly
    ? `Truncated from ${text.length} characters. Narrow the request to see the rest.`
    : `${COMPLETED} Truncated: use a reading tool for the rest.`;
  return { text: cap(text, max, notice), truncated: true as const };
}
