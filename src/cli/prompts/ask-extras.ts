import { buildSpec } from "../../importers/flags/build.js";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Form } from "../../model/contract.js";
import { orNothing, UserError } from "../../util/errors.js";
import { askFields } from "./ask-params.js";
import { askChoice, askSeveral, askText, askYes } from "./ask.js";

interface Extra {
  label: string;
  hint?: string;
  ask(): Promise<AddOptions>;
}

/** The optional questions, behind one menu. Those that flags answered are left out. */
export async function askExtras(
  given: AddOptions,
  form: Form,
): Promise<AddOptions> {
  let answers = given;
  const check = (more: AddOptions): unknown =>
    buildSpec({ ...answers, ...more });
  const fits = (more: AddOptions): boolean =>
    orNothing(() => check(more), UserError) !== undefined;
  const typed = async (
    message: string,
    read: (text: string) => AddOptions,
  ): Promise<AddOptions> =>
    read(await askText({ message, check: (text) => check(read(text)) }));
  const { spec } = buildSpec(given);

  const extras: Partial<Record<keyof AddOptions, Extra>> = {
    pagination: {
      label: `Pagination (now: ${spec.pagination})`,
      ask: async () => ({
        pagination: await askChoice(
          "Pagination",
          (
            [
              { value: "offset", hint: "offset and limit" },
              { value: "cursor", hint: "cursor and limit" },
              { value: "none" },
            ] as const
          ).filter(({ value }) => fits({ pagination: value })),
          spec.pagination,
        ),
      }),
    },
    responseFormat: {
      label: "Response format (now: json)",
      ask: async () => ({
        responseFormat: await askChoice(
          "Response format",
          (
            [
              { value: "json", hint: "keeps an output schema" },
              { value: "markdown" },
              { value: "both", hint: "the model chooses" },
            ] as const
          ).filter(({ value }) => fits({ responseFormat: value })),
        ),
      }),
    },
    returns: {
      label: "Returned fields",
      hint: "an output schema",
      ask: async () => ({
        returns: await askFields("Returned field", (returns) =>
          check({ returns, examples: [] }),
        ),
      }),
    },
    env: {
      label: "Environment variables, such as API keys",
      hint: "read from the environment",
      ask: () =>
        typed("Variable names, separated by commas", (text) => ({
          env: text.split(/[\s,]+/).filter(Boolean),
        })),
    },
    validate: {
      label: "Validation layer",
      hint: "checks beyond the schema",
      ask: async () => ({ validate: true }),
    },
    permissions: {
      label: "Permission layer",
      hint: "denies until you write it",
      ask: async () => ({ permissions: true }),
    },
    concurrencySafe: {
      label: `Concurrency (now: ${spec.isConcurrencySafe ? "parallel" : "one at a time"})`,
      ask: async () => ({
        concurrencySafe: await askYes(
          "Is it safe to run beside other calls?",
          spec.isConcurrencySafe,
        ),
      }),
    },
    maxResultChars: {
      label: `Result cap (now: ${spec.maxResultChars} characters)`,
      ask: () =>
        typed("Most characters to send the model", (text) => ({
          maxResultChars: Number(text),
        })),
    },
    timeout: {
      label: "Timeout",
      ask: () =>
        typed("Timeout in milliseconds", (text) => ({ timeout: Number(text) })),
    },
    prompt: {
      label: "Usage guidance",
      ask: () => typed("Guidance for the model", (prompt) => ({ prompt })),
    },
    title: {
      label: "Display title",
      ask: () => typed("Title", (title) => ({ title })),
    },
  };

  const open = (Object.entries(extras) as [keyof AddOptions, Extra][]).filter(
    ([key]) =>
      given[key] === undefined && (form === "guarded" || key === "pagination"),
  );
  // The repo's form has no runtime to do the rest, and only a tool that reads has pages.
  if (form === "repo")
    return { ...answers, ...(spec.isReadOnly && (await open[0]?.[1].ask())) };
  const menu = open.map(([value, { label, hint }]) => ({ value, label, hint }));
  const picked =
    menu.length > 0
      ? await askSeveral("Anything else? (Space picks, Enter goes on)", menu)
      : [];
  for (const [key, extra] of open) {
    if (picked.includes(key)) answers = { ...answers, ...(await extra.ask()) };
  }
  return answers;
}
