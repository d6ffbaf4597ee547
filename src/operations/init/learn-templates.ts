import {
  bestOf,
  nearestClass,
  peersOf,
} from "../../forms/repo/choose-sibling.js";
import { learnTemplate, templateName } from "../../forms/repo/team-template.js";
import { buildSpec } from "../../importers/flags/build.js";
import { siblingsOf } from "../../inventory/siblings.js";
import { fileOf } from "../../model/contract.js";
import { nameAmong } from "../../model/renaming.js";
import { safetyClassOf } from "../../model/safety.js";
import type { Project } from "../../project/project.js";
import { isAuthority, ownFieldsOf } from "../../typescript/clone/own-fields.js";
import { styleBeside } from "../add-repo/follow.js";

const CLASSES = [
  { readOnly: true },
  { readOnly: false, destructive: false },
  { destructive: true },
];

/** The repo's own form as templates, by file name: one for each safety class. None where it has no tool to follow. */
export async function learnTemplates(
  project: Project,
): Promise<Map<string, string>> {
  const siblings = siblingsOf(project);
  const templates = new Map<string, string>();
  for (const flags of CLASSES) {
    const { spec: plain } = buildSpec({
      name: "qqservice_qqname",
      yes: true,
      ...flags,
    });
    const spec = { ...plain, name: nameAmong(plain.name, siblings.names, "") };
    const sibling = bestOf(nearestClass(siblings, spec, { set: new Map() }));
    if (!sibling?.pieces.some(({ role }) => role === "definition")) continue;
    // A template leaves these values open, so none has to be decided now.
    const set = new Map(
      ownFieldsOf(sibling)
        .filter((slot) => isAuthority(sibling, slot))
        .map(({ key }) => [key, "true"]),
    );
    const style = await styleBeside(project, fileOf(sibling.tool));
    const text = await learnTemplate(
      { spec, title: "", sibling, siblings, set, dir: undefined },
      peersOf(siblings, sibling, spec),
      style,
    );
    templates.set(`${templateName(safetyClassOf(spec))}.hbs`, text);
  }
  return templates;
}
