import * as clack from "@clack/prompts";
import { toJson } from "../../../references/cap.js";
import type { AnyTool } from "../../../references/types.js";
import type { Questions } from "../../commands/run.js";
import { entriesOf, type Schema } from "../../model/schema-nodes.js";
import { invalid } from "../../util/errors.js";
import { tryJson } from "../../util/json.js";
import { escapeInvisible, shellWord } from "../../util/text.js";
import { askText } from "./ask-text.js";
import { askChoice, askYes } from "./ask.js";

/** The questions of `run`. `show` makes a tool's own text safe to print. */
export function callQuestions(show: (text: string) => string): Questions {
  return {
    askName: (names) =>
      askChoice(
        "Which tool?",
        names.map((value) => ({ value, label: show(value) })),
      ),
    askInput: (tool) => askInput(tool, show),
    askApproval: ({ name }, input) =>
      askYes(
        show(`${name} is destructive. Run it with ${toJson(input)}?`),
        false,
      ),
  };
}

async function askInput(
  { name, inputJsonSchema }: AnyTool,
  show: (text: string) => string,
): Promise<unknown> {
  const required = new Set([inputJsonSchema.required].flat());
  const entries: [string, unknown][] = [];
  for (const [key, schema] of entriesOf(inputJsonSchema.properties)) {
    const isOptional = !required.has(key);
    const value = await askField(
      schema,
      isOptional,
      (kind) => {
        const absent =
          "default" in schema
            ? `default ${toJson(schema.default)}`
            : "optional";
        const notes = [kind, isOptional && absent].filter(Boolean).join(", ");
        const about = schema.description
          ? `: ${String(schema.description)}`
          : "";
        return show(`${key}${notes && ` (${notes})`}${about}`);
      },
      show,
    );
    if (value !== undefined) entries.push([key, value]);
  }
  const input = Object.fromEntries(entries);
  if (entries.length > 0) {
    const json = shellWord(escapeInvisible(toJson(input)));
    clack.outro(
      `Next time: create-agent-tool run ${show(name)} --input ${json}`,
    );
  }
  return input;
}

async function askField(
  schema: Schema,
  isOptional: boolean,
  label: (kind?: string) => string,
  show: (text: string) => string,
): Promise<unknown> {
  const choices = schema.type === "boolean" ? [true, false] : schema.enum;
  if (Array.isArray(choices)) {
    const answer = await askChoice(label(), [
      ...(isOptional ? [{ value: "", label: "(leave out)" }] : []),
      ...choices.map((each: unknown) => ({
        value: toJson(each),
        label: show(String(each)),
      })),
    ]);
    return answer ? JSON.parse(answer) : undefined;
  }
  const types = [schema, ...[schema.anyOf ?? []].flat()].flatMap(
    (each) => (each as Schema).type ?? [],
  );
  const isText = types.includes("string");
  const isNumber = types.includes("number") || types.includes("integer");
  const read = (answer: string): unknown => {
    if (isText) return answer;
    const value = tryJson(answer);
    if (value !== undefined) return value;
    const wanted = isNumber
      ? "a number"
      : 'JSON, such as ["a", "b"] or {"a": 1}';
    throw invalid("invalid_answer", `It takes ${wanted}.`, "");
  };
  const kind = isText ? schema.format : isNumber ? "number" : "JSON";
  const message = label(typeof kind === "string" ? kind : undefined);
  const answer = await askText({ message, isOptional, check: read });
  return answer ? read(answer) : undefined;
}
