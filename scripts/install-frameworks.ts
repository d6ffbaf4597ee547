import { execSync } from "node:child_process";
import { statSync } from "node:fs";

// The agent frameworks are large, so only the tests install them.
const changedAt = (file: string): number =>
  statSync(`test/frameworks/${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (
  changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")
) {
  execSync("npm ci", { cwd: "test/frameworks", stdio: "inherit" });
}
