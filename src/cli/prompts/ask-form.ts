import { addInEitherForm } from "../../commands/add.js";
import {
  bestOf,
  candidatesFor,
  isSettable,
  nearestClass,
  openChoices,
} from "../../forms/repo/choose-sibling.js";
import { buildSpec } from "../../importers/flags/build.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { siblingsOf } from "../../inventory/siblings.js";
import { addressOfLine, fileOf, type Form } from "../../model/contract.js";
import { safetyClassOf } from "../../model/safety.js";
import { nativePlaces } from "../../operations/add-repo/first-tool.js";
import {
  guardedOnlyFlags,
  siblingChoicesOf,
} from "../../operations/add-repo/options.js";
import { askedForm } from "../../operations/add/choose-form.js";
import { openProject, type Project } from "../../project/project.js";
import {
  addressOfRegistry,
  authorityOf,
} from "../../typescript/clone/authority.js";
import { allowlistAt, mirrorsOf } from "../../typescript/footprint/mirrors.js";
import { UserError } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { askAllowedIn, fromHere } from "./ask-place.js";
import { askChoice, askSearch, askText } from "./ask.js";

// These only need one more answer, which the wizard goes on to ask for.
const OPEN = /^(ambiguous_\w+|hidden_by_gate|guard_missing)$/;

/** Asks how the tool is to be written, where both forms would work. */
export async function askForm(
  project: Project,
  given: AddOptions,
): Promise<Form> {
  const asked = askedForm(given, project.config);
  if (asked) return asked;
  const { spec } = buildSpec(given);
  if (guardedOnlyFlags([spec], given).length > 0) return "guarded";
  const siblings = siblingsOf(project);
  const model = bestOf(
    nearestClass(siblings, spec, siblingChoicesOf(project, given)),
  );
  if (!model && nativePlaces(project, given.framework, undefined).length === 0)
    return "guarded";

  const guarded = await sizeOf(project, { ...given, form: "guarded" });
  if (guarded === undefined) return "repo";
  if (!model) return "guarded";
  const repo = await sizeOf(project, {
    ...given,
    form: "repo",
    like: model.name,
  });
  const { guarded: ours, repo: theirs } = inventoryOf(project);
  return askChoice(
    "Write it how?",
    [
      {
        value: "repo",
        label: `Like one of your tools${repo ? ` (${repo})` : ""}`,
        hint: "flags are declared only",
      },
      {
        value: "guarded",
        label: `Guarded, on a runtime${guarded ? ` (${guarded})` : ""}`,
        hint: "flags are enforced",
      },
    ],
    ours.length >= theirs.length ? "guarded" : "repo",
  );
}

/** How many lines a form would add; empty if that takes more answers, and nothing if it is refused. */
async function sizeOf(
  location: Project,
  options: AddOptions,
): Promise<string | undefined> {
  const project = openProject(location);
  try {
    await addInEitherForm(project, [buildSpec(options).spec], options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return OPEN.test(error.code) ? "" : undefined;
  }
  const lines = (text = ""): number => text.split("\n").length - 1;
  return counted(
    project.draft
      .changes()
      .reduce(
        (sum, { before, after }) => sum + lines(after) - lines(before),
        0,
      ),
    "line",
  );
}

/** Asks which tool to follow, and then only what the siblings leave open. */
export async function askSibling(
  project: Project,
  given: AddOptions,
): Promise<AddOptions> {
  const { spec } = buildSpec(given);
  const siblings = siblingsOf(project);
  const choices = siblingChoicesOf(project, given);
  const all = candidatesFor(siblings, spec, choices);
  if (all.length === 0) {
    const places = nativePlaces(
      project,
      given.framework,
      choices.registry,
    ).flatMap(({ site }) => site?.address ?? []);
    return places.length > 1
      ? {
          registerIn: fromHere(
            project,
            await askChoice(
              "Register it where?",
              places.map((value) => ({ value })),
            ),
          ),
        }
      : {};
  }

  const nearest = nearestClass(siblings, spec, choices);
  const ordered = [...new Set([bestOf(nearest) ?? [], all].flat())];
  const options = ordered.map(({ name, tool }, index) => ({
    value: String(index),
    label: name,
    hint: `${safetyClassOf(tool)}, ${fileOf(tool)}`,
  }));
  const named =
    given.like === undefined
      ? undefined
      : siblings.all.find(({ name }) => name === given.like);
  if (given.like !== undefined && !named) return {};
  const sibling =
    named ??
    ordered[
      ordered.length > 1
        ? Number(await askSearch("Like which tool? (Type to search)", options))
        : 0
    ];
  if (!sibling) return {};

  const set = [...(given.set ?? [])];
  const own = authorityOf(sibling, siblings);
  for (const [label, byValue] of named
    ? []
    : openChoices(siblings, nearest, choices.set)) {
    if (!isSettable(label) || !own.has(label)) continue;
    const values = [...new Set([own.get(label) ?? "", ...byValue.keys()])];
    const answer =
      (await askChoice(`Its ${label}`, [
        ...values.map((value) => ({
          value,
          hint: `as ${(byValue.get(value)?.[0] ?? sibling).name} has`,
        })),
        { value: "", label: "Another" },
      ])) || (await askText({ message: `Its ${label}, as JSON or text` }));
    set.push(`${label}=${answer}`);
  }
  const isShared =
    siblings.all.filter(({ name }) => name === sibling.name).length > 1;
  const lists =
    given.allowIn || given.register === false
      ? []
      : mirrorsOf(sibling, siblings).allowlists.map(allowlistAt);
  const allowIn = await askAllowedIn(
    project,
    lists.map(({ at, label }) => ({ value: addressOfLine(at), hint: label })),
  );
  return {
    like: sibling.name,
    ...(isShared && {
      registerIn: fromHere(
        project,
        addressOfRegistry(sibling, siblings) ?? fileOf(sibling.tool),
      ),
    }),
    ...(set.length > 0 && { set }),
    ...(lists.length > 0 && {
      allowIn: allowIn.length > 0 ? allowIn : ["none"],
    }),
  };
}
