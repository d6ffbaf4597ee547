import { edit } from "../../src/commands/edit.js";
import { UserError } from "../../src/util/errors.js";

/** Runs `edit` in this process. A refusal comes back with its exit code. */
export async function editIn(project, name, options) {
  try {
    const outcome = await edit({ name, cwd: project.root, ...options });
    const paths = outcome.changes.map(({ path }) => path);
    return { ...outcome, status: 0, paths, notes: outcome.warnings.join("\n") };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const { code, message, hint, exitCode } = error;
    return { status: exitCode, code, message, hint };
  }
}
