import { Command } from "commander";
import { toWriteResult } from "../commands/result.js";
import { KNOWN_FRAMEWORK_IDS } from "../frameworks/index.js";
import { APPROVALS } from "../model/choices.js";
import type { EditOptions } from "../operations/edit/options.js";
import { addSafetyFlags } from "./add.js";
import { addCommonFlags, choice, repeatable, single } from "./flags.js";
import { printJson, printLines, printOutcome } from "./reporters/print.js";

const EXAMPLES = `
Examples:
  create-agent-tool edit stock_get_price \\
    --param "currency?:enum(USD|EUR):What to quote it in"
  create-agent-tool edit desk_close_ticket --destructive --dry-run
  create-agent-tool edit stock_get_price \\
    --framework ai-sdk --register-in src/chat.ts`;

interface Flags extends Omit<EditOptions, "name" | "params" | "removeParams"> {
  param?: string[];
  removeParam?: string[];
  json?: boolean;
  yes?: boolean;
}

export function editCommand(): Command {
  const command = new Command("edit")
    .description("Change a tool's parameters, description, flags or registries")
    .argument("<name>", "The tool's name")
    .optionsGroup("The tool:")
    .addOption(
      repeatable(
        "--param <spec>",
        "Add or replace name[?]:type[=default][:description]; repeatable",
      ),
    )
    .addOption(repeatable("--remove-param <name>", "Remove one; repeatable"))
    .addOption(single("--description <text>", "What the model reads"))
    .optionsGroup("Safety:");
  addSafetyFlags(command)
    .option("--validate", "Add a validateInput layer")
    .option("--permissions", "Add a checkPermissions layer")
    .optionsGroup("Another registry:")
    .addOption(single("--register-in <file[#name]>", "Register it there too"))
    .addOption(
      choice(
        "--framework <name>",
        "That registry's framework (default: detected)",
        KNOWN_FRAMEWORK_IDS,
      ),
    )
    .addOption(
      repeatable("--context <name>", "An object that the entry hands the tool"),
    )
    .addOption(
      repeatable(
        "--allow-in <where>",
        "Allowlists to widen: all, none or file[:line]",
      ),
    )
    .addOption(
      choice("--approval <who>", "Who approves a destructive call", APPROVALS),
    )
    .optionsGroup("Running:")
    .option("--dry-run", "Show the diff and write nothing")
    .option("-y, --yes", "Ask nothing");
  return addCommonFlags(command).addHelpText("after", EXAMPLES).action(runEdit);
}

async function runEdit(
  name: string,
  { param, removeParam, json, ...flags }: Flags,
): Promise<void> {
  // It never asks. The flag is taken because every writing command takes it.
  delete flags.yes;
  const { edit } = await import("../commands/edit.js");
  const outcome = await edit({
    ...flags,
    name,
    params: param,
    removeParams: removeParam,
  });
  const { tools } = outcome;
  if (json) return printJson({ ...toWriteResult(outcome), tools });
  await printOutcome(outcome, flags);
  printLines(tools.map(({ summary }) => summary));
}
