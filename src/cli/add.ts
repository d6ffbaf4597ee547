import { Command } from "commander";
import type { AddOutcome } from "../commands/add.js";
import { toWriteResult } from "../commands/result.js";
import { KNOWN_FRAMEWORK_IDS } from "../frameworks/index.js";
import type { AddOptions } from "../importers/flags/options.js";
import { PAGINATIONS, RESPONSE_FORMATS } from "../model/choices.js";
import { invalid } from "../util/errors.js";
import { nearest, quote } from "../util/text.js";
import {
  addCommonFlags,
  addPlacementFlags,
  addToggle,
  canPrompt,
  choice,
  formFlag,
  repeatable,
  single,
  wholeNumber,
} from "./flags.js";
import { nextSteps } from "./reporters/next-steps.js";
import {
  printJson,
  printLines,
  printOutcome,
  printRunning,
} from "./reporters/print.js";

export const EXAMPLES = `
Examples:
  create-agent-tool                       Ask, preview, then write
  create-agent-tool stock_get_price --yes \\
    --description "Get the latest trade price of one listed stock." \\
    --param "symbol:string:Ticker symbol, e.g. 'AAPL'"
  create-agent-tool stock_delete_alert --yes --permissions --dry-run \\
    --param "id:uuid:The alert to delete" --env STOCK_API_KEY
  create-agent-tool stock_list_alerts --yes --like stock_get_price
  create-agent-tool add --yes --from src/alerts.ts#listAlerts

Parameter types: string integer number boolean date datetime email url uuid
enum(a|b) object, each also with []. Nest with a.b, or a[].b in a list.`;

export const EXTERNAL_REFS_HELP =
  "Follow $refs to URLs, and out of the spec's folder";

interface Flags extends Omit<AddOptions, "params" | "examples"> {
  param?: string[];
  example?: string[];
  json?: boolean;
}

export function addCommand(): Command {
  const command = new Command("add")
    .description("Add a tool (the default command)")
    .usage("[name] [options]")
    .argument("[name...]")
    .optionsGroup("The tool:")
    .addOption(
      single("--service <word>", "With the next two, in place of a name"),
    )
    .addOption(
      single("--action <verb>", "What it does: get, list, create, delete…"),
    )
    .addOption(single("--resource <word>", "What it acts on"))
    .addOption(single("--description <text>", "What the model reads"))
    .addOption(
      single(
        "--from <file#function>",
        "Call that function; its types become the schemas",
      ),
    )
    .addOption(
      repeatable(
        "--param <spec>",
        "name[?]:type[=default][:description]; repeatable",
      ),
    )
    .addOption(
      repeatable(
        "--returns <spec>",
        "A field of the result, written as --param is",
      ),
    )
    .addOption(
      repeatable(
        "--example <json>",
        "An input, or { description, input, output }",
      ),
    )
    .addOption(
      choice(
        "--pagination <kind>",
        "offset, cursor or none (default: offset for list and search)",
        PAGINATIONS,
      ),
    )
    .addOption(
      choice(
        "--response-format <kind>",
        "json (default), markdown or both",
        RESPONSE_FORMATS,
      ),
    )
    .addOption(single("--prompt <text>", "Longer usage guidance for the model"))
    .addOption(single("--title <text>", "A display name"))
    .addOption(
      single(
        "--spec <file|->",
        "JSON or YAML: one tool, a list, or a tools/list result",
      ),
    )
    .option("--external-refs", EXTERNAL_REFS_HELP)
    .optionsGroup("Safety (inferred from the verb):");
  addSafetyFlags(command)
    .option("--validate", "Add a validateInput layer")
    .option("--permissions", "Add a checkPermissions layer")
    .addOption(
      repeatable(
        "--env <NAME>",
        "An environment variable that it needs; repeatable",
      ),
    );
  command
    .optionsGroup("How it is written:")
    .addOption(formFlag())
    .addOption(
      single(
        "--like <tool>",
        "Write it as that tool is written, and register it there",
      ),
    )
    .addOption(
      repeatable(
        "--set <field=value>",
        "A field of the repo's own, as JSON or text; repeatable",
      ),
    );
  addPlacementFlags(command, KNOWN_FRAMEWORK_IDS)
    .optionsGroup("Running:")
    .option("-y, --yes", "Ask nothing; accept the defaults")
    .option("--dry-run", "Show the diff and write nothing")
    .option("--force", "Reset the tool and its test, after saving a copy")
    .option("--install", "Install missing packages");
  return addCommonFlags(command).addHelpText("after", EXAMPLES).action(runAdd);
}

/** The flags that overrule what is inferred about a tool's safety. */
export function addSafetyFlags(command: Command): Command {
  addToggle(command, "read-only", "It changes nothing");
  addToggle(
    command,
    "destructive",
    "It deletes or overwrites, so it needs approval",
  );
  addToggle(command, "concurrency-safe", "Other calls need not wait for it");
  return command
    .addOption(
      wholeNumber(
        "--max-result-chars <n>",
        "Cap on what the model is sent (default: 10000)",
      ),
    )
    .addOption(
      wholeNumber("--timeout <ms>", "Give up on a call after this long"),
    );
}

async function runAdd(
  words: string[],
  flags: Flags,
  command: Command,
): Promise<void> {
  const { param, example, json, ...rest } = flags;
  let options: AddOptions = {
    ...rest,
    name: nameFrom(words, command),
    params: param,
    // Commander sets it to true when --no-register is absent.
    register: flags.register && undefined,
    examples: example,
  };
  if (canPrompt(flags) && flags.spec === undefined) {
    const { interview } = await import("./prompts/interview.js");
    options = await interview(options);
  }
  const { add } = await import("../commands/add.js");
  const outcome = await add(options, printRunning);
  await printAdded(outcome, { ...options, json }, nextSteps(outcome, options));
}

/** The changes, what was skipped, what to do next, and last one summary line per tool. */
export async function printAdded(
  outcome: AddOutcome,
  flags: { json?: boolean; dryRun?: boolean },
  next: readonly string[] = [],
): Promise<void> {
  const { tools, skipped } = outcome;
  if (flags.json)
    return printJson({ ...toWriteResult(outcome), tools, skipped });
  const skips = (skipped ?? []).map(
    ({ name, reason }) => `Skipped ${quote(name)}: ${reason}`,
  );
  await printOutcome(
    { ...outcome, warnings: [...outcome.warnings, ...skips] },
    flags,
  );
  printLines([...next, ...tools.map(({ summary }) => summary)]);
}

/** `add` is the default command, so a mistyped command arrives here as a name. */
function nameFrom(
  [first, ...extra]: string[],
  command: Command,
): string | undefined {
  const commands = command.parent?.commands.map((each) => each.name()) ?? [];
  const isOneWord = first !== undefined && /^[a-z]+$/.test(first);
  const meant =
    isOneWord && !process.argv.includes("add")
      ? nearest(first, [...commands, "help"])
      : undefined;
  if (first && meant) {
    throw invalid(
      "unknown_command",
      `There is no command ${quote(first)}.`,
      `Did you mean ${meant}? A tool's name has two words or more.`,
    );
  }
  if (extra.length === 0) return first;
  throw invalid(
    "invalid_arguments",
    `Expected one name, but got ${[first ?? "", ...extra].map(quote).join(" and ")}.`,
    `Quote text that has spaces. With npm create, put "--" before the flags, or npm drops them and passes only their values.`,
  );
}
