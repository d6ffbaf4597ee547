import { inert } from "./text.js";

/** Others' text on one line, as in a table's cell, where it starts no markup, link or mention. */
export function markdownText(text: string): string {
  return (
    inert(text)
      .trim()
      .replace(
        /[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\S)|(?<=www|^\d+)[.)]|^[-+=]/gi,
        "\\$&",
      )
      // GitHub finds mentions and addresses after it has read the escapes.
      .replaceAll("@", "@<!---->")
  );
}

/** A name as a code span, with our own `suffix`. What could end the span or a cell is spelled out. */
export function markdownCode(name: string, suffix = ""): string {
  const spell = (char: string): string =>
    `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `\`${name.replace(/[^\w$./?-]/g, spell) || '""'}${suffix}\``;
}
