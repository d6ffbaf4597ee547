import { refused } from "../errors.js";
import { assertKnownRevision, readStamp } from "../project/stamp.js";
import { renderPart, withImports } from "../render/runtime.js";
import { runtimePath, type Setting } from "./setting.js";

/** Copies the parts that are absent. One that is there is never touched. */
export async function copyRuntime(
  setting: Setting,
  parts: readonly string[],
): Promise<void> {
  const { draft, config } = setting.project;
  for (const part of withImports(parts)) {
    const path = runtimePath(setting, part);
    const present = draft.read(path);
    const stamp = readStamp(present ?? "");
    assertKnownRevision(path, stamp);
    if (present === undefined) {
      draft.write(path, await renderPart(part, setting.style));
    } else if (!stamp && config.runtimeDir === undefined) {
      throw refused(
        "file_exists",
        `${path} exists and is not a copy of the runtime.`,
        "Move it away, or choose another tools folder with --dir.",
      );
    }
  }
}
