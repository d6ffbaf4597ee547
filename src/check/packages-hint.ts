import type { Project } from "../project/project.js";

const MAX_SHOWN = 12;

/** At a workspace's root, the packages in which the tools may be. */
export function packagesHint({ files }: Project): string | undefined {
  const flags = files.nestedPackages
    .slice(0, MAX_SHOWN)
    .map((folder) => `\n  --cwd ${folder}`);
  return flags.length > 0
    ? `If they are in a package, pick it:${flags.join("")}`
    : undefined;
}
