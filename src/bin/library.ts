import type * as Library from "../index.js";
import { ChunkLoader } from "./chunks.js";

/** The build fills it in. */
declare const ENTRY_CHUNK: string;

// A library leaves the user's cache folder alone.
const library = new ChunkLoader(import.meta.dirname).load(
  ENTRY_CHUNK,
) as typeof Library;

export const { addTool, check, diff, editTool, inferSafety, renameTool } =
  library;
