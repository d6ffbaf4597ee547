import { Command, InvalidArgumentError, Option } from "commander";
import { totalTokens } from "../check/contract/listed/budget.js";
import type { AuditOptions } from "../commands/audit/audit.js";
import { type Target, TARGETS } from "../model/targets.js";
import { DEFAULT_TIMEOUT_MS } from "../util/deadline.js";
import { EXIT } from "../util/errors.js";
import { counted, oneOf } from "../util/text.js";
import { addCommonFlags, single, wholeNumber } from "./flags.js";
import { takeInterrupt } from "./interrupt.js";
import {
  assertOneFormat,
  type FindingsFlags,
  formatOption,
  printFindings,
} from "./reporters/findings.js";
import { printJson, printLines, printNote } from "./reporters/print.js";

const EXAMPLES = `
Examples:
  create-agent-tool audit --target openai,gemini    This project's tools
  create-agent-tool audit --file tools.json         A saved tools/list
  create-agent-tool audit -- node server.js         Any MCP stdio server`;

interface Flags
  extends FindingsFlags, Omit<AuditOptions, "command" | "targets"> {
  target?: Target[];
}

function readTargets(text: string, earlier: Target[] = []): Target[] {
  const given = text.split(",").map((word) => {
    const target = TARGETS.find((each) => each === word.trim());
    if (target) return target;
    throw new InvalidArgumentError(`\n(${oneOf(word, TARGETS)})`);
  });
  return [...earlier, ...given];
}

export function auditCommand(): Command {
  const command = new Command("audit")
    .description("Check tool definitions as a model gets them")
    .usage("[options] [-- <server command...>]")
    .argument("[command...]")
    .addOption(single("--file <path>", "A saved tools/list, or - for stdin"))
    .addOption(
      new Option(
        "--target <names>",
        `Also apply the limits of: ${TARGETS.join(", ")}`,
      ).argParser(readTargets),
    )
    .addOption(
      wholeNumber(
        "--timeout <ms>",
        `The time a server gets (default: ${DEFAULT_TIMEOUT_MS})`,
      ),
    )
    .option("--all", "Show every tool and finding")
    .option("--strict", "Fail on warnings too")
    .addOption(formatOption("text", "github"));
  return addCommonFlags(command)
    .addHelpText("after", EXAMPLES)
    .action(runAudit);
}

async function runAudit(command: string[], flags: Flags): Promise<void> {
  assertOneFormat(flags);
  const { audit } = await import("../commands/audit/audit.js");
  const options = { ...flags, command, targets: flags.target };
  const outcome = await audit(options, takeInterrupt());
  const { ok, findings, tools, root } = outcome;
  const estimatedTokens = totalTokens(tools);
  outcome.notes.forEach((note) => printNote(note));

  process.exitCode = ok ? 0 : EXIT.refused;
  if (flags.json) {
    const costs = tools.map(({ name, tokens }) => ({
      name,
      estimatedTokens: tokens,
    }));
    return printJson({ ok, findings, tools: costs, estimatedTokens });
  }
  const label = `${counted(tools.length, "tool")}, an estimated ${estimatedTokens} tokens`;
  if (flags.format === "github")
    return printFindings(outcome, { ...flags, all: true }, { label, root });
  const { reportLines } = await import("./reporters/audit-report.js");
  printLines(reportLines(outcome, { all: flags.all === true }));
}
