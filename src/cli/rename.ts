import { Command } from "commander";
import { toWriteResult } from "../commands/result.js";
import { addCommonFlags } from "./flags.js";
import { printJson, printLines, printOutcome } from "./reporters/print.js";
import type { WritingFlags } from "./writing.js";

export function renameCommand(): Command {
  return addCommonFlags(
    new Command("rename")
      .description("Rename a tool, its files and all that names it")
      .argument("<old>", "The tool's name")
      .argument("<new>", "Its new name")
      .option("--dry-run", "Show the diff and write nothing")
      .option("-y, --yes", "Ask nothing"),
  ).action(runRename);
}

async function runRename(
  name: string,
  newName: string,
  { cwd, dryRun, json }: WritingFlags,
): Promise<void> {
  const { rename } = await import("../commands/rename.js");
  const { tools, ...outcome } = await rename({ name, newName, cwd, dryRun });
  if (json) return printJson({ ...toWriteResult(outcome), tools });
  await printOutcome(outcome, { dryRun });
  printLines(tools.map(({ summary }) => summary));
}
