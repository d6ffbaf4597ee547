import { readImportStamp } from "../../forms/guarded/import-stamp.js";
import type { Inventory } from "../../inventory/inventory.js";
import type { Finding } from "../../model/finding.js";
import { refreshImports } from "../../operations/refresh-imports/refresh.js";
import type { Project } from "../../project/project.js";
import { outputBounded } from "../contract/paging.js";
import { paramClear } from "../contract/params.js";
import { safetyConsistent, safetyDeclared } from "../contract/safety.js";
import { descriptionGiven } from "../contract/text.js";
import {
  type RepairableFinding,
  type Repaired,
  type RepairOptions,
  repairWith,
} from "../repair.js";
import { report } from "../rule.js";
import { IMPORT_RULES } from "./import-rules.js";
import { PROJECT_RULES } from "./rules.js";

/** An imported file must not be edited, so its warnings are settled by importing again or not at all. */
export function forImported({ draft }: Project, finding: Finding): Finding[] {
  const { rule, file, tool } = finding;
  if (file === undefined || !readImportStamp(draft.read(file) ?? ""))
    return [finding];
  // These are the API's own shortcomings; `audit` still shows them.
  if (
    [
      paramClear,
      outputBounded,
      descriptionGiven,
      PROJECT_RULES.toolReference,
    ].some(({ id }) => id === rule)
  )
    return [];
  const again = `Import the operation of ${tool} again`;
  if (rule === safetyDeclared.id)
    return [
      { ...finding, fix: `${again}, with --destructive or --no-destructive.` },
    ];
  if (rule !== safetyConsistent.id) return [finding];
  // `import` judged the operation's own verb; this one may be the service's name.
  const fix = `${again}, with --destructive or --no-read-only, if the name is right.`;
  return [{ ...finding, severity: "warning", fix }];
}

const RULE_BY_KIND = {
  stale: IMPORT_RULES.importStale,
  edited: IMPORT_RULES.importEdited,
  broken: IMPORT_RULES.importBroken,
};

export async function checkImported({
  project,
}: Inventory): Promise<RepairableFinding[]> {
  const { problems } = await refreshImports(project, { reportOnly: true });
  return problems.map((problem) =>
    report(RULE_BY_KIND[problem.kind], {
      ...problem,
      repair:
        problem.kind === "broken"
          ? undefined
          : repairWith(refresh, problem.kind),
    }),
  );
}

function refresh(
  { project }: Inventory,
  kinds: string[],
  { force }: RepairOptions,
): Promise<Repaired> {
  return refreshImports(project, { force: force && kinds.includes("edited") });
}
