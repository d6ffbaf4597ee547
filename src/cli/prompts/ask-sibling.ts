import {
  bestOf,
  candidatesFor,
  isSettable,
  nearestClass,
  openChoices,
} from "../../forms/repo/choose-sibling.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { siblingsOf } from "../../inventory/siblings.js";
import { fileOf } from "../../model/contract.js";
import { safetyClassOf } from "../../model/safety.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { nativePlaces } from "../../operations/add-repo/first-tool.js";
import { siblingChoicesOf } from "../../operations/add-repo/options.js";
import type { Project } from "../../project/project.js";
import {
  addressOfRegistry,
  authorityOf,
} from "../../typescript/clone/authority.js";
import type { Footprint } from "../../typescript/footprint/footprint.js";
import { allowlistAt, mirrorsOf } from "../../typescript/footprint/mirrors.js";
import { allowlistQuestions, fromHere } from "./ask-place.js";
import { askText } from "./ask-text.js";
import { askChoice, askSearch } from "./ask.js";
import { type Question, without } from "./question.js";

/** The tool that `--like` names, or else the best to follow. */
export function likeliestSibling(
  project: Project,
  answers: AddOptions,
  spec: ToolSpec,
): Footprint | undefined {
  const siblings = siblingsOf(project);
  const choices = siblingChoicesOf(project, answers);
  return answers.like === undefined
    ? bestOf(nearestClass(siblings, spec, choices))
    : [...candidatesFor(siblings, spec, choices), ...siblings.all].find(
        ({ name }) => name === answers.like,
      );
}

/** Which tool to follow, and what is taken from it. What the siblings disagree on is open. */
export function siblingQuestions(
  project: Project,
  answers: AddOptions,
  spec: ToolSpec,
): Question[] {
  const siblings = siblingsOf(project);
  const choices = siblingChoicesOf(project, answers);
  const all = candidatesFor(siblings, spec, {
    ...choices,
    registry: undefined,
  });
  if (all.length === 0) return firstToolQuestions(project, answers);

  const sibling = likeliestSibling(project, answers, spec);
  const nearest = nearestClass(siblings, spec, choices);
  const open =
    answers.like === undefined
      ? [...openChoices(siblings, nearest, choices.set).keys()]
      : [];
  const follow = (tool: Footprint): AddOptions => ({
    like: tool.name,
    ...(siblings.all.filter(({ name }) => name === tool.name).length > 1 && {
      registerIn: fromHere(
        project,
        addressOfRegistry(tool, siblings) ?? fileOf(tool.tool),
      ),
    }),
  });
  const like: Question = {
    label: "Like",
    value: sibling
      ? `${sibling.name} (${fileOf(sibling.tool)})`
      : (answers.like ?? "none"),
    isOpen: !open.every(isSettable),
    implies: sibling && follow(sibling),
    async ask() {
      const ordered = [...new Set([sibling ?? [], all].flat())];
      const at = await askSearch(
        "Like which tool? (Type to search)",
        ordered.map(({ name, tool }, index) => ({
          value: String(index),
          label: name,
          hint: `${safetyClassOf(tool)}, ${fileOf(tool)}`,
        })),
      );
      const picked = ordered[Number(at)];
      return {
        ...(picked !== sibling && without("registerIn", "allowIn")),
        ...(picked && follow(picked)),
      };
    },
  };
  if (!sibling) return [like];

  const fields = [...authorityOf(sibling, siblings)]
    .filter(([label]) => isSettable(label))
    .map(([label, own]): Question => {
      const value = choices.set.get(label) ?? own;
      const others = (answers.set ?? []).filter(
        (each) => !each.startsWith(`${label}=`),
      );
      return {
        label,
        value,
        isOpen: open.includes(label),
        async ask() {
          const held = [...nearest, ...all].flatMap(
            (tool) => authorityOf(tool, siblings).get(label) ?? [],
          );
          const answer = await askField(label, [value, ...held]);
          return { set: [...others, `${label}=${answer}`] };
        },
      };
    });
  const lists =
    answers.register === false
      ? []
      : mirrorsOf(sibling, siblings).allowlists.map(allowlistAt);
  return [like, ...fields, ...allowlistQuestions(project, answers, lists)];
}

async function askField(label: string, values: string[]): Promise<string> {
  const answer = await askChoice(`Its ${label}`, [
    ...[...new Set(values)].map((value) => ({ value })),
    { value: "", label: "Another" },
  ]);
  return answer || askText({ message: `Its ${label}, as JSON or text` });
}

function firstToolQuestions(
  project: Project,
  { framework, registerIn }: AddOptions,
): Question[] {
  const places = nativePlaces(project, framework, undefined).flatMap(
    ({ site }) => (site ? fromHere(project, site.address) : []),
  );
  if (places.length < 2) return [];
  const choices = places.map((value) => ({ value }));
  return [
    {
      label: "Registry",
      value: registerIn ?? "",
      isOpen: registerIn === undefined,
      ask: async () => ({
        registerIn: await askChoice("Register it where?", choices, registerIn),
      }),
    },
  ];
}
