import { posix } from "node:path";
import { gitText, isInGit, unsavedWork } from "../../files/git.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { siblingsOf } from "../../inventory/siblings.js";
import {
  addressOfLine,
  fileOf,
  labelOf,
  type RepoTool,
} from "../../model/contract.js";
import { folded } from "../../model/renaming.js";
import { stemOf, subjectOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { NOT_IMPLEMENTED } from "../../typescript/clone/stub-body.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import { pinsOf, unpinEdits } from "../../typescript/footprint/pins.js";
import { removalOfTool } from "../../typescript/footprint/removal.js";
import { graphOf } from "../../typescript/modules/graph.js";
import { sourcesOf } from "../../typescript/modules/sources.js";
import { keepFormatted } from "../../typescript/style/keep-formatted.js";
import { refused } from "../../util/errors.js";
import { generatedNote, removeRows } from "./documents.js";
import { listed, styleBeside } from "./follow.js";

const BY_HAND = "Take that out first, or remove the tool by hand.";

/** Drafts the removal of a tool in the repo's form: its code, entries, rows and test. Returns notes. */
export async function removeRepoTool(
  project: Project,
  found: RepoTool,
  { mayLoseWork }: { mayLoseWork: boolean },
): Promise<string[]> {
  const { root, draft } = project;
  const siblings = siblingsOf(project);
  const name = labelOf(found);
  const tool = siblings.all.find((each) => each.tool === found);
  if (!tool?.pieces.some(({ role }) => role === "definition"))
    throw refused(
      "shared_file",
      `${name}, at ${addressOfLine(found.source.definition)}, has no code that is its alone.`,
      "Take it out by hand.",
    );
  const style = await styleBeside(project, fileOf(found));
  const { edits, cut, blockers, left, generated } = removalOfTool(
    tool,
    siblings,
  );
  if (blockers.length > 0)
    throw refused(
      "still_used",
      `${name} is also used at ${listed(blockers, 5)}.`,
      BY_HAND,
    );

  const tests = testsOf(tool);
  const files = [...tests.own, ...tool.ownFiles];
  const isStub = [
    ...files.map((path) => draft.text(path)),
    ...cut.map(({ text }) => text),
  ].some((text) => text.includes(`${name} ${NOT_IMPLEMENTED}`));
  const lf = (text = ""): string => text.replaceAll("\r\n", "\n");
  const unsaved =
    mayLoseWork || isStub
      ? []
      : [
          ...files.filter((path) => !isInGit(root, path, draft.text(path))),
          ...new Set(
            cut
              .filter(
                ({ file, text }) => !lf(gitText(root, file)).includes(lf(text)),
              )
              .map(({ file }) => `${name} in ${file}`),
          ),
        ];
  if (unsaved.length > 0) throw unsavedWork(unsaved);

  const { names } = siblings;
  applyEdits(project, [...edits, ...unpinEdits(pinsOf(tool, siblings))]);
  const importer = [...tool.ownFiles]
    .flatMap((path) => graphOf(project).importersOf(path))
    .find((path) => !tool.ownFiles.has(path));
  if (importer)
    throw refused(
      "still_used",
      `${importer} imports more than ${name} from that tool's files.`,
      BY_HAND,
    );
  for (const path of files) draft.write(path, undefined);
  await keepFormatted(draft, style);
  const remaining = inventoryOf(project).repo;
  const lost = names.find(
    (each) => each !== name && !remaining.some((other) => other.name === each),
  );
  if (lost)
    throw refused(
      "shared_file",
      `Taking out ${name} would take ${lost} too.`,
      "Take it out by hand.",
    );

  return [
    ...removeRows(project, name, names),
    ...generated.map((path) => generatedNote(project, path)),
    ...(left.length > 0
      ? [`${name} is still named near ${listed(left, 5)}.`]
      : []),
    ...tests.shared.map(
      (path) =>
        `${path} tests more than this tool, so it stays. Take ${name} out of it.`,
    ),
  ];
}

/** A test is the tool's own if it is named for the tool or one of its files, and imports it. */
function testsOf({ project, name, ownFiles, tool }: Footprint): {
  own: string[];
  shared: string[];
} {
  const importsOf = (test: string): (string | undefined)[] =>
    graphOf(project)
      .links(test)
      .map(({ specifier }) => sourcesOf(project).resolveWide(test, specifier));
  const isOwn = (test: string): boolean =>
    folded(subjectOf(test)) === folded(name) ||
    [...ownFiles].some(
      (path) =>
        stemOf(path) === subjectOf(test) &&
        (posix.dirname(path) === posix.dirname(test) ||
          importsOf(test).includes(path)),
    );
  const all = project.files.tests.filter((test) =>
    importsOf(test).some(
      (path = "") =>
        ownFiles.has(path) ||
        (path === fileOf(tool) && project.draft.text(test).includes(name)),
    ),
  );
  return { own: all.filter(isOwn), shared: all.filter((test) => !isOwn(test)) };
}
