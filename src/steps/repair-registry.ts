import { Modules } from "../check/modules.js";
import type { Review } from "../check/review.js";
import { entryOf, type SourceTool } from "../check/tools.js";
import { EXIT, UserError } from "../errors.js";
import type { Project } from "../project/project.js";
import { removalOf } from "../registry/remove.js";
import { applyEdits, type Edit } from "../registry/splice.js";
import { literal } from "../render/literal.js";
import { specifier } from "../render/specifier.js";
import { pathOf } from "../syntax/parse.js";
import { registerTools } from "./register-tools.js";
import { removeName } from "./remove-name.js";
import { setConfig } from "./set-config.js";
import { readSetting } from "./setting.js";

/** Drops repeated entries and those of deleted tools, and follows moved ones. Returns notes. */
export function pruneRegistry(
  project: Project,
  { gone, doubled }: Review["repairs"],
): string[] {
  const moves = gone.flatMap((repair): Edit[] => {
    const from = "movedTo" in repair && repair.statement.getModuleSpecifier();
    if (!from) return [];
    const importExtension = /\.[jt]s$/.exec(from.getLiteralText())?.[0] ?? "";
    const to = specifier(pathOf(from), repair.movedTo.file, {
      importExtension,
    });
    // The file's own quotes stay, unless the path would need escaping.
    const quote = from.getText().charAt(0);
    const text = /['"\\]/.test(to) ? literal(to) : quote + to + quote;
    const splices = [{ start: from.getStart(), end: from.getEnd(), text }];
    return [{ container: from.getSourceFile(), splices, added: 0 }];
  });
  const doomed = gone.flatMap((each) => ("doomed" in each ? each.doomed : []));
  applyEdits(project, [...moves, ...removalOf([...doomed, ...doubled])]);
  const search = {
    project,
    modules: new Modules(project),
    registries: [...new Set(doomed.map(pathOf))],
  };
  return gone
    .flatMap((each) => ("names" in each ? each.names : []))
    .flatMap((name) => removeName(search, name));
}

/** Registers tools as `add` would. Returns what to tell the user, a refusal included. */
export async function registerMissing(
  project: Project,
  tools: readonly SourceTool[],
): Promise<string[]> {
  const registrants = tools.map((tool) => ({
    ...entryOf(tool),
    description: tool.description ?? "",
  }));
  try {
    const setting = await readSetting(project, {});
    const registry = await registerTools(setting, registrants);
    if (registry !== undefined && project.config.registry === undefined)
      setConfig(project.draft, ["registry"], registry);
    return setting.warnings;
  } catch (error) {
    const isRefusal =
      error instanceof UserError &&
      (error.exitCode === EXIT.refused || error.code === "no_registry");
    if (!isRefusal) throw error;
    return [
      `${error.message} Register by hand, or set "registry" in agent-tools.json if the place is in doubt.`,
    ];
  }
}
