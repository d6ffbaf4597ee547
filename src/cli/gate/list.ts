import { Command } from "commander";
import { inert } from "../../text.js";
import { addCommonFlags } from "../flags.js";
import { paint, printJson, printLines } from "../print.js";

export function listCommand(): Command {
  const command = new Command("list").description(
    "Show the tools and their safety flags",
  );
  return addCommonFlags(command).action(runList);
}

async function runList(flags: { json?: boolean; cwd?: string }): Promise<void> {
  const { list } = await import("../../commands/list.js");
  const { tools, table } = list(flags);
  if (flags.json) return printJson({ ok: true, tools });
  if (tools.length === 0)
    return printLines(["No tools yet. Add one with: create-agent-tool add"]);
  const [headings = "", ...rows] = table.map((row) =>
    inert(row.join("  ").trimEnd()),
  );
  printLines([paint("bold", headings), ...rows]);
}
