import { readImportStamp } from "../../forms/guarded/import-stamp.js";
import { fileOf } from "../../model/contract.js";
import { setConfig } from "../../project/config.js";
import { invalid, refused } from "../../util/errors.js";
import {
  refreshService,
  TAKE_OVER,
} from "../refresh-imports/refresh-service.js";
import { readOffline } from "../refresh-imports/snapshot.js";
import type { Editor } from "./editor.js";
import { type EditOptions, flagsAmong } from "./options.js";

const CHOICES = [
  "readOnly",
  "destructive",
  "concurrencySafe",
  "maxResultChars",
  "timeout",
] as const;

/** `sync` writes an imported tool from the config, so its flags are changed there. Returns whether it is one. */
export async function editImported(
  { project, name, tool, notes }: Editor,
  options: EditOptions,
): Promise<boolean> {
  const { config, draft } = project;
  const [service, imported] =
    Object.entries(config.imports ?? {}).find(([, { tools }]) =>
      Object.hasOwn(tools, name),
    ) ?? [];
  const known = imported?.tools[name];
  if (!service || !known || !readImportStamp(draft.text(fileOf(tool))))
    return false;
  const flags = flagsAmong(options, [
    "params",
    "removeParams",
    "description",
    "validate",
    "permissions",
  ]);
  if (flags.length > 0)
    throw invalid(
      "unsupported_flag",
      `${name} is written from ${imported.source}, so sync would undo ${flags.join(" and ")}.`,
      `Change that description and run create-agent-tool sync. Or make ${fileOf(tool)} yours (${TAKE_OVER}), then run this again.`,
    );
  if (flagsAmong(options, CHOICES).length === 0) return true;

  // A choice that is given overrules a remembered one that contradicts it.
  const entry = {
    ...known,
    ...(options.destructive && known.readOnly && { readOnly: undefined }),
    ...(options.readOnly && known.destructive && { destructive: undefined }),
    ...Object.fromEntries(
      CHOICES.map((key) => [key, options[key]] as const).filter(
        ([, value]) => value !== undefined,
      ),
    ),
  };
  for (const key of CHOICES)
    if (entry[key] !== known[key])
      setConfig(draft, ["imports", service, "tools", name, key], entry[key]);
  const refreshed = await refreshService(
    project,
    service,
    // The snapshot serves the service's other tools too, and stays as it is.
    { source: imported.source, tools: { [name]: entry } },
    {},
    { api: await readOffline(project, imported) },
  );
  const obstacle = refreshed.problems.find(({ kind }) => kind !== "stale");
  if (obstacle)
    throw refused(
      obstacle.kind === "edited" ? "import_edited" : "import_broken",
      `${obstacle.file}: ${obstacle.message}`,
      obstacle.fix,
    );
  notes.push(...refreshed.notes);
  return true;
}
