import { contradiction } from "../importers/flags/check-options.js";
import { openApi, type Opened } from "../importers/openapi/open.js";
import type { ImportOptions } from "../importers/openapi/options.js";
import { readAddContext } from "../operations/add/add-context.js";
import type { OnProgress } from "../operations/add/add-tools.js";
import { importTools } from "../operations/refresh-imports/import-tools.js";
import type { OnInstall } from "../project/package-manager.js";
import { locate } from "../project/root.js";
import { invalid } from "../util/errors.js";
import { type AddOutcome, commitTools } from "./add.js";

export interface ImportRun {
  /** The description, if the interview has read it already. */
  opened?: Opened;
  onProgress?: OnProgress;
  onInstall?: OnInstall;
}

export async function importApi(
  options: ImportOptions,
  run: ImportRun = {},
): Promise<AddOutcome> {
  if (options.register === false && options.registerIn !== undefined)
    throw contradiction("--no-register", "--register-in");
  if (options.readOnly && options.destructive)
    throw contradiction("--read-only", "--destructive");
  if (options.context) {
    throw invalid(
      "invalid_option",
      "An imported tool takes no --context.",
      "Leave the flag out: it reads environment variables.",
    );
  }
  const location = locate(options.cwd);
  const opened = run.opened ?? (await openApi(options, location));
  return commitTools(
    location,
    options,
    async (project) => {
      const addContext = await readAddContext(project, options);
      const imported = await importTools(
        addContext,
        opened,
        options,
        run.onProgress,
      );
      return { ...imported, notes: [...addContext.notes, ...imported.notes] };
    },
    { onInstall: run.onInstall },
  );
}
