import type { ContextField } from "../../typescript/sites/context-type.js";
import { literal } from "../../util/literal.js";

export interface ContextView {
  fields: string[];
  /** The second type argument of `ToolCall`, with its comma. */
  envType: string;
}

export function contextView(
  context: readonly ContextField[],
  env: readonly string[],
): ContextView {
  return {
    fields: context.map(({ name, type }) => `${name}: ${type.code}`),
    envType: env.length > 0 ? `, ${env.map(literal).join(" | ")}` : "",
  };
}
