import type { AddOptions } from "../../importers/flags/options.js";
import type { ResponseFormat } from "../../model/choices.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { askFields } from "./ask-params.js";
import { askText } from "./ask-text.js";
import { askChoice, askSeveral, askYes } from "./ask.js";
import { type Question, type SpecOf, without } from "./question.js";

const EXTRAS = {
  returns: ["Returned fields", "an output schema"],
  examples: ["Example", "an input to show the model"],
  env: ["Environment variables", "such as API keys"],
  validate: ["Validation layer", "checks beyond the schema"],
  permissions: ["Permission layer", "denies until you write it"],
  responseFormat: ["Response format", "json by default"],
  concurrencySafe: ["Concurrency", "by default, only reads run in parallel"],
  maxResultChars: ["Result cap", "10000 characters by default"],
  timeout: ["Timeout", "none by default"],
  prompt: ["Usage guidance", "longer than the description"],
  title: ["Display title", "for people to read"],
} as const;
type Extra = keyof typeof EXTRAS;

/** The optional questions, behind one menu. Without the runtime, few apply. */
export function extrasQuestion(
  answers: AddOptions,
  specOf: SpecOf,
  hasRuntime: boolean,
): Question {
  const all = Object.keys(EXTRAS) as Extra[];
  const chosen = all.filter((key) => [answers[key] ?? []].flat().length > 0);
  const offered = all.filter(
    (key) =>
      hasRuntime ||
      key === "returns" ||
      key === "title" ||
      chosen.includes(key),
  );
  return {
    label: "Extras",
    value:
      chosen.map((key) => EXTRAS[key][0]).join(", ") ||
      `none (returned fields, ${hasRuntime ? "API keys, permissions, timeout…" : "title"})`,
    async ask() {
      const picked = await askSeveral(
        "Extras",
        offered.map((value) => {
          const [label, hint] = EXTRAS[value];
          return { value, label, hint };
        }),
        chosen,
      );
      let patch = without(...chosen.filter((key) => !picked.includes(key)));
      for (const key of all.filter((each) => picked.includes(each))) {
        const answer = await askExtra(key, { ...answers, ...patch }, specOf);
        patch = { ...patch, ...answer };
      }
      return patch;
    },
  };
}

async function askExtra(
  key: Extra,
  answers: AddOptions,
  specOf: SpecOf,
): Promise<AddOptions> {
  const typed = async (
    message: string,
    read: (text: string) => AddOptions[Extra],
    initialValue = answers[key]?.toString(),
  ): Promise<AddOptions> => {
    const patch = (text: string): AddOptions => ({ [key]: read(text) });
    const check = (text: string): unknown =>
      specOf({ ...answers, examples: [], ...patch(text) });
    return patch(await askText({ message, initialValue, check }));
  };
  switch (key) {
    case "returns":
      // Those that are there have rows of their own.
      return answers.returns?.length ? {} : askFields(key, answers, specOf);
    case "examples": {
      const [first = "", ...rest] = answers.examples ?? [];
      const read = (text: string) => [text, ...rest];
      return typed("An example input, as JSON", read, String(first));
    }
    case "env":
      return typed("Variable names, separated by commas", (text) =>
        text.split(/[\s,]+/).filter(Boolean),
      );
    case "validate":
    case "permissions":
      return { [key]: true };
    case "responseFormat":
      return {
        responseFormat: await askChoice<ResponseFormat>(
          "Response format",
          [
            { value: "json", hint: "keeps an output schema" },
            { value: "markdown" },
            { value: "both", hint: "the model chooses" },
          ],
          answers.responseFormat,
        ),
      };
    case "concurrencySafe":
      return {
        concurrencySafe: await askYes(
          "Is it safe to run beside other calls?",
          specOf({ ...answers, examples: [] }).isConcurrencySafe,
        ),
      };
    case "maxResultChars":
      return typed("Most characters to send the model", wholeNumber);
    case "timeout":
      return typed("Timeout in milliseconds", wholeNumber);
    case "prompt":
      return typed("Guidance for the model", String);
    case "title":
      return typed("Title", String);
  }
}

function wholeNumber(text: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw invalid("invalid_option", `${quote(text)} is not a whole number.`, "");
}
