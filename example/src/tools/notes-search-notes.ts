import { z } from "zod";
import { loadNotes, noteSchema } from "../notes.js";
import { defineTool } from "./agent-tool/index.js";
import {
  offsetPage,
  offsetPageSchema,
  offsetPaging,
} from "./agent-tool/paging.js";

const inputSchema = z.object({
  query: z
    .string()
    .optional()
    .describe("Text to look for; leave it out for all notes"),
  offset: z.number().int().min(0).default(0).describe("Items to skip"),
  limit: z
    .number()
    .int()
    .min(1)
    .max(100)
    .default(20)
    .describe("Most items to return"),
});

const outputSchema = offsetPageSchema(noteSchema);

export const notesSearchNotesTool = defineTool({
  name: "notes_search_notes",
  description:
    "Find the notes whose title or body holds a text, ignoring case. Returns a page of notes, oldest first.",
  inputSchema,
  outputSchema,
  paging: offsetPaging,
  env: ["NOTES_FILE"],

  isReadOnly: true,
  isDestructive: false,
  isConcurrencySafe: true,
  maxResultChars: 10_000,

  async call({ query = "", offset, limit }, { env }) {
    const found = (await loadNotes(env.NOTES_FILE)).filter(({ title, body }) =>
      `${title}\n${body}`.toLowerCase().includes(query.toLowerCase()),
    );
    const items = found.slice(offset, offset + limit);
    return offsetPage({ offset, limit }, items, found.length);
  },
});
