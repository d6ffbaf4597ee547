import {
  readImportStamp,
  restamped,
} from "../../forms/guarded/import-stamp.js";
import type { Respelling } from "../../model/respelling.js";
import { CONFIG_FILE } from "../../project/config.js";
import type { Project } from "../../project/project.js";
import { renameJsonKey } from "../../util/json.js";

/** Moves the tool's opt-outs and its import to the new name, so that `sync` goes on writing it under that. */
export function renameInConfig(
  { draft, config }: Project,
  { from, to }: Respelling,
): void {
  const owners = [
    ["tools"],
    ...Object.keys(config.imports ?? {}).map((service) => [
      "imports",
      service,
      "tools",
    ]),
  ];
  const text = draft.read(CONFIG_FILE);
  if (text === undefined) return;
  draft.write(
    CONFIG_FILE,
    owners.reduce(
      (json, owner) => renameJsonKey(json, [...owner, from], to),
      text,
    ),
  );
  for (const { path, before = "", after = "" } of draft.changes()) {
    const stamp = readImportStamp(before);
    if (stamp)
      draft.write(
        path,
        restamped(before, after, stamp.tool === from ? to : stamp.tool),
      );
  }
}
