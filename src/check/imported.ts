import { CONFIG_FILE } from "../project/config.js";
import type { Project } from "../project/project.js";
import { readImportStamp } from "../render/import-stamp.js";
import type { Finding } from "../rules/finding.js";
import { outputBounded } from "../rules/paging.js";
import { paramClear } from "../rules/params.js";
import { safetyDeclared } from "../rules/safety.js";

/** An imported file must not be edited, so its warnings are settled in the config or not at all. */
export function forImported({ draft }: Project, finding: Finding): Finding[] {
  const { rule, file, tool } = finding;
  if (file === undefined || !readImportStamp(draft.read(file) ?? ""))
    return [finding];
  // These are the API's own shortcomings; `audit` still shows them.
  if (rule === paramClear.id || rule === outputBounded.id) return [];
  if (rule !== safetyDeclared.id) return [finding];
  const fix = `Set "destructive" to true or false for ${tool} under "imports" in ${CONFIG_FILE}, then run \`create-agent-tool sync\`.`;
  return [{ ...finding, fix }];
}
