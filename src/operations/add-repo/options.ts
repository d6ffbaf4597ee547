import type { SiblingChoices } from "../../forms/repo/choose-sibling.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { DEFAULT_MAX_RESULT_CHARS } from "../../model/choices.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { splitAddress } from "../../project/config.js";
import { fileFromFlag } from "../../project/flag-paths.js";
import type { Project } from "../../project/project.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";

/** The flags that were given and that only our runtime can honour. */
export function guardedOnlyFlags(
  specs: readonly ToolSpec[],
  options: AddOptions,
): string[] {
  const some = (test: (spec: ToolSpec) => unknown): boolean => specs.some(test);
  const given = {
    "--validate": some(({ validate }) => validate),
    "--permissions": some(({ permissions }) => permissions),
    "--env": some(({ env }) => env.length),
    "--timeout": some(({ timeoutMs }) => timeoutMs),
    "--prompt": some(({ prompt }) => prompt),
    "--response-format": some(
      ({ responseFormat }) => responseFormat !== "json",
    ),
    "--max-result-chars":
      options.maxResultChars !== undefined ||
      some(({ maxResultChars }) => maxResultChars !== DEFAULT_MAX_RESULT_CHARS),
    "--example": Boolean(options.examples?.length),
    "--concurrency-safe": options.concurrencySafe !== undefined,
    "--context": Boolean(options.context?.length) && options.from === undefined,
    "--runtime": options.runtime !== undefined,
    "--approval": options.approval !== undefined,
  };
  return Object.entries(given).flatMap(([flag, isGiven]) =>
    isGiven ? flag : [],
  );
}

export function assertRepoCanHonour(
  specs: readonly ToolSpec[],
  options: AddOptions,
): void {
  const flags = guardedOnlyFlags(specs, options);
  if (flags.length === 0) return;
  throw invalid(
    "unsupported_flag",
    `${flags.join(", ")} ${flags.length > 1 ? "need" : "needs"} our runtime, and a tool in the repo's form has none.`,
    `Leave ${flags.length > 1 ? "them" : "it"} out, or pass --form guarded${options.like === undefined ? "" : " in place of --like"}.`,
  );
}

export function siblingChoicesOf(
  project: Project,
  { like, framework, registerIn, set = [] }: AddOptions,
): SiblingChoices {
  const [file, name] = splitAddress(registerIn ?? "");
  const fields = set.map((given): [string, string] => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(given) ?? [];
    if (key !== undefined && value !== undefined) return [key.trim(), value];
    throw invalid(
      "invalid_option",
      `--set ${quote(given)} gives no value.`,
      "Write it as field=value, such as scope=billing.",
    );
  });
  const twice = fields.find(
    ([key, value]) => new Map(fields).get(key) !== value,
  );
  if (twice)
    throw invalid(
      "contradictory_flags",
      `--set gives ${quote(twice[0])} two values.`,
      "Leave one of them out.",
    );
  return {
    like,
    framework,
    registry:
      registerIn === undefined
        ? undefined
        : fileFromFlag(project, file) + (name === undefined ? "" : `#${name}`),
    set: new Map(fields),
  };
}
