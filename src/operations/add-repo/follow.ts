import { posix } from "node:path";
import {
  chooseSibling,
  peersOf,
  type SiblingChoices,
} from "../../forms/repo/choose-sibling.js";
import { teamTemplate } from "../../forms/repo/team-template.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { addressOfLine, fileOf, type Span } from "../../model/contract.js";
import {
  generatedDataNaming,
  regenerateHint,
} from "../../project/generated.js";
import { readLintRules } from "../../project/lint.js";
import type { Project } from "../../project/project.js";
import {
  authorityOf,
  cautionListsMissed,
  GATE,
  MAKER,
} from "../../typescript/clone/authority.js";
import { Clone } from "../../typescript/clone/clone.js";
import {
  cannotFollow,
  type CloneReport,
  type CloneRequest,
} from "../../typescript/clone/request.js";
import { directDispatchOf } from "../../typescript/footprint/dispatch.js";
import type { Footprint, Piece } from "../../typescript/footprint/footprint.js";
import { mirrorsOf, registryOf } from "../../typescript/footprint/mirrors.js";
import { pinEdits, pinsOf } from "../../typescript/footprint/pins.js";
import type { Siblings } from "../../typescript/footprint/siblings.js";
import { slotFor } from "../../typescript/footprint/slots.js";
import { keyPathOf } from "../../typescript/mentions/mentions.js";
import { readStyle } from "../../typescript/style/read-style.js";
import type { Style } from "../../typescript/style/style.js";
import { lineOf, spanOf } from "../../typescript/syntax/span.js";
import { invalid, refused } from "../../util/errors.js";
import { oneOf, quote, someOf } from "../../util/text.js";
import { inRepoForm } from "../add-from/repo-spec.js";
import { chosenEntries } from "./allowlists.js";
import { addRows, generatedNote } from "./documents.js";

/** A tool that is in the draft, and has yet to be read back. */
export interface Drafted {
  sibling: Footprint | undefined;
  report: CloneReport;
  style: Style;
}

const MAX_PLACES = 4;

export async function styleBeside(
  project: Project,
  file: string,
): Promise<Style> {
  const style = await readStyle(
    project,
    { toolsDir: posix.dirname(file), siblings: [file] },
    undefined,
  );
  const forcesSingleQuotes =
    !style.isEnforced && readLintRules(project).forcesSingleQuotes;
  return { ...style, format: { ...style.format, forcesSingleQuotes } };
}

/** Drafts a tool as one of its siblings is written, in each place where that one is. */
export async function follow(
  siblings: Siblings,
  { spec: asked, title }: Pick<CloneRequest, "spec" | "title">,
  choices: SiblingChoices,
  options: AddOptions,
): Promise<Drafted> {
  const { project } = siblings;
  const sibling = chooseSibling(siblings, asked, choices);
  const spec = inRepoForm(
    asked,
    options,
    slotFor(sibling, "outputSchema") !== undefined,
  );
  if (!sibling.pieces.some(({ role }) => role === "definition"))
    throw cannotFollow(
      `${sibling.name}, at ${addressOfLine(sibling.tool.source.definition)}, shares its code with other tools, so it cannot be copied.`,
    );
  const style = await styleBeside(project, fileOf(sibling.tool));
  const { followed, allowlists, generated, left } = mirrorsOf(
    sibling,
    siblings,
  );
  const registers = options.register !== false;
  const isOwn = ({ role, node }: Piece): boolean =>
    role === "definition" ||
    role === "dependency" ||
    sibling.ownFiles.has(spanOf(node).file);
  const handsOn = (piece: Piece): boolean =>
    !isOwn(piece) && (piece.role === "use" || piece.role === "export");
  const route = generated.find(handsOn);
  // Where the sibling is surely offered, reading the tool back settles it.
  if (registers && route && !sibling.tool.registered && !followed.some(handsOn))
    throw refused(
      "not_offered",
      `Only a generated file hands ${sibling.name} on, at ${lineOf(route.node)}, so the model would not see ${spec.name}. Nothing was written.`,
      `Pass --no-register, then ${regenerateHint(project, spanOf(route.node).file)} If no script writes that file, delete the comment that says so.`,
    );
  const allowed = registers
    ? chosenEntries(project, allowlists, spec, options)
    : { chosen: [], notes: [] };
  const pieces = registers
    ? [...followed, ...allowed.chosen]
    : followed.filter(isOwn);
  if (options.dir !== undefined && sibling.ownFiles.size === 0)
    throw invalid(
      "unsupported_flag",
      `--dir has no use here: ${sibling.name} has no file of its own, so the new tool goes beside it.`,
      "Leave it out, or pass --form guarded.",
    );

  const dispatch = directDispatchOf(sibling);
  if (registers && dispatch)
    throw refused(
      "not_offered",
      `${addressOfLine(dispatch)} sends a model's calls straight to ${sibling.name}, so the new tool's would go there too.`,
      "Make it choose the tool by the call's name, then run this again. Or pass --no-register.",
    );
  const template = teamTemplate(sibling, spec, style);
  const peers = peersOf(siblings, sibling, spec);
  const clone = new Clone(
    {
      ...template,
      spec,
      title,
      sibling,
      siblings,
      set: choices.set,
      dir: options.dir,
    },
    peers,
    pieces,
    style,
  );
  const { report } = clone;
  const unknown = [...choices.set.keys()].find(
    (key) => !report.settable.has(key),
  );
  if (unknown !== undefined)
    throw invalid(
      "invalid_option",
      `--set names ${quote(unknown)}, which is no field of this repo's own tools.`,
      report.settable.size > 0
        ? oneOf(unknown, [...report.settable])
        : "They have none. Leave it out.",
    );
  const runs = left.find(({ role }) => role === "branch");
  if (registers && !report.hasStub && runs)
    throw cannotFollow(
      `${addressOfLine(spanOf(runs.node))} may be what runs ${sibling.name}, and cannot be copied safely.`,
    );

  const authority = authorityOf(sibling, siblings);
  for (const label of [MAKER, GATE]) {
    const value = authority.get(label);
    if (value) report.copied.set(label, value);
  }
  const pins = pinsOf(sibling, siblings);
  const registry = registryOf(sibling, siblings);
  const groups = [
    siblings.names,
    ...(registry ? [[...siblings.namedIn(registry)]] : []),
  ];
  const unfollowed = [
    ...left,
    ...(registers ? [] : followed.filter((piece) => !isOwn(piece))),
  ].map(({ node }) => spanOf(node));
  const cautions = spec.isDestructive
    ? cautionListsMissed(sibling, peers).map(
        (list) =>
          `${keyPathOf(list)}, at ${lineOf(list)}, does not hold ${sibling.name}, so nor does it hold the new tool, which is destructive. See whether it should.`,
      )
    : [];
  const places = clone.places;
  const direct = sibling.strays.map(spanOf);
  // Where an allowlist stays as it is, so may the list that a test expects.
  const isEverywhere = registers && allowed.chosen.length === allowlists.length;
  const unpinned = [
    ...pins.partial,
    ...(isEverywhere ? [] : [...pins.entries, ...pins.counts].map(spanOf)),
  ];
  await clone.write(
    isEverywhere ? await pinEdits(pins, sibling.name, spec, style) : [],
  );

  report.notes.unshift(
    `Follows ${sibling.name} (${addressOfLine(sibling.tool.source.definition)})${template ? `, through ${template.path}` : ""}.`,
    ...(places.length > 0
      ? [`Added beside it at ${listed(places, Infinity)}.`]
      : []),
  );
  report.notes.push(
    ...cautions,
    ...allowed.notes,
    ...(direct.length > 0
      ? [
          `Code uses ${sibling.name} directly, at ${listed(direct, MAX_PLACES)}. If that is what runs a model's calls, it must learn of the new tool.`,
        ]
      : []),
    ...(registers ? addRows(project, sibling.name, spec, groups) : []),
    ...new Set(
      [
        ...generated.map(({ node }) => spanOf(node).file),
        ...generatedDataNaming(project, sibling.name),
      ].map((path) => generatedNote(project, path)),
    ),
    ...(unfollowed.length > 0
      ? [
          `${sibling.name} is also at ${listed(unfollowed, MAX_PLACES)}. ${registers ? "The new tool is not." : "To register the new tool, add it there."}`,
        ]
      : []),
    ...(registers && pins.tables.length > 0
      ? [
          `A test has a row for every tool. Add one for this tool, as at ${listed(pins.tables, MAX_PLACES)}.`,
        ]
      : []),
    ...(registers && unpinned.length > 0
      ? [
          `Tests list some tools by name, and may need this one: ${listed(unpinned, MAX_PLACES)}.`,
        ]
      : []),
    ...(report.hasStub
      ? []
      : [
          `No handler was written, since source shows none for ${sibling.name}. See what a call to the new tool does.`,
        ]),
  );
  return { sibling, report, style };
}

export function listed(places: readonly Span[], most: number): string {
  const all = [
    ...new Set(
      places
        .toSorted((a, b) =>
          a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1,
        )
        .map(addressOfLine),
    ),
  ];
  return someOf(all, most);
}
