import type { AddOutcome } from "../../commands/add.js";
import type { AddOptions } from "../../importers/flags/options.js";
import { escapeRegExp, inert, shellWord } from "../../util/text.js";
import { paint } from "./print.js";

// A guarded tool's empty body, and its permission check that denies all.
const GUARDED_STUB = /^\s*(throw notImplemented\(|return .*has no policy yet)/;

/** The lines that are left to fill in, and the command that tries the first tool. */
export function nextSteps(
  { tools, changes }: AddOutcome,
  { dryRun, cwd }: AddOptions,
): string[] {
  const [first] = tools;
  if (!first || dryRun || changes.length === 0) return [];
  const stubs = tools.flatMap((tool) => {
    // In the repo's form, the handler may be in another file than the definition.
    const [stub, files] =
      "form" in tool
        ? [
            new RegExp(`["'\`]${escapeRegExp(tool.name)} is not implemented`),
            changes,
          ]
        : [GUARDED_STUB, changes.filter(({ path }) => path === tool.file)];
    return files.flatMap(({ path, after = "" }) =>
      after
        .split("\n")
        .flatMap((line, at) => (stub.test(line) ? `${path}:${at + 1}` : [])),
    );
  });
  const target = `${shellWord(first.name)}${cwd === undefined ? "" : ` --cwd ${shellWord(cwd)}`}`;
  return [
    ...stubs.map((place) => `Fill in ${place}`),
    // Only the app can load a tool in the repo's form.
    "form" in first
      ? `Review it: npx create-agent-tool list ${target}`
      : `Run it: npx create-agent-tool run ${target}`,
  ].map(
    (step, at) =>
      `  ${at === 0 ? paint("cyan", "next") : "    "}    ${inert(step)}`,
  );
}
