import { Command } from "commander";
import { ownVersion } from "../util/assets.js";
import { addCommand, EXAMPLES } from "./add.js";
import { auditCommand } from "./audit.js";
import { checkCommand } from "./check.js";
import { diffCommand } from "./diff.js";
import { editCommand } from "./edit.js";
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
    program.addCommand(command.copyInheritedSettings(program), {
      isDefault: command === add,
    });
  }
  // Adding is the main job, so the front page shows its flags in full.
  return program.addHelpText(
    "after",
    () =>
      add
        .helpInformation()
        .replace(/^[^]*?(?=\nThe tool:)|\nOptions:[^]*/g, "") + EXAMPLES,
  );
}
