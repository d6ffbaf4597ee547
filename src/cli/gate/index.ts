import type { Command } from "commander";

export function gateCommands(): Command[] {
  return [];
}
