import fs from "node:fs";
import { join } from "node:path";
import { CLI, makeFolder, REPO, run } from "./project.js";

/** The demo's help desk, committed to a repo of its own. `sh` runs a line as a doc gives it. */
export function openHelpDesk() {
  const project = makeFolder({ ".gitignore": "node_modules\n" });
  const { root } = project;
  fs.cpSync(join(REPO, "scripts/demo/help-desk"), root, { recursive: true });
  fs.symlinkSync(join(REPO, "node_modules"), project.path("node_modules"));
  const sh = (line) =>
    run(
      "sh",
      ["-c", line.replace(/^npx create-agent-tool\S*/, `node "${CLI}"`)],
      { cwd: root },
    );
  const commit = () =>
    sh(
      "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a",
    );
  return { ...project, sh, commit };
}
