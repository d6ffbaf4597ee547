import { posix } from "node:path";
import {
  addressOfLine,
  fileOf,
  labelOf,
  type ProjectTool,
  type Span,
} from "../model/contract.js";
import {
  type InventoryEntry,
  toInventoryEntry,
} from "../model/inventory-entry.js";
import type { Project } from "../project/project.js";
import { openPackage, packagesBelow } from "../project/workspace.js";
import { readInFull } from "../typescript/definitions/guarded.js";
import { MAX_CODE_CHARS, sourcesOf } from "../typescript/modules/sources.js";
import { recordEntriesOf } from "../typescript/registrations/record-keys.js";
import { UserError } from "../util/errors.js";
import { walkOf } from "./effects.js";
import { Inventory, inventoryOf } from "./inventory.js";

export interface WorkspaceTools {
  /** By name, with paths from the project's root. */
  tools: InventoryEntry[];
  /** What could not be read, and so may hide more tools. */
  warnings: string[];
}

/** Following handlers takes time, so a caller says for which tools. */
type WantsEffects = (name: string) => boolean;

/** A tool under one of the names that a model sees it by. */
export interface NamedTool {
  name: string;
  /** As its inventory has it. */
  tool: ProjectTool;
  /** The same, with what the project's helpers add to it. */
  inFull: ProjectTool;
}

/** What `read` makes of a project and of every package below it. `excuse` stands in for a package that cannot be read. */
export function mapPackages<Part>(
  project: Project,
  role: "source" | "aside",
  read: (inventory: Inventory, folder: string) => Part,
  excuse: (error: UserError, folder: string) => Part,
): Part[] {
  return [".", ...packagesBelow(project)].map((folder) => {
    try {
      const each = folder === "." ? project : openPackage(project, folder);
      return read(
        role === "source" ? inventoryOf(each) : new Inventory(each, role),
        folder,
      );
    } catch (error) {
      if (!(error instanceof UserError) || folder === ".") throw error;
      return excuse(error, folder);
    }
  });
}

/** A package's tools, less those of a file that does not parse. */
export function namedTools(inventory: Inventory): NamedTool[] {
  const unparsed = new Set(inventory.unparsed.map(({ file }) => file));
  return inventory.tools
    .filter((tool) => !unparsed.has(fileOf(tool)))
    .flatMap((tool): NamedTool[] => {
      if (tool.form === "repo")
        return [{ name: labelOf(tool), tool, inFull: tool }];
      const inFull = readInFull(inventory.project, tool);
      const keys = recordEntriesOf(inventory.uses, tool).map(({ key }) => key);
      return [...new Set(keys.length > 0 ? keys : [labelOf(inFull)])].map(
        (name) => ({ name, tool, inFull }),
      );
    });
}

/** The tools of a project and of every package below it. */
export function listWorkspace(
  project: Project,
  wantsEffects: WantsEffects = () => false,
): WorkspaceTools {
  const shipped = listPackages(project, "source", wantsEffects);
  if (shipped.tools.length > 0) return shipped;
  const aside = listPackages(project, "aside", wantsEffects);
  return aside.tools.length === 0
    ? shipped
    : {
        tools: aside.tools,
        warnings: [
          ...shipped.warnings,
          "The project's own source has no tools. These are in its examples, scripts or vendored code.",
        ],
      };
}

function listPackages(
  project: Project,
  role: "source" | "aside",
  wantsEffects: WantsEffects,
): WorkspaceTools {
  const parts = mapPackages(
    project,
    role,
    (inventory, folder) => listPackage(inventory, folder, wantsEffects),
    (error, folder) => ({
      tools: [],
      warnings: [`${folder} was left out. ${error.message}`],
    }),
  );
  const compare = (a: string, b: string): number =>
    Number(a > b) - Number(a < b);
  return {
    tools: parts
      .flatMap(({ tools }) => tools)
      .sort((a, b) => compare(a.name, b.name) || compare(a.file, b.file)),
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

function listPackage(
  inventory: Inventory,
  folder: string,
  wantsEffects: WantsEffects,
): WorkspaceTools {
  const broken = sourcesOf(inventory.project).excuseTsconfig();
  const addressIn = ({ file, line }: Pick<Span, "file" | "line">): string =>
    addressOfLine({ file: posix.join(folder, file), line });
  const unparsed = new Map(
    inventory.unparsed.map((problem) => [problem.file, problem]),
  );
  const rooted = <Each extends { file: string }>(each: Each): Each => ({
    ...each,
    file: posix.join(folder, each.file),
  });
  const unresolved = inventory.unresolved.map(addressIn);
  const tools = namedTools(inventory).map(({ name, tool, inFull }) => {
    const entry = toInventoryEntry(inFull, inventory.isRegistered(tool));
    const walk = wantsEffects(name) && walkOf(inventory, tool);
    return {
      ...rooted(entry),
      name,
      ...(walk && {
        effects: walk.effects.map(rooted),
        effectsGap: walk.gap ?? null,
      }),
    };
  });
  return {
    tools,
    warnings: [
      ...(broken
        ? [
            `Path aliases were not followed${folder === "." ? "" : ` in ${folder}`}. ${broken.message}`,
          ]
        : []),
      ...[...unparsed.values()].map(
        (problem) =>
          `${addressIn(problem)} does not parse, so its tools are not listed: ${problem.message}`,
      ),
      ...inventory.oversized.map(
        (file) =>
          `${posix.join(folder, file)} was not read: it has over ${MAX_CODE_CHARS.toLocaleString("en")} characters.`,
      ),
      ...(unresolved.length > 0
        ? [
            `Only running would show every tool that is offered at ${unresolved.join(", ")}.`,
          ]
        : []),
    ],
  };
}
