import { Command } from "commander";
import type { CheckOptions } from "../model/finding.js";
import { handlePendingSignals } from "../util/deadline.js";
import { EXIT } from "../util/errors.js";
import { counted } from "../util/text.js";
import { addCommonFlags } from "./flags.js";
import {
  assertOneFormat,
  type FindingsFlags,
  formatOption,
  printFindings,
} from "./reporters/findings.js";
import { printJson } from "./reporters/print.js";

export function checkCommand(): Command {
  const command = new Command("check")
    .description("Check the tools for CI; runs and writes nothing")
    .option("--strict", "Fail on warnings too")
    .option("--all", "Show every note")
    .addOption(formatOption("text", "github", "sarif"));
  return addCommonFlags(command).action(runCheck);
}

async function runCheck(flags: CheckOptions & FindingsFlags): Promise<void> {
  assertOneFormat(flags);
  const { cwd, strict } = flags;
  const { check } = await import("../commands/check.js");
  const { root, toolCount, partlyUnknown, ...result } = await check({
    cwd,
    strict,
  });
  await handlePendingSignals();
  if (flags.format === "sarif") {
    const { toSarif } = await import("./reporters/sarif.js");
    process.exitCode = result.ok ? 0 : EXIT.refused;
    return printJson(toSarif(result.findings, root));
  }
  const doubt = partlyUnknown > 0 ? ` (${partlyUnknown} only in part)` : "";
  printFindings(result, flags, {
    label: counted(toolCount, "tool") + doubt,
    root,
  });
}
