import { Command } from "commander";
import { toWriteResult } from "../commands/result.js";
import { EXIT } from "../util/errors.js";
import { counted } from "../util/text.js";
import { runtimeFlag } from "./flags.js";
import { printFindings } from "./reporters/findings.js";
import {
  paintDiff,
  printJson,
  printLines,
  printOutcome,
} from "./reporters/print.js";
import { addWritingFlags, type WritingFlags } from "./writing.js";

export function syncCommand(): Command {
  const command = new Command("sync")
    .description("Repair what check finds, where that is mechanical")
    .addOption(
      runtimeFlag(
        "Move the project to a copy of the runtime, or to the package",
      ),
    );
  return addWritingFlags(
    command,
    "Overwrite generated files that were edited",
  ).action(runSync);
}

async function runSync(flags: WritingFlags): Promise<void> {
  const { sync } = await import("../commands/sync.js");
  const { left, withheld, toolCount, ...outcome } = await sync(flags);
  if (flags.json) {
    const notes = left.findings.map(
      ({ rule, file, line, message, fix }) =>
        `${file}:${line} ${rule}: ${message} ${fix}`,
    );
    const warnings = [...outcome.warnings, ...notes];
    const withForce = withheld.map(({ path, action }) => ({ path, action }));
    process.exitCode = left.ok ? 0 : EXIT.refused;
    return printJson({
      ...toWriteResult(outcome),
      ok: left.ok,
      warnings,
      withForce,
    });
  }
  await printOutcome(outcome, flags);
  if (withheld.length > 0) {
    const { diffOf } = await import("../files/diff.js");
    printLines([
      "",
      "Left as it is. With --force, sync would make this change:",
      ...withheld.map((change) => paintDiff(diffOf(change))),
    ]);
  } else if (left.findings.length > 0) printLines([""]);
  printFindings(left, {}, { label: counted(toolCount, "tool") });
}
