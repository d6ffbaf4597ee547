import type { Command } from "commander";

export const COMMON_GROUP = "Common options:";

// The other commands have few flags, and their own come first.
const COMMON_FLAGS: Record<string, string> = {
  add: "description param from like read-only destructive yes dry-run",
  edit: "param remove-param description read-only destructive dry-run",
  import: "operation tag all service yes dry-run",
};

/** Moves the flags that most runs use to the top of a command's help. */
export function putCommonFlagsFirst(command: Command): void {
  const names = COMMON_FLAGS[command.name()]?.split(" ") ?? [];
  const common = names.flatMap((name) =>
    command.options.filter((option) => option.name() === name),
  );
  for (const option of common) option.helpGroup(COMMON_GROUP);
  // Commander prints groups, and their flags, in the order of this list.
  Object.assign(command, {
    options: [...new Set([...common, ...command.options])],
  });
}
