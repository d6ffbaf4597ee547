import { buildSpec } from "../../importers/flags/build.js";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Pagination } from "../../model/choices.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { orNothing, UserError } from "../../util/errors.js";
import { askName, partsOfName } from "./ask-name.js";
import { askFields, fieldQuestions } from "./ask-params.js";
import { askSafety, safetyLabel, suggestedSafety } from "./ask-safety.js";
import { askText } from "./ask-text.js";
import { askChoice } from "./ask.js";
import { type Question, type SpecOf, without } from "./question.js";

const PAGINATIONS: { value: Pagination; hint: string }[] = [
  { value: "none", hint: "one result" },
  { value: "offset", hint: "adds offset and limit" },
  { value: "cursor", hint: "adds cursor and limit" },
];

/** The questions about the tool itself, which need nothing of the project. */
export class ToolQuestions {
  private readonly assertFree: (name: string) => Promise<void>;

  constructor(assertFree: (name: string) => Promise<void>) {
    this.assertFree = assertFree;
  }

  /** Judges answers as they are typed, while some are yet to come. */
  readonly specOf: SpecOf = (answers) =>
    buildSpec({ ...this.withInferred(answers), yes: true }).spec;

  /** The answers, with the flags that make an unattended run infer as the wizard does. */
  withInferred(answers: AddOptions): AddOptions {
    const isDecided = answers.readOnly || answers.destructive !== undefined;
    return {
      ...answers,
      ...(!isDecided && suggestedSafety(answers).flags),
      // A parameter of the user's own may be named "limit".
      ...(!this.fits(answers, answers.pagination) && {
        pagination: answers.pagination ?? "none",
      }),
    };
  }

  /** The tool without its examples, which a later answer may have outdated. */
  outline(answers: AddOptions): ToolSpec {
    return this.specOf({ ...answers, examples: [] });
  }

  /** Asks, in turn, what flags have left open. */
  async askOpen(given: AddOptions): Promise<AddOptions> {
    // A flag that will not do is refused before any more is typed.
    this.specOf({ ...given, ...(!given.params && { examples: [] }) });
    const answers = { ...given };
    if (given.description === undefined)
      Object.assign(answers, await this.askDescription(answers));
    if (!given.params)
      Object.assign(answers, await askFields("params", answers, this.specOf));
    if (!given.readOnly && given.destructive === undefined)
      Object.assign(answers, await askSafety(answers, this.outline(answers)));
    if (given.pagination === undefined)
      Object.assign(answers, await this.askPagination(answers));
    return answers;
  }

  rows(answers: AddOptions): Question[] {
    const tool = this.outline(answers);
    return [
      {
        label: "Name",
        value: `${tool.name} (${partsOfName(tool.name)})`,
        ask: async () => {
          const named = await askName(tool.name, this.assertFree);
          const destroys = suggestedSafety(named).choice === "destroys";
          return {
            ...named,
            ...(destroys && answers.readOnly && without("readOnly")),
          };
        },
      },
      {
        label: "Description",
        value: answers.description ?? "",
        ask: () => this.askDescription(answers),
      },
      ...fieldQuestions("params", answers, this.specOf),
      ...fieldQuestions("returns", answers, this.specOf),
      {
        label: "Safety",
        value: safetyLabel(tool),
        ask: () => askSafety(answers, tool),
      },
      {
        label: "Pagination",
        value: tool.pagination,
        ask: () => this.askPagination(answers),
      },
    ];
  }

  private async askDescription(answers: AddOptions): Promise<AddOptions> {
    const description = await askText({
      message: `Describe ${this.outline(answers).name} for the model`,
      placeholder: "What it does, when to use it, what it returns",
      initialValue: answers.description,
    });
    return { description: description.trim() };
  }

  private async askPagination(answers: AddOptions): Promise<AddOptions> {
    const inferred = this.outline({ ...answers, pagination: undefined });
    const answer = await askChoice(
      `Pagination (inferred: ${inferred.pagination})`,
      PAGINATIONS.filter(
        ({ value }) => value === "none" || this.fits(answers, value),
      ),
      this.outline(answers).pagination,
    );
    return { pagination: answer === inferred.pagination ? undefined : answer };
  }

  private fits(
    { name, service, action, resource, params }: AddOptions,
    pagination: Pagination | undefined,
  ): boolean {
    const tool = { name, service, action, resource, params, pagination };
    return Boolean(
      orNothing(() => buildSpec({ ...tool, yes: true }), UserError),
    );
  }
}
