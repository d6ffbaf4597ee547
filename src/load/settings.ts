import { z } from "zod";

export const DEFAULT_TIMEOUT_MS = 20_000;
// Timers overflow above this and fire at once.
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export const loadSettings = {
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
};
