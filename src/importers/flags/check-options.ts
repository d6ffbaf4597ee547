import * as z from "zod";
import { KNOWN_FRAMEWORK_IDS } from "../../frameworks/index.js";
import {
  APPROVALS,
  FORMS,
  PAGINATIONS,
  RESPONSE_FORMATS,
  RUNTIMES,
} from "../../model/choices.js";
import { invalid } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import { describeError } from "../../util/validate.js";
import type { AddOptions } from "./options.js";

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();

export const optionShape = {
  name: text,
  service: text,
  action: text,
  resource: text,
  description: text,
  params: texts,
  returns: texts,
  examples: z.array(z.union([text, z.record(text, z.unknown())])),
  readOnly: flag,
  destructive: flag,
  concurrencySafe: flag,
  maxResultChars: z.number(),
  pagination: z.enum(PAGINATIONS),
  responseFormat: z.enum(RESPONSE_FORMATS),
  validate: flag,
  permissions: flag,
  env: texts,
  timeout: z.number(),
  prompt: text,
  title: text,
  yes: flag,
  from: text,
  spec: text,
  externalRefs: flag,
  framework: z.enum(KNOWN_FRAMEWORK_IDS),
  form: z.enum(FORMS),
  like: text,
  set: texts,
  dir: text,
  registerIn: text,
  context: texts,
  allowIn: texts,
  approval: z.enum(APPROVALS),
  runtime: z.enum(RUNTIMES),
  register: flag,
  test: flag,
  force: flag,
  dryRun: flag,
  install: flag,
  cwd: text,
} satisfies Record<keyof AddOptions, z.ZodType>;

/** Checks options that may have come from untyped code. */
export function checkOptions(options: unknown): AddOptions {
  const parsed = z.strictObject(optionShape).partial().safeParse(options);
  if (!parsed.success) {
    throw invalid(
      "invalid_option",
      describeError(parsed.error, Object.keys(optionShape)),
      "See the AddOptions type for the options and their values.",
    );
  }
  if (parsed.data.register === false && parsed.data.registerIn !== undefined) {
    throw contradiction("--no-register", "--register-in");
  }
  const { form, like, set } = parsed.data;
  if (form === "guarded" && (like !== undefined || set?.length))
    throw contradiction(
      "--form guarded",
      like === undefined ? "--set" : "--like",
    );
  return parsed.data;
}

export function contradiction(one: string, other: string): Error {
  return invalid(
    "contradictory_flags",
    `${one} contradicts ${other}.`,
    "Leave one of them out.",
  );
}

// Below 100, the notice that a result was cut leaves no room for the result.
const LEAST = { "--max-result-chars": 100, "--timeout": 1 };
const MOST = 2 ** 31 - 1;

export function checkAmount(
  flagName: keyof typeof LEAST,
  value: number,
): number {
  const least = LEAST[flagName];
  if (Number.isInteger(value) && value >= least && value <= MOST) return value;
  throw invalid(
    "invalid_option",
    `${flagName} is ${value}; it takes a whole number from ${least} to ${MOST}.`,
    `Try ${flagName} 10000.`,
  );
}

export function checkEnvName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name) && !(name in Object.prototype)) return name;
  // What follows "=" may be a secret, so it is not repeated.
  const shown = quote(name.replace(/=.*/s, "=…"));
  throw invalid(
    "invalid_option",
    `${shown} is not the name of an environment variable.`,
    "Give the name alone, never the value: --env STOCK_API_KEY.",
  );
}

export function checkText(flagName: string, value: string): string {
  if (value.trim()) return value;
  throw invalid(
    "invalid_option",
    `${flagName} is empty.`,
    "Write some text for the model to read.",
  );
}
