import { Node } from "ts-morph";
import type { Framework } from "../frameworks/framework.js";
import { formatCode } from "../render/format.js";
import { literal, propertyKey } from "../render/literal.js";
import type { FormatOptions } from "../render/style.js";
import type { ListPlace, RunPlace } from "./site.js";

/** What registering needs to know of a tool. */
export interface Registrant {
  name: string;
  identifier: string;
  file: string;
  isDestructive: boolean | null;
}

/** The tool as an argument list: `stockDeleteAlertTool, { approval: "host" }`. */
function argumentsOf(
  tool: Registrant,
  framework: Framework,
  isWrapped: boolean,
): string {
  const options =
    isWrapped && tool.isDestructive ? framework.destructiveOptions : undefined;
  return options ? `${tool.identifier}, { ${options} }` : tool.identifier;
}

/** One tool's entry, before it is formatted. */
export function entryCode(
  tool: Registrant,
  framework: Framework,
  place: ListPlace | RunPlace,
): string {
  const given = argumentsOf(tool, framework, place.wrapper !== undefined);
  if (place.kind === "run") {
    return `${place.opening}${place.takesName ? `${literal(tool.name)}, ` : ""}${given});`;
  }
  const value = place.wrapper ? `${place.wrapper}(${given})` : given;
  // The key is the name that the model sees, so it is never a shorthand.
  return Node.isObjectLiteralExpression(place.list)
    ? `${propertyKey(tool.name)}: ${value}`
    : value;
}

/** The entry as the framework's own docs would have it, for pasting by hand. */
export function usualEntry(tool: Registrant, framework: Framework): string {
  return framework.usualEntry
    .replace("NAME", propertyKey(tool.name))
    .replace("TOOL", () =>
      argumentsOf(tool, framework, framework.wrapper !== undefined),
    );
}

/** Formats one entry alone, as if it stood `indent` columns in. */
export async function formatEntry(
  code: string,
  kind: "statement" | "element" | "property",
  indent: number,
  format: FormatOptions,
): Promise<string> {
  const printWidth = (format.printWidth ?? 80) - indent;
  const options = { ...format, endOfLine: "lf", printWidth } as const;
  if (kind === "statement") return (await formatCode(code, options)).trim();
  // A comment keeps the list around it broken over lines, one level in.
  const [open, close] = kind === "element" ? "[]" : "{}";
  const whole = await formatCode(`x = ${open}\n//\n${code}${close}`, {
    ...options,
    printWidth: printWidth + (format.tabWidth ?? 2),
  });
  const lines = whole.trim().split("\n").slice(2, -1);
  const depth = lines[0]?.search(/\S/) ?? 0;
  return lines
    .map((line) => line.slice(depth))
    .join("\n")
    .replace(/,$/, "");
}
