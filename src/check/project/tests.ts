import type { Inventory } from "../../inventory/inventory.js";
import { toolsImportedBy } from "../../inventory/tests.js";
import {
  fileOf,
  type GuardedTool,
  isUnknown,
  labelOf,
} from "../../model/contract.js";
import { RUN_SYNC } from "../../model/finding.js";
import { brokenTests } from "../../typescript/registrations/broken-tests.js";
import { skipsIn } from "../../typescript/testing/skipped.js";
import { once } from "../../util/collections.js";
import { quote } from "../../util/text.js";
import { onDemand, type RepairableFinding, repairWith } from "../repair.js";
import { atField, report } from "../rule.js";
import { isNamedExport } from "./registration.js";
import { optOutHint, PROJECT_RULES } from "./rules.js";
import { type TestLocation, testPlaces } from "./test-place.js";

const writeMissingTests = onDemand(
  async () => (await import("../repairs/tests.js")).writeMissingTests,
);

const CALL_BY_NAME = /\b(?:run|call\w*)\(\s*(?:\{\s*name:\s*)?["'`]([\w-]+)/g;

export function checkTests(inventory: Inventory): RepairableFinding[] {
  const broken = brokenTests(inventory.uses);
  const findings = broken.map(({ at, missing, tool }) =>
    report(PROJECT_RULES.testBroken, {
      ...at,
      tool: tool?.name,
      message:
        "specifier" in missing
          ? `The test imports ${quote(missing.specifier)}, which is not there.`
          : `The test imports ${missing.name} from ${missing.target}, which has no such export.`,
      fix: tool
        ? `Import ${tool.source.identifier ?? labelOf(tool)} from ${fileOf(tool)} instead.`
        : "Restore the tool, or take it out of the test; delete a test that covers nothing else.",
    }),
  );
  return [
    ...findings,
    ...untested(inventory, new Set(broken.map(({ tool }) => tool))),
  ];
}

/** The tools that no test imports, or calls by name through a registry. */
function untested(
  inventory: Inventory,
  except: ReadonlySet<unknown>,
): RepairableFinding[] {
  const { project, guarded: tools } = inventory;
  const byLabel = new Map(tools.map((tool) => [labelOf(tool), tool]));
  const tested = new Set<GuardedTool>();
  const skippedIn = new Map<GuardedTool, string>();
  for (const test of project.files.withRole("test", "test-support")) {
    const called = [...project.draft.text(test).matchAll(CALL_BY_NAME)].flatMap(
      ([, name = ""]) => byLabel.get(name) ?? [],
    );
    const covered = [...toolsImportedBy(inventory, test), ...called];
    const skips = once(() => skipsIn(project, test));
    for (const tool of covered) {
      if (skips()([labelOf(tool), tool.source.identifier ?? ""]))
        skippedIn.set(tool, test);
      else tested.add(tool);
    }
  }
  let placer: ((tool: GuardedTool) => TestLocation) | undefined;
  const placeFor = (tool: GuardedTool): TestLocation =>
    (placer ??= testPlaces(
      inventory,
      (file) => toolsImportedBy(inventory, file).length > 0,
    ))(tool);
  return tools
    .filter(
      (tool) =>
        !tested.has(tool) &&
        !except.has(tool) &&
        project.config.tools?.[labelOf(tool)]?.test !== false,
    )
    .map((tool) => {
      const skipping = skippedIn.get(tool);
      if (skipping)
        return report(PROJECT_RULES.testMissing, {
          ...atField(tool, "name"),
          since: 2,
          message: `Its tests in ${skipping} never run.`,
          fix: `Turn them on again, or ${optOutHint(tool, "test")}.`,
        });
      // A generated test pins the flags, so it has to know them.
      const isMechanical =
        isNamedExport(inventory, tool) &&
        !isUnknown(
          tool,
          "isReadOnly",
          "isDestructive",
          "isConcurrencySafe",
          "maxResultChars",
        );
      const place = isMechanical
        ? placeFor(tool)
        : { todo: "Write a test that imports it" };
      const first = "todo" in place ? place.todo : RUN_SYNC;
      return report(PROJECT_RULES.testMissing, {
        ...atField(tool, "name"),
        message: "It has no test.",
        fix: `${first}, or ${optOutHint(tool, "test")}.`,
        repair:
          "file" in place
            ? repairWith(writeMissingTests, { tool, file: place.file })
            : undefined,
      });
    });
}
