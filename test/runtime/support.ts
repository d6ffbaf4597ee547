import { z } from "zod";
import { defineTool } from "../../references/index.js";

/** Property tests replay the same cases on every run. */
export const SEEDED = { seed: 20_261_225, numRuns: 100 };

/** A tool with no parameters that writes, unless `fields` say otherwise. */
export function writer(fields = {}) {
  return defineTool({
    name: "note_save",
    description: "Save a note.",
    inputSchema: z.object({}),
    call: () => "saved",
    ...fields,
  });
}

export function reader(fields = {}) {
  return writer({ isReadOnly: true, isConcurrencySafe: true, ...fields });
}

/** A promise that the test settles by calling `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}

const { setImmediate } = globalThis;

/** Lets everything that is not waiting on a gate or a timer run. */
export function settle() {
  return new Promise((resolve) => setImmediate(resolve));
}

export function throwing(error) {
  return () => {
    throw error;
  };
}
