import { posix } from "node:path";
import type { Inventory } from "../inventory/inventory.js";
import { mapPackages } from "../inventory/workspace.js";
import { addressOfLine, type FoundTool } from "../model/contract.js";
import type { Finding } from "../model/finding.js";
import { CONFIG_FILE } from "../project/config.js";
import { packagesHint, type Project } from "../project/project.js";
import { sourcesOf } from "../typescript/modules/sources.js";
import { invalid, UserError } from "../util/errors.js";
import { shellWord } from "../util/text.js";
import { policyOf } from "./policy.js";
import { PROJECT_RULES } from "./project/rules.js";
import type { RepairableFinding } from "./repair.js";
import { report } from "./rule.js";
import { findingsIn, hasRuntime, optIn, underPolicy } from "./run-rules.js";

interface Part {
  folder: string;
  /** Absent if the package could not be read. */
  inventory?: Inventory;
  /** What is known to be wrong before any rule has run. */
  faults: RepairableFinding[];
}

/** Judges a project and every package below it, as `list` finds them. Paths are from the project's root. */
export async function checkWorkspace(
  project: Project,
): Promise<{ findings: Finding[]; tools: FoundTool[] }> {
  const parts = partsOf(project);
  const workspace = parts.flatMap(({ inventory }) => inventory ?? []);
  const root = policyOf(project);
  const findings: Finding[] = [];
  const heldBack = new Map<string, number>();
  for (const { folder, inventory, faults } of parts) {
    const policy =
      folder === "." ? root : policyOf(inventory?.project ?? project, root);
    const found = await (
      inventory
        ? findingsIn(inventory, { force: false, policy, workspace })
        : Promise.resolve([])
    ).catch((error: unknown) => {
      if (folder === "." || !(error instanceof UserError)) throw error;
      return [leftOut(error)];
    });
    const graded = underPolicy([...faults, ...found], policy);
    findings.push(...graded.findings.map((each) => fromRoot(each, folder)));
    const config = posix.join(root.ruleset === 1 ? "." : folder, CONFIG_FILE);
    heldBack.set(config, (heldBack.get(config) ?? 0) + graded.heldBack);
  }
  return {
    findings: [
      ...findings,
      ...[...heldBack].flatMap(([config, count]) => optIn(count, root, config)),
    ],
    tools: workspace.flatMap(({ tools }) => tools),
  };
}

function partsOf(project: Project): Part[] {
  const read = (role: "source" | "aside"): Part[] =>
    mapPackages<Part>(
      project,
      role,
      (inventory, folder) => ({
        folder,
        inventory,
        faults: prepare(inventory),
      }),
      (error, folder) => ({ folder, faults: [leftOut(error)] }),
    );
  const hasSubject = ({ inventory }: Part): boolean =>
    !inventory || isCheckable(inventory);
  const shipped = read("source");
  if (shipped.some(hasSubject)) return shipped;
  const aside = read("aside");
  if (aside.some(hasSubject)) return aside;
  throw nothingToCheck(
    project,
    shipped.flatMap(({ folder, inventory }) =>
      (inventory?.unresolved ?? []).map((at) =>
        addressOfLine({ ...at, file: posix.join(folder, at.file) }),
      ),
    ),
  );
}

/** Stops where a fault could hide a use of a guarded tool. For the repo's own tools, a broken tsconfig is a finding. */
export function prepare(inventory: Inventory): RepairableFinding[] {
  const broken = sourcesOf(inventory.project).excuseTsconfig();
  if (broken && hasRuntime(inventory)) throw broken;
  inventory.assertGuardedParse();
  inventory.uses.assertComplete();
  return broken && inventory.repo.length > 0
    ? [
        report(PROJECT_RULES.sourceUnreadable, {
          file: "tsconfig.json",
          line: 1,
          message: `Path aliases were not followed. ${broken.message}`,
          fix: broken.hint,
        }),
      ]
    : [];
}

export function isCheckable(inventory: Inventory): boolean {
  return (
    hasRuntime(inventory) ||
    inventory.repo.length > 0 ||
    inventory.unparsed.length > 0
  );
}

export function nothingToCheck(
  project: Project,
  unresolved: readonly string[] = [],
): UserError {
  return invalid(
    "nothing_to_check",
    `There are no tools and no runtime in ${project.root}.`,
    unresolved.length > 0
      ? `Only running would show the tools at ${unresolved.join(", ")}. Judge those with create-agent-tool audit.`
      : (packagesHint(project) ??
          "Pass the project's folder with --cwd, or add a tool first."),
  );
}

function leftOut({ message, hint }: UserError): RepairableFinding {
  return report(PROJECT_RULES.sourceUnreadable, {
    file: "package.json",
    line: 1,
    message: `This package was not judged. ${message}`,
    fix: hint,
  });
}

function fromRoot(finding: Finding, folder: string): Finding {
  if (folder === ".") return finding;
  return {
    ...finding,
    file: posix.join(folder, finding.file ?? "package.json"),
    fix: finding.fix.replace(
      /(?<=`create-agent-tool sync)/g,
      () => ` --cwd ${shellWord(folder)}`,
    ),
  };
}
