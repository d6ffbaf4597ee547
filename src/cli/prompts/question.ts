import type { AddOptions } from "../../importers/flags/options.js";
import type { ToolSpec } from "../../model/tool-spec.js";

/** A row of the preview: an answer, and the way to change it. */
export interface Question {
  label: string;
  value: string;
  /** Nothing could be inferred, so it is asked before the preview. */
  isOpen?: boolean;
  /** The options that make an unattended run do as the row says. */
  implies?: AddOptions;
  /** Gives the options that change. */
  ask(): Promise<AddOptions>;
}

/** The tool that answers describe. Throws a `UserError` for those that will not do. */
export type SpecOf = (answers: AddOptions) => ToolSpec;

export function withImplied<Options extends AddOptions>(
  answers: Options,
  questions: readonly Question[],
): Options {
  return questions.reduce(
    (all, { implies }) => ({ ...all, ...implies }),
    answers,
  );
}

/** Takes back answers that depended on one that has changed. */
export function without(...keys: (keyof AddOptions)[]): AddOptions {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}
