import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Note, saveNotes } from "../src/notes.js";

/** A temporary file with one note per title, and the `env` that points to it. */
export async function notesFile(
  ...titles: string[]
): Promise<{ notes: Note[]; env: { NOTES_FILE: string } }> {
  const folder = await mkdtemp(join(tmpdir(), "notes-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const notes = titles.map((title) => ({
    id: crypto.randomUUID(),
    title,
    body: "",
  }));
  const NOTES_FILE = join(folder, "notes.json");
  await saveNotes(NOTES_FILE, notes);
  return { notes, env: { NOTES_FILE } };
}
