import { buildSpec } from "../../importers/flags/build.js";
import { identify } from "../../importers/flags/identity.js";
import type { AddOptions } from "../../importers/flags/options.js";
import type { Pagination } from "../../model/choices.js";
import { type InferredSafety, safetyOf } from "../../model/safety.js";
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

/** The tool that options describe, and its safety before any flag. */
export type Build = (options: AddOptions) => {
  spec: ToolSpec;
  inferred: InferredSafety;
};

const fromFlags: Build = (options) => ({
  spec: buildSpec(options).spec,
  inferred: safetyOf(identify(options).verb),
});

/** The questions about the tool itself, as opposed to where it goes. */
export class ToolQuestions {
  readonly #assertFree: (name: string) => Promise<void>;
  readonly #build: Build;

  constructor(assertFree: (name: string) => Promise<void>, build = fromFlags) {
    this.#assertFree = assertFree;
    this.#build = build;
  }

  /** Judges answers as they are typed, while some are yet to come. */
  readonly specOf: SpecOf = (answers) =>
    this.#build({ ...this.withInferred(answers), yes: true }).spec;

  /** The answers, with the flags that make an unattended run infer as the wizard does. */
  withInferred(answers: AddOptions): AddOptions {
    const isDecided = answers.readOnly || answers.destructive !== undefined;
    const { spec, inferred } = this.#bare(answers);
    return {
      ...answers,
      ...(!isDecided && suggestedSafety(inferred, spec.description).flags),
      // A parameter of the user's own may be named "limit".
      ...(!this.#fits(answers, answers.pagination) && {
        pagination: answers.pagination ?? "none",
      }),
    };
  }

  /** The tool without its examples, which a later answer may have outdated. */
  outline(answers: AddOptions): ToolSpec {
    return this.specOf({ ...answers, examples: [] });
  }

  /** Asks, in turn, what flags and the function have left open. */
  async askOpen(given: AddOptions): Promise<AddOptions> {
    // A flag that will not do is refused before any more is typed.
    this.specOf({ ...given, ...(!given.params && { examples: [] }) });
    const answers = { ...given };
    if (!this.#isDescribed(given))
      Object.assign(answers, await this.#askDescription(answers, ""));
    if (!given.params && given.from === undefined)
      Object.assign(answers, await askFields("params", answers, this.specOf));
    if (!given.readOnly && given.destructive === undefined)
      Object.assign(answers, await this.#askSafety(answers));
    if (given.pagination === undefined && this.#paginations(answers).length > 1)
      Object.assign(answers, await this.#askPagination(answers));
    return answers;
  }

  rows(answers: AddOptions): Question[] {
    const tool = this.outline(answers);
    return [
      {
        label: "Name",
        value: `${tool.name} (${partsOfName(tool.name)})`,
        ask: async () => {
          const named = await askName(tool.name, this.#assertFree);
          const { inferred } = this.#bare({ ...answers, ...named });
          return inferred.isDestructive && answers.readOnly
            ? { ...named, ...without("readOnly") }
            : named;
        },
      },
      {
        label: "Description",
        value: tool.description,
        ask: () => this.#askDescription(answers, tool.description),
      },
      ...fieldQuestions("params", answers, this.specOf),
      ...fieldQuestions("returns", answers, this.specOf),
      {
        label: "Safety",
        value: safetyLabel(tool),
        ask: () => this.#askSafety(answers),
      },
      {
        label: "Pagination",
        value: tool.pagination,
        ask: () => this.#askPagination(answers),
      },
    ];
  }

  async #askDescription(
    answers: AddOptions,
    initialValue: string,
  ): Promise<AddOptions> {
    const description = await askText({
      message: `Describe ${this.outline(answers).name} for the model`,
      placeholder: "What it does, when to use it, what it returns",
      initialValue,
      check: (text) => this.outline({ ...answers, description: text }),
    });
    return { description: description.trim() };
  }

  #askSafety(answers: AddOptions): Promise<AddOptions> {
    return askSafety(this.#bare(answers).inferred, this.outline(answers));
  }

  async #askPagination(answers: AddOptions): Promise<AddOptions> {
    const inferred = this.outline({ ...answers, pagination: undefined });
    const answer = await askChoice(
      `Pagination (inferred: ${inferred.pagination})`,
      this.#paginations(answers),
      this.outline(answers).pagination,
    );
    return { pagination: answer === inferred.pagination ? undefined : answer };
  }

  #paginations(answers: AddOptions): typeof PAGINATIONS {
    return PAGINATIONS.filter(({ value }) => this.#fits(answers, value));
  }

  #fits(answers: AddOptions, pagination: Pagination | undefined): boolean {
    return this.#builds({ ...answers, pagination, yes: true });
  }

  #isDescribed(answers: AddOptions): boolean {
    return this.#builds({ ...answers, pagination: "none" });
  }

  #builds(options: AddOptions): boolean {
    const built = orNothing(
      () => this.#build({ ...options, examples: [] }),
      UserError,
    );
    return built !== undefined;
  }

  /** The tool with no choice of safety or pages made. */
  #bare(answers: AddOptions): ReturnType<Build> {
    return this.#build({
      ...answers,
      ...without("readOnly", "destructive", "examples"),
      pagination: "none",
      yes: true,
    });
  }
}
