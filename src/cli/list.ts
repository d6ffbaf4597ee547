import { Command } from "commander";
import { addCommonFlags } from "./flags.js";
import { printJson, printLines } from "./reporters/print.js";

export function listCommand(): Command {
  const command = new Command("list")
    .description("Show every tool in the repo, or one whole")
    .argument("[name]", "The name that the model sees");
  return addCommonFlags(command).action(runList);
}

async function runList(
  name: string | undefined,
  flags: { json?: boolean; cwd?: string },
): Promise<void> {
  const { list } = await import("../commands/list.js");
  const { tools, warnings } = list({
    name,
    cwd: flags.cwd,
    effects: flags.json || name !== undefined,
  });
  if (flags.json) return printJson({ ok: true, tools, warnings });
  const { tableLines, toolLines } = await import("./reporters/tools.js");
  const columns = (process.stdout.isTTY && process.stdout.columns) || 80;
  if (name !== undefined)
    return printLines(
      tools.flatMap((tool) => ["", ...toolLines(tool, columns)]).slice(1),
    );
  printLines(tableLines(tools, warnings, columns));
}
