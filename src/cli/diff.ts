import { Command, InvalidArgumentError, Option } from "commander";
import { CHANGE_KINDS, type DiffOptions } from "../model/change.js";
import { oneOf } from "../util/text.js";
import { handlePendingSignals } from "../util/deadline.js";
import { addCommonFlags, choice, repeatable } from "./flags.js";
import { assertOneFormat, type FindingsFlags } from "./reporters/findings.js";

export function diffCommand(): Command {
  const command = new Command("diff")
    .description("Show how the tools differ from those at a git ref")
    .argument("[ref]", "Default: the merge base with the default branch")
    .addOption(
      new Option(
        "--fail-on <kinds>",
        `Some of ${CHANGE_KINDS.join(",")}, or none (default: breaking,escalation)`,
      ).argParser(readKinds),
    )
    .addOption(
      repeatable(
        "--accept <tool>",
        "A tool whose changes are meant; repeatable",
      ),
    )
    .addOption(
      choice("--format <name>", "text, github (annotations) or markdown", [
        "text",
        "github",
        "markdown",
      ]),
    );
  return addCommonFlags(command).action(runDiff);
}

/** A repeated flag adds to the list. */
function readKinds(
  text: string,
  earlier: DiffOptions["failOn"],
): DiffOptions["failOn"] {
  const words = [earlier ?? [], text.split(",")]
    .flat()
    .map((each) => each.trim());
  if (words.every((word) => word === "none")) return "none";
  return words.map((word) => {
    const kind = CHANGE_KINDS.find((each) => each === word);
    if (kind) return kind;
    throw new InvalidArgumentError(
      `\n(${word === "none" ? "Give none alone, or leave it out." : oneOf(word, [...CHANGE_KINDS, "none"])})`,
    );
  });
}

async function runDiff(
  ref: string | undefined,
  flags: DiffOptions & FindingsFlags,
): Promise<void> {
  assertOneFormat(flags);
  const { failOn, accept, cwd } = flags;
  const { diff } = await import("../commands/diff.js");
  const { printDiff } = await import("./reporters/tool-changes.js");
  const outcome = diff({ ref, failOn, accept, cwd });
  await handlePendingSignals();
  printDiff(outcome, flags);
}
