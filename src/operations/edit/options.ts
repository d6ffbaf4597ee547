import * as z from "zod";
import {
  checkAmount,
  checkText,
  contradiction,
  optionShape,
} from "../../importers/flags/check-options.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { invalid } from "../../util/errors.js";
import { assertOptions } from "../../util/validate.js";

const CHANGES = [
  "description",
  "params",
  "readOnly",
  "destructive",
  "concurrencySafe",
  "maxResultChars",
  "timeout",
  "validate",
  "permissions",
  "registerIn",
  "framework",
] as const;
const OF_ENTRY = ["context", "allowIn", "approval"] as const;
const SHARED = [...CHANGES, ...OF_ENTRY, "dryRun", "cwd"] as const;

/** What to change in a tool. Each option mirrors the flag of the same name. */
export interface EditOptions extends Pick<AddOptions, (typeof SHARED)[number]> {
  name: string;
  /** Each a name, or a path such as `attachments[].url`. */
  removeParams?: string[];
}

/** The flags that were given, of these options. */
export function flagsAmong<Options extends object>(
  options: Options,
  keys: readonly (keyof Options & string)[],
): string[] {
  return keys.flatMap((key) => {
    const value = options[key];
    const isToggle = key !== "validate" && key !== "permissions";
    if (value === undefined || (value === false && !isToggle)) return [];
    if (Array.isArray(value) && value.length === 0) return [];
    const flag = key
      .replace(/(?<=aram|example)s$/, "")
      .replace(/[A-Z]/g, (upper) => `-${upper.toLowerCase()}`);
    return `--${value === false ? "no-" : ""}${flag}`;
  });
}

/** Checks options that may have come from untyped code. */
export function checkEditOptions(options: EditOptions): void {
  const shape = Object.fromEntries(
    SHARED.map((key) => [key, optionShape[key]]),
  );
  assertOptions(
    z
      .strictObject({ ...shape, removeParams: optionShape.params })
      .partial()
      .extend({ name: z.string() }),
    options,
  );
  const { description, maxResultChars, timeout } = options;
  if (description !== undefined) checkText("--description", description);
  if (timeout !== undefined) checkAmount("--timeout", timeout);
  if (maxResultChars !== undefined)
    checkAmount("--max-result-chars", maxResultChars);
  if (options.readOnly && options.destructive)
    throw contradiction("--read-only", "--destructive");
  if (options.validate === false || options.permissions === false)
    throw invalid(
      "invalid_option",
      "An edit adds a hook, and never takes one out.",
      "Leave the option out, and delete the hook by hand.",
    );

  const [ofEntry] = flagsAmong(options, OF_ENTRY);
  if (ofEntry && flagsAmong(options, ["registerIn", "framework"]).length === 0)
    throw invalid(
      "unsupported_flag",
      `${ofEntry} is for a new registration, and none is asked for.`,
      "Add --register-in, or change the tool's present entry by hand.",
    );
  if (flagsAmong(options, [...CHANGES, "removeParams"]).length === 0)
    throw invalid(
      "invalid_arguments",
      `No flag says what to change in ${options.name}.`,
      "Pass --param, --remove-param, --description, a safety flag or --register-in. See create-agent-tool edit --help.",
    );
}
