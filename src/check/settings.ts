import { z } from "zod";

export const checkSettings = {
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
    .record(z.string(), z.literal("off"))
    .describe("Rules of check and audit to turn off, by id.")
    .optional(),
};
