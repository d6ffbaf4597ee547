import { Command } from "commander";
import type { InitOptions } from "../commands/init.js";
import { addPlacementFlags, formFlag, single } from "./flags.js";
import { addWritingFlags, printWritten, type WritingFlags } from "./writing.js";

export function initCommand(): Command {
  const command = new Command("init")
    .description("Set up the config and the runtime, without a tool")
    .addOption(formFlag())
    .option("--ci", "Write a GitHub workflow that runs check and diff")
    .option("--skill", "Write a SKILL.md for coding agents")
    .option("--templates", "Copy the templates, for the team to edit")
    .addOption(
      single("--catalog <file>", "Keep a Markdown table of the tools"),
    );
  for (const option of addPlacementFlags(new Command()).options) {
    if (["--framework", "--dir", "--runtime"].includes(option.long ?? ""))
      command.addOption(option);
  }
  return addWritingFlags(
    command,
    "Replace a workflow, skill or template that is there",
  ).action(runInit);
}

async function runInit(flags: InitOptions & WritingFlags): Promise<void> {
  const { init } = await import("../commands/init.js");
  await printWritten(await init(flags), flags);
}
