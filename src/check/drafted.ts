import type { Project } from "../project/project.js";

/** The project with its listing brought up to the draft. A new file is taken to ship. */
export function asDrafted(project: Project): Project {
  const { files, draft } = project;
  const changes = draft.changes().filter(({ path }) => path.endsWith(".ts"));
  const pathsOf = (wanted: string): string[] =>
    changes.flatMap(({ path, action }) => (action === wanted ? path : []));
  const deleted = new Set(pathsOf("delete"));
  const created = pathsOf("create");
  const merged = (listed: string[], more: string[]): string[] =>
    [...new Set([...listed, ...more])]
      .filter((path) => !deleted.has(path))
      .sort();
  const isTest = (path: string): boolean => /[._-](test|spec)\.ts$/.test(path);
  return {
    ...project,
    files: {
      ...files,
      typescript: merged(files.typescript, created),
      tests: merged(files.tests, created.filter(isTest)),
      production: merged(
        files.production,
        created.filter((path) => !isTest(path)),
      ),
    },
  };
}
