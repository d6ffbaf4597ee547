import type { AnyTool } from "../../references/types.js";
import { invalid, messageOf, type UserError } from "../util/errors.js";
import { nearest, quote, someOf } from "../util/text.js";
import { describeFailure } from "./failure.js";
import type { Loaded, LoadedTool } from "./load.js";

export function parseInput(input: string | undefined): unknown {
  try {
    return input === undefined ? undefined : JSON.parse(input);
  } catch (error) {
    throw invalid(
      "invalid_option",
      `--input got ${quote(input ?? "")}, which is not JSON: ${messageOf(error)}`,
      `Put it in single quotes, as in --input '{"symbol":"AAPL"}'.`,
    );
  }
}

export const MAX_LISTED = 20;

function listOf(names: readonly string[]): string {
  return `The tools are: ${someOf(names, MAX_LISTED)}.`;
}

export function missingName(names: readonly string[]): UserError {
  return invalid("missing_name", "Name the tool to run.", listOf(names));
}

export function pickTool(
  name: string,
  { tools, failures }: Loaded,
  known: readonly string[],
): LoadedTool {
  const named = tools.filter(({ tool }) => tool.name === name);
  const [first, second] = named;
  if (second) {
    throw invalid(
      "duplicate_name",
      `${named.length} tools are named ${quote(name)}, in ${named.map(({ file }) => file).join(" and ")}.`,
      "Rename or remove all but one.",
    );
  }
  if (first) return first;
  const failure = failures.find((each) => each.name === name);
  if (failure)
    throw invalid("load_failed", describeFailure(failure), failure.fix);
  const names = [...known, ...tools.map(({ tool }) => tool.name)];
  const guess = nearest(name, names);
  throw invalid(
    "unknown_tool",
    `There is no tool named ${quote(name)}.`,
    [
      guess ? `Did you mean ${guess}?` : listOf(names),
      ...failures.filter((each) => !each.name).map(describeFailure),
    ].join("\n"),
  );
}

export function exampleInput(
  { name, examples }: AnyTool,
  number: number,
): unknown {
  const example = examples[number - 1];
  if (example) return example.input;
  throw invalid(
    "invalid_option",
    `${name} has no example ${number}.`,
    examples.length > 0
      ? `Give a number from 1 to ${examples.length}.`
      : "It has none: pass --input <json>, or add to its examples field.",
  );
}
