import type { Draft } from "../../files/draft.js";
import { formatCode } from "./format.js";
import type { Style } from "./style.js";

/** Formats each edited file that the formatter had left as it was, so only the edits change. */
export async function keepFormatted(
  draft: Draft,
  { format, isEnforced }: Style,
): Promise<void> {
  for (const { path, before, after } of isEnforced ? draft.changes() : []) {
    if (
      before === undefined ||
      after === undefined ||
      !/\.[cm]?[jt]s$/.test(path)
    )
      continue;
    // JSX in a .js file is no TypeScript.
    if (/<\/\w+>|\/>/.test(before) && path.endsWith("js")) continue;
    const formatted = await formatCode(after, format);
    if (formatted !== after && (await formatCode(before, format)) === before)
      draft.write(path, formatted);
  }
}
