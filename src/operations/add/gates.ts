import { addressOfLine } from "../../model/contract.js";
import { fileFromFlag } from "../../project/flag-paths.js";
import type { Project } from "../../project/project.js";
import type { Registrant } from "../../typescript/edit/entry.js";
import type { Edit } from "../../typescript/edit/splice.js";
import { joinMention } from "../../typescript/mentions/join-mentions.js";
import type { Mention } from "../../typescript/mentions/mention.js";
import { findMentions, namesAt } from "../../typescript/mentions/mentions.js";
import type { NameTable } from "../../typescript/mentions/name-table.js";
import { otherPlaces, readOnlyModes } from "../../typescript/mentions/notes.js";
import type { Site } from "../../typescript/sites/site.js";
import { invalid, refused } from "../../util/errors.js";
import { quote, shellWord } from "../../util/text.js";
import type { AddContext } from "./add-context.js";

type Allowlist = Extract<Mention, { kind: "allowlist" }>;

/** Follows the siblings' names to the other places that a new tool belongs in. */
export async function gateEdits(
  addContext: AddContext,
  site: Site,
  tools: readonly Registrant[],
  names: ReadonlySet<string>,
  table: NameTable | undefined,
): Promise<{ edits: Edit[]; notes: string[] }> {
  const { project, style } = addContext;
  const notes: string[] = [];
  const mentions = findMentions(project, site, names, table);
  assertTypesAdmit(addContext, mentions, tools);
  const allowed = chosenAllowlists(addContext, mentions, tools);

  const edits: Edit[] = [];
  for (const mention of mentions) {
    const at = addressOfLine(mention.at);
    if (mention.kind === "allowlist" && !allowed.includes(mention)) {
      const effect = mention.hides
        ? "The tool is not offered where that list applies."
        : "Each call needs permission; --allow-in would pre-approve it.";
      notes.push(`The allowlist at ${at} was left alone. ${effect}`);
    } else if (mention.kind === "opaque") {
      notes.push(
        `${at} decides which tools are active. The model sees the tool only once it is among them.`,
      );
    } else {
      // Pre-approved, a destructive tool would run with nobody asked.
      const joining = tools.filter(
        (tool) =>
          !(
            tool.isDestructive &&
            mention.kind === "allowlist" &&
            !mention.hides
          ),
      );
      if (joining.length < tools.length)
        notes.push(
          `${at} skips approval, so no destructive tool was added to it.`,
        );
      // A tool that lost only its entry is still named here.
      const present = namesAt(project, mention);
      const absent = joining.filter(({ name }) => !present.has(name));
      if (absent.length === 0) continue;
      edits.push(...(await joinMention(mention, absent, table, style)));
      if (mention.kind === "table")
        notes.push(
          `The tool has a row in the table at ${at}, switched on. Check its other fields.`,
        );
    }
  }
  const modes = tools.some((tool) => !tool.isReadOnly)
    ? readOnlyModes(site)
    : [];
  return {
    edits,
    notes: [...notes, ...otherPlaces(project, site, mentions, names), ...modes],
  };
}

/** We cannot know what type the team would give a new member, so they add it. */
function assertTypesAdmit(
  { project }: AddContext,
  mentions: readonly Mention[],
  tools: readonly Registrant[],
): void {
  for (const mention of mentions) {
    const missing =
      mention.kind === "closed"
        ? tools.filter(({ name }) => !namesAt(project, mention).has(name))
        : [];
    if (missing.length === 0) continue;
    throw refused(
      "closed_type",
      `The registry's type, at ${addressOfLine(mention.at)}, has a member per tool, so a new entry would not compile.`,
      `Add ${missing.map(({ name }) => `"${name}: Tool"`).join(", ")} to it, with your framework's Tool type, then run this again.`,
    );
  }
}

/** Allowlists grant permission, so only the user's word widens one. */
function chosenAllowlists(
  { project, options }: AddContext,
  mentions: readonly Mention[],
  tools: readonly Registrant[],
): Allowlist[] {
  const lists = mentions.filter((each) => each.kind === "allowlist");
  const hiding = mentions.filter(
    (each) =>
      each.kind === "opaque" || (each.kind === "allowlist" && each.hides),
  );
  const { allowIn = [] } = options;
  const isAdmitted = tools.every(({ name }) =>
    hiding.some((mention) => namesAt(project, mention).has(name)),
  );
  // Widening every list that we can read does nothing for one that we cannot.
  const isOpaque = hiding.some(({ kind }) => kind === "opaque");
  const isUndecided =
    isOpaque && lists.length === 0
      ? !allowIn.includes("none")
      : allowIn.length === 0;
  if (isUndecided && hiding.length > 0 && !isAdmitted)
    throw hiddenByGate(tools, hiding, lists);
  return listsNamedBy(project, allowIn, lists);
}

type Place = Pick<Mention, "at" | "label">;

export function hiddenByGate(
  tools: readonly { name: string }[],
  hiding: readonly Place[],
  lists: readonly Place[],
  isCertain = true,
): Error {
  const each = lists.map(
    ({ at, label }) =>
      `\n  --allow-in ${shellWord(addressOfLine(at))}  ${label && `  # ${label}`}`,
  );
  return refused(
    "hidden_by_gate",
    `The model ${isCertain ? "would" : "might"} not see ${tools.map(({ name }) => name).join(", ")}: ${hiding
      .slice(0, 3)
      .map(({ at }) => addressOfLine(at))
      .join(
        ", ",
      )} ${isCertain ? (hiding.length > 1 ? "admit" : "admits") : "may admit or leave out"} tools by name.`,
    `${lists.length > 0 ? `Widen the lists that you choose, or --allow-in all:${each.join("")}\nOr pass` : "Pass"} --allow-in none, and add ${tools.map(({ name }) => `"${name}"`).join(", ")} there yourself.`,
  );
}

/** The lists that `--allow-in` names. */
export function listsNamedBy<List extends Place>(
  project: Project,
  allowIn: readonly string[],
  lists: readonly List[],
): List[] {
  if (allowIn.includes("none") && allowIn.length > 1) {
    throw invalid(
      "contradictory_flags",
      "--allow-in none contradicts the other --allow-in.",
      "Leave one of them out.",
    );
  }
  return allowIn.flatMap((given) => {
    if (given === "all" || given === "none")
      return given === "all" ? lists : [];
    const [, file = given, line] = /^(.*):(\d+)$/.exec(given) ?? [];
    const path = fileFromFlag(project, file);
    const named = lists.filter(({ at }) =>
      line ? addressOfLine(at) === `${path}:${line}` : at.file === path,
    );
    if (named.length > 0) return named;
    throw invalid(
      "invalid_option",
      `--allow-in ${quote(given)} names no allowlist of these tools.`,
      `Use one of: ${["all", "none", ...lists.map(({ at }) => addressOfLine(at))].join(", ")}.`,
    );
  });
}
