import * as clack from "@clack/prompts";
import { add, type AddOutcome } from "../../commands/add.js";
import { diffOf } from "../../files/diff.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { commandLine } from "../../project/package-manager.js";
import type { Project } from "../../project/project.js";
import { EXIT, UserError } from "../../util/errors.js";
import { inertLines } from "../../util/text.js";
import { changeLines, listedChanges } from "../reporters/changes.js";
import { paintDiff } from "../reporters/print.js";
import { extrasQuestion } from "./ask-extras.js";
import { formQuestions } from "./ask-form.js";
import type { ToolQuestions } from "./ask-tool.js";
import { orBack } from "./ask.js";
import { equivalentCommand } from "./equivalent.js";
import { warn, whileShowing } from "./frame.js";
import { askMenu, page } from "./menu.js";
import { type Question, withImplied } from "./question.js";

/** What the answers so far come to. */
interface Preview {
  questions: Question[];
  options: AddOptions;
  /** Absent while a question is open. */
  plan?: AddOutcome | UserError;
}

type Action =
  { label: string; options: AddOptions } | { label: string; diff: string };

/** Shows the changes above the answers, lets any answer be changed, and returns the options that were agreed to. */
export async function review(
  project: Project,
  tool: ToolQuestions,
  given: AddOptions,
): Promise<AddOptions> {
  for (let answers = given; ;) {
    const preview = await whileShowing("Planning the changes…", () =>
      previewOf(project, tool, answers),
    );
    const { plan, questions } = preview;
    const choice = plan
      ? await choose(project, { ...preview, plan }, (change) =>
          tool.outline({ ...answers, ...change }),
        )
      : { change: await questions.find(({ isOpen }) => isOpen)?.ask() };
    if ("change" in choice) {
      answers = { ...answers, ...choice.change };
      if (!tool.outline(answers).isDestructive) delete answers.approval;
      continue;
    }
    // Below the frame, so that it can be copied without the frame's bars.
    clack.outro(
      `The same, with no questions:\n\n${equivalentCommand(choice.agreed)}`,
    );
    if (plan instanceof UserError) throw plan;
    return choice.agreed;
  }
}

async function previewOf(
  project: Project,
  tool: ToolQuestions,
  answers: AddOptions,
): Promise<Preview> {
  let options = tool.withInferred(answers);
  let place: Awaited<ReturnType<typeof formQuestions>> | undefined;
  let plan: Preview["plan"];
  try {
    place = await formQuestions(project, options, tool.outline(answers));
    options = withImplied(options, place.questions);
    if (!place.questions.some(({ isOpen }) => isOpen))
      plan = await add({ ...options, dryRun: true });
  } catch (error) {
    if (!isProblem(error)) throw error;
    plan = error;
  }
  const questions = [
    ...tool.rows(answers),
    ...(place?.questions ?? []),
    extrasQuestion(answers, tool.specOf, place?.form !== "repo"),
  ];
  return { questions, options, plan };
}

async function choose(
  project: Project,
  { questions, options, plan }: Required<Preview>,
  check: (change: AddOptions) => unknown,
): Promise<{ agreed: AddOptions } | { change: AddOptions }> {
  const [title, lines, actions] =
    plan instanceof UserError
      ? [
          "This cannot be written yet",
          [plan.message, plan.hint],
          [{ label: "Stop, and keep the answers as a command", options }],
        ]
      : [
          "Preview",
          plan.changes.length > 0
            ? changeLines(plan.changes)
            : ["Nothing to change."],
          actionsFor(project, options, plan),
        ];
  for (;;) {
    const picked = await askMenu<Action | Question>(
      title,
      lines.map(inertLines),
      [...actions, ...questions],
    );
    if ("options" in picked) return { agreed: picked.options };
    try {
      const change = await orBack(async () =>
        "diff" in picked
          ? void (await page("Diff", picked.diff))
          : picked.ask(),
      );
      if (!change) continue;
      check(change);
      return { change };
    } catch (error) {
      if (!isProblem(error)) throw error;
      warn(error);
    }
  }
}

function actionsFor(
  project: Project,
  options: AddOptions,
  { changes, installs }: AddOutcome,
): Action[] {
  if (options.dryRun || changes.length === 0)
    return [{ label: "Finish, and write nothing", options }];
  const diff = listedChanges(changes).map(diffOf).join("\n");
  const write = [{ label: "Write these changes", options }];
  const install = {
    label: `Write them, and run ${commandLine(installs, project)}`,
    options: { ...options, install: true },
  };
  return [
    ...(installs.length === 0
      ? write
      : options.install
        ? [install]
        : [...write, install]),
    {
      label: "Show the diff",
      diff: paintDiff(inertLines(diff.replaceAll("\r\n", "\n"))),
    },
  ];
}

function isProblem(error: unknown): error is UserError {
  return error instanceof UserError && error.exitCode !== EXIT.cancelled;
}
