import { Command } from "commander";
import { ownVersion } from "../util/assets.js";
import { addCommand, EXAMPLES } from "./add.js";
import { auditCommand } from "./audit.js";
import { checkCommand } from "./check.js";
import { diffCommand } from "./diff.js";
import { editCommand } from "./edit.js";
import { COMMON_GROUP, putCommonFlagsFirst } from "./help.js";
import { importCommand } from "./import.js";
import { initCommand } from "./init.js";
import { listCommand } from "./list.js";
import { removeCommand } from "./remove.js";
import { renameCommand } from "./rename.js";
import { runCommand } from "./run.js";
import { serveCommand } from "./serve.js";
import { syncCommand } from "./sync.js";

export function createProgram(): Command {
  const program = new Command("create-agent-tool")
    .description("Add a safe, tested, registered LLM-agent tool to this repo.")
    .usage("[add] [name] [options]")
    .version(ownVersion(), "-v, --version", "Print the version")
    .helpOption("-h, --help", "Show help")
    .helpCommand("help [command]", "Show a command's options")
    .enablePositionalOptions()
    .exitOverride()
    // Errors are printed in one place, in one form.
    .configureOutput({ outputError: () => undefined });

  const add = addCommand();
  for (const command of [
    add,
    initCommand(),
    checkCommand(),
    diffCommand(),
    syncCommand(),
    listCommand(),
    editCommand(),
    renameCommand(),
    removeCommand(),
    importCommand(),
    runCommand(),
    serveCommand(),
    auditCommand(),
  ]) {
    putCommonFlagsFirst(command);
    program.addCommand(command.copyInheritedSettings(program), {
      isDefault: command === add,
    });
  }
  // Adding is the main job, so the front page shows its common flags.
  return program.addHelpText("after", () => {
    const common = add
      .helpInformation()
      .split("\n\n")
      .find((group) => group.startsWith(COMMON_GROUP))
      ?.replace(COMMON_GROUP, "Common options of add (add --help has all):");
    return `\n${common}\n${EXAMPLES}`;
  });
}
