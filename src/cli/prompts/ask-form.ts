import { addInEitherForm } from "../../commands/add.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { inventoryOf } from "../../inventory/inventory.js";
import type { Form } from "../../model/contract.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { nativePlaces } from "../../operations/add-repo/first-tool.js";
import { guardedOnlyFlags } from "../../operations/add-repo/options.js";
import { askedForm, isObstacle } from "../../operations/add/choose-form.js";
import { openProject, type Project } from "../../project/project.js";
import { UserError } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { placeQuestions } from "./ask-place.js";
import { likeliestSibling, siblingQuestions } from "./ask-sibling.js";
import { askChoice } from "./ask.js";
import { type Question, without } from "./question.js";

const LABELS = { repo: "In the repo's form", guarded: "Guarded" };
const HINTS = {
  repo: "safety flags are declared only",
  guarded: "a runtime enforces the safety flags",
};
const ELSEWHERE = without(
  ...(["like", "set", "registerIn", "context", "allowIn", "approval"] as const),
);

/** The lines that a form would add, or why it would add none. */
type Size = number | UserError;

/** The form that the tool takes, and the questions about it and about where the tool goes. */
export async function formQuestions(
  project: Project,
  answers: AddOptions,
  spec: ToolSpec,
): Promise<{ form: Form; questions: Question[] }> {
  const asked = askedForm(answers, project.config);
  const sibling = likeliestSibling(project, answers, spec);
  const hasChoice =
    sibling !== undefined ||
    nativePlaces(project, answers.framework, undefined).length > 0;
  const measure = async (): Promise<Record<Form, Size>> => ({
    repo: await sizeOf(project, spec, {
      ...answers,
      ...(asked === "guarded" && ELSEWHERE),
      like: answers.like ?? sibling?.name,
      form: "repo",
    }),
    guarded: await sizeOf(project, spec, {
      ...answers,
      ...(asked === "repo" && ELSEWHERE),
      form: "guarded",
    }),
  });
  const sizes = hasChoice && !asked ? await measure() : undefined;
  const form =
    asked ??
    (sizes && guardedOnlyFlags([spec], answers).length === 0
      ? usualForm(project, sizes)
      : "guarded");
  const rest =
    form === "repo"
      ? siblingQuestions(project, answers, spec)
      : placeQuestions(project, answers, spec);
  if (!hasChoice) return { form, questions: rest };

  const other = form === "repo" ? "guarded" : "repo";
  const question: Question = {
    label: "Form",
    value:
      typeof sizes?.[other] === "number"
        ? `${sized(form, sizes[form])} (${sized(other, sizes[other]).toLowerCase()})`
        : LABELS[form],
    // Following a sibling says as much.
    implies: form === "repo" && sibling ? {} : { form },
    async ask() {
      const known = sizes ?? (await measure());
      const answer = await askChoice(
        "Write it how?",
        (["repo", "guarded"] as const).map((value) => ({
          value,
          label: sized(value, known[value]),
          hint: HINTS[value],
        })),
        form,
      );
      return { ...(answer !== form && ELSEWHERE), form: answer };
    },
  };
  return { form, questions: [question, ...rest] };
}

/** The form that most of the repo's tools have, unless only the other can be written. */
function usualForm(project: Project, sizes: Record<Form, Size>): Form {
  const { guarded, repo } = inventoryOf(project);
  // These only need one more answer, which the wizard goes on to ask for.
  const canFollow =
    typeof sizes.repo === "number" ||
    /^(ambiguous_\w+|hidden_by_gate|guard_missing)$/.test(sizes.repo.code);
  return canFollow &&
    (isObstacle(sizes.guarded) || repo.length > guarded.length)
    ? "repo"
    : "guarded";
}

function sized(form: Form, size: Size): string {
  return typeof size === "number"
    ? `${LABELS[form]}: ${counted(size, "line")}`
    : LABELS[form];
}

async function sizeOf(
  location: Project,
  spec: ToolSpec,
  options: AddOptions,
): Promise<Size> {
  const project = openProject(location);
  try {
    await addInEitherForm(project, [spec], options);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
  const lines = (text = ""): number => text.split("\n").length - 1;
  return project.draft
    .changes()
    .reduce((sum, { before, after }) => sum + lines(after) - lines(before), 0);
}
