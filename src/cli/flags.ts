import { type Command, InvalidArgumentError, Option } from "commander";
import { FRAMEWORK_IDS } from "../frameworks/index.js";
import { APPROVALS, FORMS, RUNTIMES } from "../model/choices.js";
import { invalid } from "../util/errors.js";
import { oneOf } from "../util/text.js";

/** A flag that takes one value. Two different ones are a contradiction. */
export function single<T = string>(
  flags: string,
  help: string,
  read: (text: string) => T = (text) => text as T,
): Option {
  return new Option(flags, help).argParser(
    (text: string, earlier: T | undefined) => {
      const value = read(text);
      if (earlier === undefined || earlier === value) return value;
      throw new InvalidArgumentError(
        "The flag was already given another value.",
      );
    },
  );
}

export function repeatable(flags: string, help: string): Option {
  return new Option(flags, help).argParser(
    (text: string, earlier: string[] | undefined) => [...(earlier ?? []), text],
  );
}

export function choice(
  flags: string,
  help: string,
  choices: readonly string[],
): Option {
  return single(flags, help, (text) => {
    if (choices.includes(text)) return text;
    throw new InvalidArgumentError(`\n(${oneOf(text, choices)})`);
  });
}

export function wholeNumber(flags: string, help: string): Option {
  return single(flags, help, (text) => {
    if (/^\d[\d_]*$/.test(text)) return Number(text.replaceAll("_", ""));
    throw new InvalidArgumentError("It takes a whole number, such as 10000.");
  });
}

/** Adds `--name` and `--no-name`. With neither, the option stays undefined. */
export function addToggle(command: Command, name: string, help: string): void {
  const on = new Option(`--${name}`, help);
  on.flags = `--[no-]${name}`;
  command.addOption(on).addOption(new Option(`--no-${name}`).hideHelp());
  const seen = new Set<string>();
  for (const flag of [name, `no-${name}`]) {
    command.on(`option:${flag}`, () => {
      if (seen.add(flag).size < 2) return;
      throw invalid(
        "contradictory_flags",
        `--${name} contradicts --no-${name}.`,
        "Leave one of them out.",
      );
    });
  }
}

/** The flags that say where new tools go. */
export function addPlacementFlags(
  command: Command,
  frameworks: readonly string[] = FRAMEWORK_IDS,
): Command {
  command
    .optionsGroup("Where it goes:")
    .addOption(
      choice(
        "--framework <name>",
        `${frameworks.join(", ")} (default: detected)`,
        frameworks,
      ),
    )
    .addOption(single("--dir <folder>", "The tools folder"))
    .addOption(
      single(
        "--register-in <file[#name]>",
        "The registry, when there are several",
      ),
    )
    .addOption(
      repeatable(
        "--context <name>",
        "An object of the app's that the tool needs; repeatable",
      ),
    )
    .addOption(
      repeatable(
        "--allow-in <where>",
        "Allowlists to widen: all, none or file[:line]",
      ),
    )
    .addOption(
      choice(
        "--approval <who>",
        "Who approves a destructive call: ask (default), ask-or-host or host",
        APPROVALS,
      ),
    )
    .addOption(runtimeFlag())
    .option("--no-register", "Leave the registry alone");
  addToggle(command, "test", "Write a test (default: if there is a runner)");
  return command;
}

export function runtimeFlag(
  help = "copy (default), or package to import it from create-agent-tool",
): Option {
  return choice("--runtime <kind>", help, RUNTIMES);
}

export function formFlag(): Option {
  return choice(
    "--form <form>",
    "guarded (on our runtime) or repo (as the repo writes its own)",
    FORMS,
  );
}

/** The flags of every command. */
export function addCommonFlags(command: Command): Command {
  return command
    .option("--json", "Print one JSON object; never prompt")
    .addOption(single("--cwd <folder>", "Run as if started there"));
}

/** Whether a question would reach a person. */
export function canPrompt({
  json,
  yes,
}: {
  json?: boolean;
  yes?: boolean;
}): boolean {
  return Boolean(
    !json &&
    !yes &&
    !process.env.CI &&
    process.stdin.isTTY &&
    process.stdout.isTTY,
  );
}
