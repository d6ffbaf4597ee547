import type { NamedTool } from "../../inventory/workspace.js";
import { words } from "../../model/name.js";
import { subschemasOf } from "../../model/schema-nodes.js";
import { asVerb } from "../../model/verbs.js";

const MARKS = /[\\`'"*]{0,3}/.source;
// A name of two words or more, and no part of a path, an address or an assignment.
const NAME = `(?<![\\w./$@-])([a-z][a-z\\d]*(?:[_-][a-z\\d]+|[A-Z][a-z\\d]*)+)(?![\\w/=-]|[.:]\\w)`;
const CUE =
  /\b([Cc]all(?:ing)?|[Tt]ry|[Ii]nvoke)|\b(?:[Uu]s(?:e|ing)|[Rr]un|[Ss]ee|[Pp]refer|with|from|via|by)/
    .source;
const NOT_A_TOOL =
  /\s+(?:param|arg|field|option|flag|propert|value|key|mode|action|operat|method|function|endpoint|API|command|header|attribute|format|resource|prompt)/
    .source;

/** A name after a word such as "use", or before "tool". */
export const MENTION = new RegExp(
  `(?:${CUE}) (?:the )?(tool )?${MARKS}${NAME}(?!${MARKS}${NOT_A_TOOL})(${MARKS} tool\\b)?|${NAME}${MARKS} tool\\b`,
  "g",
);

function caseOf(name: string): string | undefined {
  return /[_-]/.exec(name)?.[0] ?? (/[A-Z]/.test(name) ? "camel" : undefined);
}

/** Finds the words of a text that are written as these tools' names are, and name nothing that the tools have. */
export function missingNames(
  tools: readonly NamedTool[],
): (text: string) => string[] {
  const names = tools.map(({ name }) => name);
  const keysAndValues = tools
    .flatMap(({ inFull }) =>
      [inFull.inputSchema, inFull.outputSchema].flatMap(subschemasOf),
    )
    .flatMap(({ key, schema }) => [key, schema.enum, schema.const].flat());
  const known = new Set([...names, ...keysAndValues]);
  const cases = new Set(names.map(caseOf));
  const starts = new Set(names.map((name) => words(name)[0]));
  const singular = (word = ""): string => word.replace(/s$/, "");
  const ends = new Set(names.map((name) => singular(words(name).at(-1))));

  const isMissing = ([
    ,
    order,
    before,
    cued,
    after,
    bare,
  ]: RegExpMatchArray): boolean => {
    const name = cued ?? bare ?? "";
    if (known.has(name) || !cases.has(caseOf(name))) return false;
    const parts = words(name);
    const [first = ""] = parts;
    const isAkin = starts.has(first) && parts.some((part) => asVerb(part));
    // Prose has hyphens too, as in "a read-only tool".
    if (caseOf(name) === "-")
      return isAkin && !/-(only|like|based|specific)$/.test(name);
    if (isAkin || (before ?? after ?? bare) !== undefined) return true;
    // `list_id` is a noun, where `list_pets` beside `get_pet` is a tool.
    const verb = asVerb(first);
    return (
      verb !== undefined &&
      (!verb.isAlsoNoun ||
        order !== undefined ||
        ends.has(singular(parts.at(-1))))
    );
  };
  return (text) =>
    [...text.matchAll(MENTION)]
      .filter(isMissing)
      .map((match) => match[3] ?? match[5] ?? "");
}
