import * as z from "zod";
import { importedApi } from "../model/imported.js";
import { TARGETS } from "../model/targets.js";
import { DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS } from "../util/deadline.js";

/** Goes up with each release whose new rules could fail a project that passed. */
export const RULESET = 2;

export const checkKeys = {
  ruleset: z
    .int()
    .min(1)
    .max(
      RULESET,
      `This release has rulesets up to ${RULESET}; a later one needs an upgrade`,
    )
    .describe("Rules that came after this set give only notes. Default: 1.")
    .optional(),
  catalog: z
    .string()
    .regex(/\.md$/i, "Expected a Markdown file, such as TOOLS.md")
    .describe("A Markdown file in which sync keeps a table of the tools.")
    .optional(),
  ownedFiles: z
    .array(z.string().min(1))
    .describe(
      "Runtime files that the team maintains; check and sync skip them.",
    )
    .optional(),
  rules: z
    .record(z.string(), z.enum(["error", "warning", "note", "off"]))
    .describe("The severity of rules of check and audit, by id.")
    .optional(),
  tokenBudget: z
    .int()
    .min(1)
    .describe("The most tokens that a package's tool definitions may take.")
    .optional(),
};

export const runnerKeys = {
  contextModule: z
    .string()
    .min(1)
    .describe("A module whose default export is the context for run and serve.")
    .optional(),
  loadTimeoutMs: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_MS)
    .describe(`How long one file may take to load (${DEFAULT_TIMEOUT_MS}).`)
    .optional(),
  targets: z
    .array(z.enum(TARGETS))
    .describe("The providers and clients whose limits audit applies.")
    .optional(),
};

export const importKeys = {
  imports: z
    .record(z.string().regex(/^[a-z][a-z\d_]*$/), importedApi)
    .describe("What `import` made, by service.")
    .optional(),
};
