import { z } from "zod";
import { loadNotes, noteSchema, saveNotes } from "../notes.js";
import { defineTool, ToolError } from "./agent-tool/index.js";

const inputSchema = z.object({
  title: z.string().describe("A short, unique title, e.g. 'Shopping'"),
  body: z.string().describe("The note's text, e.g. 'Milk and eggs'"),
});

const outputSchema = noteSchema;

export const notesCreateNoteTool = defineTool({
  name: "notes_create_note",
  description:
    "Save a new note. Returns it with its id; a title that is already taken is refused.",
  inputSchema,
  outputSchema,
  examples: [
    {
      description: "A typical call",
      input: { title: "Shopping", body: "Milk and eggs" },
    },
  ],
  env: ["NOTES_FILE"],

  isReadOnly: false,
  isDestructive: false,
  isConcurrencySafe: false,
  maxResultChars: 10_000,

  async call({ title, body }, { env }) {
    const notes = await loadNotes(env.NOTES_FILE);
    if (notes.some((note) => note.title === title)) {
      throw new ToolError(
        `A note titled "${title}" already exists. Choose another title.`,
      );
    }
    const note = { id: crypto.randomUUID(), title, body };
    await saveNotes(env.NOTES_FILE, [...notes, note]);
    return note;
  },
});
