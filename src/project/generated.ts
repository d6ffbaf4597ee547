import type { Project } from "./project.js";

const MARK =
  /@generated|auto-?generated|do not (edit|modify)|generated (by|from|file)/i;

const GENERATES = /(^|:)gen(erate)?([:-]|$)/;

/** Whether a script writes the file, as its first lines or the script itself say. */
export function isGenerated(project: Project, path: string): boolean {
  return (
    hasGeneratedMark(project.draft.text(path).split("\n", 12).join("\n")) ||
    (path.endsWith(".json") && generatorOf(project, path) !== undefined)
  );
}

/** The JSON files that a script writes, and that name a tool. */
export function generatedDataNaming(project: Project, name: string): string[] {
  const { draft } = project;
  return draft
    .list()
    .filter(
      (path) =>
        path.endsWith(".json") &&
        generatorOf(project, path) !== undefined &&
        draft.text(path).includes(`"${name}"`),
    );
}

/** The generating script that names a file. JSON has no place for a mark. */
function generatorOf({ packages }: Project, path: string): string | undefined {
  return Object.entries(packages.scripts()).find(
    ([name, command]) => GENERATES.test(name) && command.includes(path),
  )?.[0];
}

export function hasGeneratedMark(text: string): boolean {
  return MARK.test(text.replace(/(?<=auto) /gi, ""));
}

/** Ends a sentence with the script that most likely writes a file. */
export function regenerateHint(project: Project, path: string): string {
  const { draft, packages } = project;
  const scripts = Object.keys(packages.scripts());
  const text = draft.text(path);
  const named = scripts.filter(
    (name) => text.includes(`run ${name}`) && /gen|doc|update/.test(name),
  );
  const script =
    generatorOf(project, path) ??
    named[0] ??
    scripts.find((name) => GENERATES.test(name));
  return script === undefined
    ? "run the script that writes it."
    : `run the "${script}" script.`;
}
