import { closest, distance } from "fastest-levenshtein";

/** A user's text, quoted for a message, with no control character left live. */
export function quote(text: string): string {
  const shown = text.length > 100 ? `${text.slice(0, 99)}…` : text;
  return escapeInvisible(JSON.stringify(shown));
}

/** Spells out control, line-separating and direction-changing characters. */
export function escapeInvisible(text: string): string {
  return text.replace(
    /[\u007f-\u009f\u200b\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Others' text on one line, unable to steer a terminal or a CI log. */
export function inert(text: string): string {
  return escapeInvisible(
    text.replace(/[^ -\uffff]/g, (char) => JSON.stringify(char).slice(1, -1)),
  ).replace(/^(\s*:):|(##)(?=\[)/g, "$1$2\\");
}

/** Others' text with its lines and tabs, but unable to steer a terminal or CI. */
export function inertLines(text: string): string {
  return text.replace(/[^\n\t]+/g, inert);
}

export function nearest(
  word: string,
  choices: readonly string[],
): string | undefined {
  if (choices.length === 0) return undefined;
  const best = closest(word.toLowerCase(), choices);
  const allowed = Math.max(2, Math.floor(word.length / 3));
  return distance(word.toLowerCase(), best) <= allowed ? best : undefined;
}

/** A hint that offers the nearest choice, if any is near, and lists them all. */
export function oneOf(word: string, choices: readonly string[]): string {
  const guess = nearest(word, choices);
  return `${guess ? `Did you mean ${guess}? ` : ""}Use one of: ${choices.join(", ")}.`;
}

export function indent(text: string, by: string): string {
  return text.replace(/^(?=.)/gm, by);
}

/** One argument, as a POSIX shell needs it typed. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-][\w@%+=:,./#-]*$/.test(word)) return word;
  if (!/["$`\\!]/.test(word)) return `"${word}"`;
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

export function eolIn(text: string, near = 0): string {
  const after = text.indexOf("\n", near);
  const at = after < 0 ? text.lastIndexOf("\n") : after;
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/** The white space that starts the line holding `position`. */
export function indentAt(text: string, position: number): string {
  const start = text.lastIndexOf("\n", position - 1) + 1;
  return /^[ \t]*/.exec(text.slice(start, position))?.[0] ?? "";
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The first of many, as in `a, b and 3 more`. */
export function someOf(texts: readonly string[], most: number): string {
  const more = texts.length - most;
  return (
    texts.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "")
  );
}
