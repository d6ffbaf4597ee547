import type { Command } from "commander";
import { checkCommand } from "./check.js";
import { initCommand } from "./init.js";
import { listCommand } from "./list.js";
import { removeCommand } from "./remove.js";
import { syncCommand } from "./sync.js";

export function gateCommands(): Command[] {
  return [
    initCommand(),
    checkCommand(),
    syncCommand(),
    listCommand(),
    removeCommand(),
  ];
}
