import * as clack from "@clack/prompts";
import { cancelled, UserError } from "../../util/errors.js";

export async function answered<T>(
  prompt: Promise<T | symbol>,
): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (clack.isCancel(answer)) throw cancelled();
  return answer as Exclude<T, symbol>;
}

interface TextQuestion {
  message: string;
  /** Shown as a hint, and never taken for the answer. */
  placeholder?: string;
  initialValue?: string;
  isOptional?: boolean;
  /** Throws a `UserError` for an answer that will not do. */
  check?: (answer: string) => unknown;
}

/** Asks until the answer passes the same check that its flag gets. */
export async function askText({
  check,
  isOptional,
  ...question
}: TextQuestion): Promise<string> {
  const validate = (answer: string | undefined): string | undefined => {
    if (!answer?.trim()) return isOptional ? undefined : "An answer is needed.";
    try {
      check?.(answer);
      return undefined;
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  };
  const answer = await answered(clack.text({ ...question, validate }));
  return answer?.trim() ? answer : "";
}

export interface PromptOption<Value extends string> {
  value: Value;
  label?: string;
  hint?: string;
}

export async function askChoice<Value extends string>(
  message: string,
  options: PromptOption<Value>[],
  initialValue?: Value,
): Promise<Value> {
  return (await answered(
    clack.select<string>({ message, options, initialValue }),
  )) as Value;
}

/** A choice from a list that typing narrows. */
export async function askSearch(
  message: string,
  options: PromptOption<string>[],
): Promise<string> {
  const validate = (value: unknown): string | undefined =>
    value ? undefined : "Pick one from the list.";
  return answered(
    clack.autocomplete<string>({ message, options, maxItems: 8, validate }),
  );
}

export async function askSeveral<Value extends string>(
  message: string,
  options: PromptOption<Value>[],
): Promise<Value[]> {
  return (await answered(
    clack.multiselect<string>({ message, options, required: false }),
  )) as Value[];
}

export function askYes(message: string, initialValue = true): Promise<boolean> {
  return answered(clack.confirm({ message, initialValue }));
}
