import type { Inventory } from "../../inventory/inventory.js";
import {
  addressOfLine,
  labelOf,
  type ProjectTool,
} from "../../model/contract.js";
import {
  CASES,
  MAX_NAME_LENGTH,
  parseName,
  parseNamePart,
} from "../../model/name.js";
import { caseOf } from "../../model/renaming.js";
import { invalid, refused } from "../../util/errors.js";
import { quote } from "../../util/text.js";

/** The new name, in the old one's case unless the case is all that changes. Throws if it is invalid or taken. */
export function newNameOf(
  { tools }: Inventory,
  tool: ProjectTool,
  given: string,
): string {
  const old = labelOf(tool);
  // A repo's own tools may have names of one word.
  const snake = (tool.form === "guarded" ? parseName : parseNamePart)(given);
  const usual = caseOf([old]) ?? caseOf(tools.map(labelOf)) ?? caseOf([given]);
  const isAsTyped =
    /^[a-z][\w-]*$/i.test(given) &&
    (snake === CASES.snake(old) || (caseOf([given]) ?? "word") === usual);
  const name = isAsTyped ? given : CASES[usual ?? "snake"](snake);
  if (!/^[a-z]/i.test(name) || name.length > MAX_NAME_LENGTH)
    throw invalid(
      "invalid_name",
      `The name ${quote(name)} must start with a letter, and have at most ${MAX_NAME_LENGTH} characters.`,
      "Choose another.",
    );
  if (name === old)
    throw invalid(
      "invalid_name",
      `The tool is already named ${old}.`,
      "Give the old name first, then the new one.",
    );
  const holder = tools.find(
    (each) => each !== tool && CASES.snake(labelOf(each)) === snake,
  );
  if (holder)
    throw refused(
      "tool_exists",
      `There is already a tool named ${labelOf(holder)}, at ${addressOfLine(holder.source.definition)}.`,
      "Choose another name, or rename that tool first.",
    );
  return name;
}
