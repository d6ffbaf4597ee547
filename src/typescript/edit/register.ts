import { Node } from "ts-morph";
import type { Project } from "../../project/project.js";
import {
  isInPackage,
  packageSpecifier,
} from "../../project/runtime-package.js";
import { refused } from "../../util/errors.js";
import type { NameTable } from "../mentions/name-table.js";
import { sourcesOf } from "../modules/sources.js";
import type {
  EntryParts,
  ListSite,
  Site,
  StatementSite,
} from "../sites/site.js";
import type { Style } from "../style/style.js";
import { assertParses, pathOf } from "../syntax/parse.js";
import { declarationOf, importedBy } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import {
  type EntryChoices,
  entryPartsOf,
  listEntry,
  type Registrant,
  wrapParts,
} from "./entry.js";
import { insertEntries, styleAt } from "./insert-entries.js";
import { type Import, insertImports } from "./insert-imports.js";
import { addRequestParameter } from "./request-parameter.js";
import type { Edit } from "./splice.js";

export interface Wiring {
  site: Site;
  /** The project path of the adapter's file. */
  adapterFile: string;
  choices: EntryChoices;
  table: NameTable | undefined;
  /** The team's own text for an entry, in place of ours. */
  custom:
    | ((parts: EntryParts, place: ListSite | StatementSite) => string)
    | undefined;
}

/** The lists and runs that each get one entry per tool. */
export function slotsOf({ place }: Site): (ListSite | StatementSite)[] {
  if (place.kind === "none") return [];
  if (place.kind === "dispatch") return [place.listing, place.calling];
  const mirroredLists =
    place.kind === "list" ? (place.mirroredLists ?? []) : [];
  return [place, ...mirroredLists.map((list) => ({ ...place, list }))];
}

/** Each slot with the tools that go there. */
function assign(
  site: Site,
  tools: readonly Registrant[],
): [ListSite | StatementSite, Registrant[]][] {
  return slotsOf(site)
    .flatMap((slot): [ListSite | StatementSite, Registrant[]][] =>
      slot.kind === "run" && slot.forWriters
        ? [
            [slot, tools.filter((tool) => tool.isReadOnly)],
            [slot.forWriters.place, tools.filter((tool) => !tool.isReadOnly)],
          ]
        : [[slot, [...tools]]],
    )
    .filter(([, own]) => own.length > 0);
}

export function anchorOf(slot: ListSite | StatementSite): Node {
  return slot.kind === "list" ? slot.list : slot.after;
}

export function isRecordSlot(slot: ListSite | StatementSite): boolean {
  return (
    slot.kind === "list" &&
    (slot.creates
      ? slot.creates === "record"
      : Node.isObjectLiteralExpression(slot.list))
  );
}

/** One tool's entry in one slot, before it is formatted. */
export function entryCode(
  { site, choices, table, custom }: Wiring,
  slot: ListSite | StatementSite,
  tool: Registrant,
): string {
  const wrapping = tool.wrapping?.[slot.kind];
  const own = entryPartsOf(
    tool,
    choices,
    slot.wrapper !== undefined,
    wrapping?.options,
  );
  const name = table?.reference(tool.name) ?? own.name;
  const parts = wrapParts({ ...own, name }, tool, wrapping);
  if (slot.kind === "run") return custom?.(parts, slot) ?? slot.write(parts);
  // A low-level server's listing only describes the tool.
  if (site.place.kind === "dispatch")
    return listEntry({ ...parts, options: [] }, slot.wrapper, false);
  return (
    custom?.(parts, slot) ?? listEntry(parts, slot.wrapper, isRecordSlot(slot))
  );
}

/** One import and one entry per tool. */
export async function registrationEdits(
  project: Project,
  wiring: Wiring,
  tools: readonly Registrant[],
  style: Style,
): Promise<Edit[]> {
  const edits: Edit[] = [];
  const wrappers = new Map<string, { anchor: Node; names: string[] }>();
  for (const [slot, own] of assign(wiring.site, tools)) {
    const anchor = anchorOf(slot);
    assertParses(anchor.getSourceFile());
    let entries = own.map((tool) => ({
      code: entryCode(wiring, slot, tool),
      sortKey: isRecordSlot(slot) ? tool.name : tool.identifier,
    }));
    const used =
      slot.wrapper && entries[0]?.code.includes(slot.wrapper)
        ? [slot.wrapper]
        : [];
    wrappers.set(pathOf(anchor), {
      anchor,
      names: [
        ...new Set([...(wrappers.get(pathOf(anchor))?.names ?? []), ...used]),
      ].sort(),
    });
    if (slot.kind === "list" && slot.creates) {
      const all = entries.map(({ code }) => code).join(", ");
      entries = [
        {
          code: isRecordSlot(slot) ? `tools: { ${all} }` : `tools: [${all}]`,
          sortKey: "tools",
        },
      ];
    }
    edits.push(
      await insertEntries(
        slot.kind === "list" ? slot.list : slot,
        entries,
        style,
      ),
    );
  }

  const { place } = wiring.site;
  if (
    place.kind === "dispatch" &&
    !wiring.choices.isRuntimeOlder &&
    !wiring.custom
  )
    edits.push(...addRequestParameter(place.handler));

  const importEdits: Edit[] = [];
  for (const { anchor, names } of wrappers.values()) {
    const imports = missingImports(project, anchor, [
      { names, file: wiring.adapterFile },
      ...tools.map(({ identifier, file }) => ({ names: [identifier], file })),
    ]);
    importEdits.push(
      ...(await insertImports(
        project,
        anchor.getSourceFile(),
        imports,
        styleAt(anchor, style),
      )),
    );
  }
  return [...importEdits, ...edits];
}

/** Drops names that are imported already, and refuses those that mean something else. */
function missingImports(
  project: Project,
  at: Node,
  imports: readonly Import[],
): Import[] {
  return imports.flatMap(({ names, file }) => {
    const missing = names.filter((name) => {
      const declaration = declarationOf(at, name);
      if (!declaration) return true;
      const from = importedBy(declaration)?.specifier;
      if (
        from !== undefined &&
        (isInPackage(file)
          ? from === packageSpecifier(file)
          : sourcesOf(project).resolve(pathOf(at), from) === file)
      )
        return false;
      // It may also come through a barrel.
      const source = sourcesOf(project).trace.declarationBehind(declaration);
      if (source && pathOf(source) === file) return false;
      throw refused(
        "name_taken",
        `${lineOf(declaration)} already declares ${name}, which the registration needs.`,
        "Choose another name for the tool, or rename that one.",
      );
    });
    return missing.length > 0 ? [{ names: missing, file }] : [];
  });
}
