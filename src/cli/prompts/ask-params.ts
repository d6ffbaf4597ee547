import type { AddOptions } from "../../importers/flags/options.js";
import { PARAM_TYPES } from "../../importers/flags/param.js";
import { askText } from "./ask-text.js";
import type { Question, SpecOf } from "./question.js";

const FIELDS = {
  params: {
    noun: "Parameter",
    placeholder: "symbol:string:Ticker symbol, e.g. 'AAPL'",
  },
  returns: { noun: "Returned field", placeholder: "price:number:In dollars" },
};
type FieldKind = keyof typeof FIELDS;

const HELP = [
  `Types: ${Object.keys(PARAM_TYPES).join(" ")}`,
  "Choice: side:enum(buy|sell)   List: tags:string[]   Nested: user.id:uuid",
  "Optional: note?:string        Default: size:integer=20",
].join("\n");

/** Asks for fields, as `--param` takes them, to stand in place of the one at `at`. */
export async function askFields(
  kind: FieldKind,
  answers: AddOptions,
  specOf: SpecOf,
  at = answers[kind]?.length ?? 0,
): Promise<AddOptions> {
  const { noun, placeholder } = FIELDS[kind];
  const old = answers[kind] ?? [];
  const typed: string[] = [];
  const patch = (...more: string[]): AddOptions => ({
    [kind]: old.toSpliced(at, 1, ...typed, ...more),
  });
  for (let wantsMore = true; wantsMore;) {
    wantsMore = false;
    const initialValue = typed.length === 0 ? old[at] : undefined;
    const answer = await askText({
      message: `${noun} ${at + typed.length + 1}, as name:type:description`,
      placeholder,
      initialValue,
      isOptional: true,
      help: HELP,
      keys: `Tab to add another • Enter when done • Empty ${initialValue ? "removes it" : "for none"}`,
      onTab: () => (wantsMore = true),
      // The preview checks the examples, and only a chosen pagination can clash.
      check: (text) =>
        specOf({
          ...answers,
          ...patch(asField(text)),
          pagination: answers.pagination ?? "none",
          examples: [],
        }),
    });
    if (!answer) break;
    typed.push(asField(answer));
  }
  return patch();
}

/** A name alone is a string, and spaces may follow the colons. */
function asField(text: string): string {
  const field = text.trim();
  return /^[^:\s]+$/.test(field)
    ? `${field}:string`
    : field.replace(/^([^:]+):\s*([^:"]+):\s+/, "$1:$2:");
}

/** A row for each field, and one that adds more. */
export function fieldQuestions(
  kind: FieldKind,
  answers: AddOptions,
  specOf: SpecOf,
): Question[] {
  const fields = answers[kind] ?? [];
  if (kind === "returns" && fields.length === 0) return [];
  const own =
    kind === "params" && answers.from !== undefined
      ? Object.keys(
          specOf({
            ...answers,
            examples: [],
            pagination: "none",
            responseFormat: "json",
          }).inputSchema.properties ?? {},
        )
      : undefined;
  const more = own
    ? `${own.join(", ") || "none"} (from the function)`
    : "+ add one";
  return [...fields, more].map((value, at) => ({
    label: at > 0 ? "" : kind === "params" ? "Parameters" : "Returns",
    value,
    ask: () => askFields(kind, answers, specOf, at),
  }));
}
