import type { Key } from "node:readline";
import * as clack from "@clack/prompts";
import { cancelled } from "../../util/errors.js";

export async function answered<T>(
  prompt: Promise<T | symbol>,
): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (clack.isCancel(answer)) throw cancelled();
  return answer as Exclude<T, symbol>;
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
  initialValues: Value[] = [],
): Promise<Value[]> {
  return (await answered(
    clack.multiselect<string>({
      message,
      options,
      initialValues,
      required: false,
    }),
  )) as Value[];
}

export function askYes(message: string, initialValue = true): Promise<boolean> {
  return answered(clack.confirm({ message, initialValue }));
}

/** What the questions give, or nothing if Esc left one. Ctrl-C still cancels. */
export async function orBack<T>(ask: () => Promise<T>): Promise<T | undefined> {
  let last: string | undefined;
  const remember = (_char: unknown, key: Key): void => void (last = key.name);
  process.stdin.on("keypress", remember);
  try {
    return await ask();
  } catch (error) {
    if (last === "escape") return undefined;
    throw error;
  } finally {
    process.stdin.off("keypress", remember);
  }
}
