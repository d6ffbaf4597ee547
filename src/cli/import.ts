import type { Command } from "commander";

export function importCommands(): Command[] {
  return [];
}
