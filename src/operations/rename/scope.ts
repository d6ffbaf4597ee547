import { posix } from "node:path";
import { repoTop } from "../../files/folders.js";
import { trackedWith } from "../../files/git.js";
import { toProjectPath } from "../../files/paths.js";
import type { Project } from "../../project/project.js";
import { MAX_CODE_CHARS } from "../../typescript/modules/sources.js";
import { escapeRegExp } from "../../util/text.js";

const CODE = /\.[cm]?[jt]sx?$/;
const TEXT =
  /\.([cm]?[jt]sx?|vue|svelte|astro|mdx?|mdc|txt|rst|adoc|html|json[c5l]?|ya?ml|toml|snap(shot)?|example|sh|py)$/;
// Built files and lockfiles are written anew, and history stays as it was.
const PASSED_OVER =
  /(^|\/)(dist|build|out|coverage|\.changeset)\/|\.min\.js$|lock\.\w+$|(^|\/)(change(log|s)|history|release[-_]?notes)[^/]*$/i;

/** The files in which a tool may be named. */
export interface Scope {
  code: string[];
  documents: string[];
  /** Those of the repo that lie outside the project, and may not be written. */
  outside: string[];
}

export function scopeOf({ root, draft, files }: Project, name: string): Scope {
  const top = toProjectPath(root, repoTop(root));
  const own = new Set(files.withRole("source", "test", "test-support"));
  // Git also knows the dot folders, where hosts and editors keep their settings.
  const tracked = trackedWith(root, name);
  const all = [...new Set([...draft.list(), ...draft.list(top), ...tracked])]
    .filter((path) => TEXT.test(path) || tracked.includes(path))
    .filter((path) => own.has(path) || !PASSED_OVER.test(path))
    .filter((path) => draft.text(path).length <= MAX_CODE_CHARS);
  const inside = all.filter((path) => !path.startsWith("../"));
  return {
    code: inside.filter((path) => CODE.test(path)),
    documents: inside.filter((path) => !CODE.test(path)),
    outside: all.filter((path) => path.startsWith("../")),
  };
}

/** A file that imports this name, and that we cannot edit. */
export function foreignImporter(
  project: Project,
  scope: Scope,
  name: string,
): string | undefined {
  return foreignWith(
    project,
    scope,
    String.raw`\b(import|export|const)\s[\w\s,{]*\b${escapeRegExp(name)}\b[\w\s,}]*(from|= require)`,
  );
}

/** A file that imports this one by its path, and that we cannot edit. */
export function foreignLoader(
  project: Project,
  scope: Scope,
  path: string,
): string | undefined {
  const tail = posix.join(
    posix.basename(posix.dirname(path)),
    posix.basename(path).replace(CODE, ""),
  );
  return foreignWith(
    project,
    scope,
    String.raw`/${escapeRegExp(tail)}(\.[cm]?[jt]sx?)?["']`,
  );
}

function foreignWith(
  { draft }: Project,
  { outside, documents }: Scope,
  pattern: string,
): string | undefined {
  return [...outside, ...documents]
    .filter((path) => CODE.test(path) || /\.(vue|svelte|astro)$/.test(path))
    .find((path) => new RegExp(pattern).test(draft.text(path)));
}
