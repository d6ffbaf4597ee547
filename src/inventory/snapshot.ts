import { posix } from "node:path";
import type { Place, Snapshot, ToolSnapshot } from "../model/change.js";
import type { Project } from "../project/project.js";
import { hashOfText } from "../typescript/hashes/code-hash.js";
import { readOpenLists } from "../typescript/hashes/offering.js";
import { hashHandlers, readUnshown } from "../typescript/hashes/unshown.js";
import { sourcesOf } from "../typescript/modules/sources.js";
import { syntaxError } from "../typescript/syntax/parse.js";
import { guardsOf, handlersOf, otherChecksOf, walkOf } from "./effects.js";
import type { Inventory } from "./inventory.js";
import { mapPackages, namedTools } from "./workspace.js";

/** The tools of a project and of every package below it, as plain data to compare. */
export function snapshotOf(
  project: Project,
  role: "source" | "aside",
): Snapshot {
  const parts = mapPackages(project, role, ofPackage, ({ message }, file) => ({
    tools: [],
    lists: [],
    unread: [{ file, message }],
  }));
  const unread = parts.flatMap((part) => part.unread);
  return {
    tools: parts.flatMap(({ tools }) => tools),
    lists: parts.flatMap(({ lists }) => lists),
    unread: [...new Map(unread.map((each) => [each.file, each])).values()],
  };
}

function ofPackage(inventory: Inventory, folder: string): Snapshot {
  const { project } = inventory;
  const sources = sourcesOf(project);
  const broken = sources.excuseTsconfig();
  const rooted = <Each extends { file: string }>(each: Each): Each =>
    folder === "." ? each : { ...each, file: posix.join(folder, each.file) };
  const named = namedTools(inventory);
  const tools = named.map(({ name, tool, inFull }): ToolSnapshot => {
    const { source, ...contract } = inFull;
    const registered = inventory.isRegistered(tool);
    const { effects, gap } = walkOf(inventory, tool);
    return {
      ...contract,
      ...readUnshown(project, inFull, registered),
      name,
      folder,
      at: rooted(source.definition),
      identifier: source.identifier,
      places: Object.fromEntries(
        Object.entries<Place>(source.fields).map(([path, at]) => [
          path,
          rooted(at),
        ]),
      ),
      registered,
      effects: effects.map(rooted),
      ...(gap && {
        gap,
        handler: hashHandlers(
          project,
          tool,
          handlersOf(inventory, tool).map(({ node }) => node),
        ),
      }),
      otherChecks: otherChecksOf(inventory, tool),
      guards: guardsOf(inventory, tool).map(
        ({ fingerprint, span, ...guard }) => ({
          ...guard,
          fingerprint: hashOfText(fingerprint),
          span: rooted(span),
        }),
      ),
    };
  });
  const lists = readOpenLists(
    project,
    named.map(({ tool }) => tool),
    inventory.unresolved,
  );
  // A schema or a helper may be in a file that says nothing of tools.
  const unread = [
    ...inventory.unparsed,
    ...sources.opened.flatMap((file) => syntaxError(file) ?? []),
    ...(broken ? [{ file: "tsconfig.json", message: broken.message }] : []),
    ...inventory.oversized.map((file) => ({
      file,
      message: "It is too long to read.",
      isSound: true,
    })),
  ];
  return {
    tools,
    lists: lists.map(rooted),
    unread: unread.map((each) =>
      rooted({
        ...each,
        hash: hashOfText(project.draft.read(each.file) ?? ""),
      }),
    ),
  };
}
