import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { z } from "zod";

export const noteSchema = z.object({
  id: z.uuid().describe("The note's id"),
  title: z.string(),
  body: z.string(),
});

export type Note = z.infer<typeof noteSchema>;

export async function loadNotes(file: string): Promise<Note[]> {
  if (!existsSync(file)) return [];
  return z.array(noteSchema).parse(JSON.parse(await readFile(file, "utf8")));
}

/** Needs no lock within a conversation: the tools that call it run one at a time. */
export async function saveNotes(file: string, notes: Note[]): Promise<void> {
  await writeFile(`${file}.new`, JSON.stringify(notes, null, 2));
  await rename(`${file}.new`, file);
}
