import { join, relative } from "node:path";
import { FRAMEWORKS } from "../../frameworks/index.js";
import type {
  AddOptions,
  PlacementOptions,
} from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { type Approval, APPROVALS } from "../../model/choices.js";
import { addressOfLine } from "../../model/contract.js";
import { CASES } from "../../model/name.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { guardedOptions } from "../../operations/add/choose-form.js";
import { obstacleAt } from "../../operations/add/choose-site.js";
import {
  findTarget,
  type FrameworkTarget,
  rankSites,
} from "../../operations/add/target.js";
import type { Project } from "../../project/project.js";
import type { Mention } from "../../typescript/mentions/mention.js";
import { findMentions } from "../../typescript/mentions/mentions.js";
import { nameTableOf } from "../../typescript/mentions/name-table.js";
import { suggestContext } from "../../typescript/sites/context.js";
import { siblingNames } from "../../typescript/sites/sibling-names.js";
import { addressOf, type Site } from "../../typescript/sites/site.js";
import { refused } from "../../util/errors.js";
import { askChoice, askSeveral } from "./ask.js";
import { type Question, withImplied, without } from "./question.js";

type Allowlist = Pick<
  Extract<Mention, { kind: "allowlist" }>,
  "at" | "label" | "hides"
>;

const APPROVERS: Record<Approval, string> = {
  ask: "The client's user, always",
  "ask-or-host": "The client's user, or else the host",
  host: "The host",
};

export function assertNameFree(project: Project, name: string): void {
  const taken = inventoryOf(project).outlines.find(
    (tool) => CASES.snake(tool.name ?? "") === name,
  );
  if (!taken) return;
  throw refused(
    "tool_exists",
    `${name} already exists, at ${addressOfLine(taken.source.definition)}.`,
    "Choose another name.",
  );
}

/** With no preview to follow, asks for the framework and what else the repo leaves open. */
export async function askPlace<Options extends PlacementOptions>(
  project: Project,
  given: Options,
): Promise<Options> {
  let answers = given;
  const target = findTarget(project, given);
  if (!target.isDetected)
    answers = { ...answers, ...(await frameworkQuestion(target).ask()) };
  for (;;) {
    const questions = placeQuestions(project, answers);
    const open = questions.find(({ isOpen }) => isOpen);
    if (!open) return withImplied(answers, questions);
    answers = { ...answers, ...(await open.ask()) };
  }
}

/** Where a guarded tool goes: framework, registry, context, allowlists and approval. */
export function placeQuestions(
  project: Project,
  answers: AddOptions,
  spec?: ToolSpec,
): Question[] {
  const target = findTarget(project, guardedOptions(answers));
  const [site] = answers.register === false ? [] : target.sites;
  const mentions = site
    ? findMentions(
        project,
        site,
        siblingNames(project, site, inventoryOf(project).outlines),
        nameTableOf(project, site),
      )
    : [];
  // Code that picks the active tools cannot be widened. A note says where it is.
  const implies = mentions.some(({ kind }) => kind === "opaque")
    ? { allowIn: answers.allowIn ?? ["none"] }
    : {};
  return [
    ...(target.isDetected && !answers.framework
      ? []
      : [frameworkQuestion(target)]),
    ...siteQuestions(project, answers, target.sites).map((each) => ({
      ...each,
      implies,
    })),
    ...(site ? contextQuestions(project, answers, site) : []),
    ...allowlistQuestions(
      project,
      answers,
      mentions.filter((each) => each.kind === "allowlist"),
    ),
    ...(spec?.isDestructive ? approvalQuestions(answers, target) : []),
  ];
}

function frameworkQuestion({ framework }: FrameworkTarget): Question {
  const choices = Object.values(FRAMEWORKS).map(({ id, label }) => ({
    value: id,
    label,
  }));
  return {
    label: "Framework",
    value: framework.label,
    async ask() {
      const id = await askChoice(
        "Framework",
        choices,
        choices.find(({ value }) => value === framework.id)?.value,
      );
      return id === framework.id
        ? { framework: id }
        : {
            ...without("registerIn", "context", "allowIn", "approval"),
            framework: id,
          };
    },
  };
}

function siteQuestions(
  project: Project,
  answers: AddOptions,
  sites: readonly Site[],
): Question[] {
  const [first] = sites;
  if (!first) return [];
  const { entry, registry } = project.config;
  const obstacle = (site: Site): string | undefined =>
    obstacleAt(site, entry !== undefined);
  const bypass =
    (answers.registerIn ?? registry ?? entry) === undefined &&
    first.customWrapper;
  const problem = bypass
    ? `${addressOfLine(first.at)} ${bypass.reason}.`
    : obstacle(first);
  const isByHand = answers.register === false;
  const ask = async (): Promise<AddOptions> => {
    const anew = without("registerIn", "register", "context", "allowIn");
    const all = findTarget(project, guardedOptions({ ...answers, ...anew }));
    const open = [...all.sites, ...sites].filter(
      (site, at, list) =>
        !obstacle(site) &&
        list.findIndex((each) => addressOf(each) === addressOf(site)) === at,
    );
    const answer = await askChoice(
      (sites.length === 1 || open.length === 0 ? problem : undefined) ??
        "Register it where?",
      [
        ...rankSites(project, open).map(({ site, count }) => ({
          value: addressOf(site),
          hint: site.customWrapper
            ? "skips the repo's own wrapper"
            : `${count} there now`,
        })),
        { value: "", label: "I will register it myself" },
      ],
      bypass || isByHand ? "" : answers.registerIn && addressOf(first),
    );
    return answer
      ? {
          ...(sites.length === 1 && answer === addressOf(first)
            ? without("register")
            : anew),
          registerIn: fromHere(project, answer),
        }
      : { ...anew, register: false };
  };
  return [
    {
      label: "Registry",
      value: isByHand ? "none; you register it" : addressOf(first),
      isOpen:
        !isByHand &&
        answers.registerIn === undefined &&
        (sites.length > 1 || problem !== undefined),
      ask,
    },
  ];
}

function contextQuestions(
  project: Project,
  { context = [] }: AddOptions,
  site: Site,
): Question[] {
  const objects = [...new Set([...context, ...suggestContext(project, site)])];
  if (objects.length === 0) return [];
  return [
    {
      label: "Context",
      value:
        context.join(", ") || `none (other tools take ${objects.join(", ")})`,
      ask: async () => ({
        context: await askSeveral(
          "Which of the app's objects does it need?",
          objects.map((value) => ({ value })),
          context,
        ),
      }),
    },
  ];
}

/** A list that would hide the tool from the model must be decided on. */
export function allowlistQuestions(
  project: Project,
  { allowIn }: AddOptions,
  lists: readonly Allowlist[],
): Question[] {
  if (lists.length === 0) return [];
  const choices = lists.map(({ at, label }) => ({
    value: fromHere(project, addressOfLine(at)),
    hint: label,
  }));
  const chosen = choices
    .map(({ value }) => value)
    .filter((value) =>
      allowIn?.some(
        (each) => each === "all" || `${value}:`.startsWith(`${each}:`),
      ),
    );
  return [
    {
      label: "Allowlists",
      value: chosen.join(", ") || "none",
      isOpen: !allowIn && lists.some(({ hides }) => hides),
      async ask() {
        const picked = await askSeveral(
          "These allowlists admit tools by name. Add this one to which?",
          choices,
          chosen,
        );
        return { allowIn: picked.length > 0 ? picked : ["none"] };
      },
    },
  ];
}

function approvalQuestions(
  { approval }: AddOptions,
  { framework: { approval: meanings, suggestedApproval } }: FrameworkTarget,
): Question[] {
  if (typeof meanings === "string") return [];
  const choices = APPROVALS.map((value) => ({
    value,
    label: `${APPROVERS[value]} (${value})`,
    hint: meanings[value].replace(/\.( To .*)?$/, ""),
  }));
  return [
    {
      label: "Approved by",
      value: APPROVERS[approval ?? "ask"],
      // Less than the strictest is never taken unseen.
      isOpen: !approval && suggestedApproval !== undefined,
      ask: async () => ({
        approval: await askChoice(
          "Who approves each call?",
          choices,
          approval ?? suggestedApproval,
        ),
      }),
    },
  ];
}

/** A project path as a flag takes it. */
export function fromHere({ cwd, root }: Project, path: string): string {
  return relative(cwd, join(root, path));
}
