import type { Command } from "commander";
import { auditCommand } from "./audit.js";
import { runCommand } from "./run.js";
import { serveCommand } from "./serve.js";

export function inspectCommands(): Command[] {
  return [runCommand(), serveCommand(), auditCommand()];
}
