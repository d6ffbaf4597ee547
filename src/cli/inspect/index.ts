import type { Command } from "commander";

export function inspectCommands(): Command[] {
  return [];
}
