import type { JSONPath } from "jsonc-parser";
import * as z from "zod";
import type { Draft } from "../files/draft.js";
import { assertInside } from "../files/paths.js";
import { FRAMEWORK_IDS } from "../frameworks/index.js";
import { FORMS, RUNTIMES } from "../model/choices.js";
import { invalid } from "../util/errors.js";
import { parseJsonObject, setJson } from "../util/json.js";
import { describeError } from "../util/validate.js";
import { checkKeys, importKeys, runnerKeys } from "./config-keys.js";

// Each schema is used about once in a run, so compiling it costs more than it saves.
z.config({ jitless: true });

export const CONFIG_FILE = "agent-tools.json";
export const CONFIG_VERSION = 1;

const path = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).describe(description).optional();

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(CONFIG_VERSION),
  framework: z.enum(FRAMEWORK_IDS).optional(),
  form: z
    .enum(FORMS)
    .describe(
      "The form of new tools: on our runtime, or as the repo writes its own.",
    )
    .optional(),
  toolsDir: path("Where new tools go."),
  testsDir: path("Where new tests go. Default: where the test runner looks."),
  runtime: z
    .enum(RUNTIMES)
    .describe(
      "Whether the runtime is a copy (the default) or is imported from create-agent-tool.",
    )
    .optional(),
  runtimeDir: path("Where the copied runtime is."),
  registry: path("Where tools are registered, as file or file#name."),
  templatesDir: path("The team's own copies of the templates."),
  entry: z
    .string()
    .min(1)
    .describe("A registration's text, as a template.")
    .optional(),
  ...checkKeys,
  ...importKeys,
  ...runnerKeys,
  tools: z
    .record(
      z.string(),
      z.strictObject({
        test: z.boolean().describe("False: it needs no test.").optional(),
        register: z
          .boolean()
          .describe("False: it need not be registered.")
          .optional(),
      }),
    )
    .describe("Opt-outs, by tool name.")
    .optional(),
});

export type Config = z.infer<typeof configSchema>;

export function readConfig(draft: Draft): Config {
  const text = draft.read(CONFIG_FILE);
  if (text === undefined) return { version: CONFIG_VERSION };
  const json = parseJsonObject(text, CONFIG_FILE);
  if (typeof json.version === "number" && json.version > CONFIG_VERSION) {
    throw invalid(
      "newer_config",
      `${CONFIG_FILE} has version ${json.version}; this release reads version ${CONFIG_VERSION}.`,
      "Upgrade create-agent-tool.",
    );
  }
  const { data: config, error } = configSchema.safeParse(json);
  if (error) {
    throw invalid(
      "invalid_config",
      `${CONFIG_FILE}: ${describeError(error, Object.keys(configSchema.shape))}`,
      "Correct it and run the command again.",
    );
  }
  for (const key of [
    "toolsDir",
    "testsDir",
    "runtimeDir",
    "registry",
    "templatesDir",
  ] as const) {
    const value = config[key]
      ?.replaceAll("\\", "/")
      .replace(/^\.\/(?=.)|\/+$/g, "");
    if (value === undefined) continue;
    assertInside(draft.root, value);
    config[key] = value;
  }
  return config;
}

/** The two halves of a registry's address, `file` or `file#name`. */
export function splitAddress(address: string): [string, string | undefined] {
  const [, file = address, name] = /^(.*)#([^/#]+)$/.exec(address) ?? [];
  return [file, name];
}

/** Sets one value in the config, if there is one; `undefined` removes it. */
export function setConfig(draft: Draft, path: JSONPath, value: unknown): void {
  const text = draft.read(CONFIG_FILE);
  if (text !== undefined) draft.write(CONFIG_FILE, setJson(text, path, value));
}

export function registryFileOf({ registry }: Config): string | undefined {
  return registry && splitAddress(registry)[0];
}
