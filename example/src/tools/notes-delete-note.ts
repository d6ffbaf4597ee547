import { z } from "zod";
import { loadNotes, noteSchema, saveNotes } from "../notes.js";
import { defineTool, ToolError } from "./agent-tool/index.js";

const inputSchema = z.object({
  id: z.uuid().describe("The note's id"),
});

const outputSchema = noteSchema;

export const notesDeleteNoteTool = defineTool({
  name: "notes_delete_note",
  description:
    "Delete one note for good. Returns the deleted note; find its id with notes_search_notes.",
  inputSchema,
  outputSchema,
  env: ["NOTES_FILE"],

  isReadOnly: false,
  isDestructive: true,
  isConcurrencySafe: false,
  maxResultChars: 10_000,

  async call({ id }, { env }) {
    const notes = await loadNotes(env.NOTES_FILE);
    const note = notes.find((each) => each.id === id);
    if (!note) {
      throw new ToolError(
        `No note has the id ${id}. Find it with notes_search_notes.`,
      );
    }
    await saveNotes(
      env.NOTES_FILE,
      notes.filter((each) => each !== note),
    );
    return note;
  },
});
