import type { Project } from "./project.js";

const MARK =
  /@generated|auto-?generated|do not (edit|modify)|generated (by|from|file)/i;

/** Whether a script writes the file, as its first lines say. */
export function isGenerated({ draft }: Project, path: string): boolean {
  return hasGeneratedMark(draft.text(path).split("\n", 12).join("\n"));
}

export function hasGeneratedMark(text: string): boolean {
  return MARK.test(text.replace(/(?<=auto) /gi, ""));
}

/** Ends a sentence with the script that most likely writes a file. */
export function regenerateHint(
  { draft, packages }: Project,
  path: string,
): string {
  const scripts = Object.keys(packages.scripts());
  const text = draft.text(path);
  const named = scripts.filter(
    (name) => text.includes(`run ${name}`) && /gen|doc|update/.test(name),
  );
  const [script] = [
    ...named,
    ...scripts.filter((name) => /(^|:)gen(erate)?(:|$)/.test(name)),
  ];
  return script === undefined
    ? "run the script that writes it."
    : `run the "${script}" script.`;
}
