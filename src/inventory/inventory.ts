import {
  type GuardedTool,
  isUnknown,
  type ProjectTool,
  type RepoTool,
  type Span,
  type ToolOutline,
} from "../model/contract.js";
import type { FileRole } from "../project/files.js";
import type { Project } from "../project/project.js";
import { findGuardedTools } from "../typescript/definitions/guarded.js";
import { findRepoTools } from "../typescript/definitions/repo-tools.js";
import { sourcesOf } from "../typescript/modules/sources.js";
import { registrationOfGuarded } from "../typescript/registrations/registered.js";
import { ToolUses } from "../typescript/registrations/uses.js";
import { cannotParse, type SyntaxProblem } from "../typescript/syntax/parse.js";
import { once } from "../util/collections.js";

/** The project's tools as its draft has them now. */
export function inventoryOf(project: Project): Inventory {
  return sourcesOf(project).untilChanged(
    Inventory,
    () => new Inventory(project),
  );
}

/** The one place that finds a project's tools. It runs none of their code, and each part is read on first use. */
export class Inventory {
  readonly project: Project;
  readonly #role: FileRole;
  readonly #found = once(() => findGuardedTools(this.project));
  readonly #guarded = once(() =>
    this.#found().tools.map((each) => each.read()),
  );
  readonly #repo = once(() =>
    findRepoTools(
      this.project,
      this.project.files.withRole(this.#role),
      this.#found().tools,
    ),
  );
  readonly #uses = once(() => new ToolUses(this.project, this.guarded));

  /** `role` says which files are searched for tools in the repo's form. */
  constructor(project: Project, role: FileRole = "source") {
    this.project = project;
    this.#role = role;
  }

  get tools(): ProjectTool[] {
    return [...this.guarded, ...this.#repo().tools];
  }

  /** The tools in a framework's form, or the repo's own. */
  get repo(): RepoTool[] {
    return this.#repo().tools;
  }

  /** As `repo`, without searching these files. A tool of another file may then seem less surely offered. */
  repoOutside(skipped: ReadonlySet<string>): RepoTool[] {
    const paths = this.project.files
      .withRole(this.#role)
      .filter((path) => !skipped.has(path));
    return findRepoTools(this.project, paths, this.#found().tools).tools;
  }

  /** The tools that run on our runtime. */
  get guarded(): GuardedTool[] {
    return this.#guarded();
  }

  /** Every tool's name and place, for a command that needs no more. */
  get outlines(): ToolOutline[] {
    const repo = this.#repo().tools.map((tool) =>
      isUnknown(tool, "name") ? { ...tool, name: undefined } : tool,
    );
    return [...this.#found().tools, ...repo];
  }

  /** Where the guarded tools are exported and used. */
  get uses(): ToolUses {
    return this.#uses();
  }

  /** The registrations and lists of which source does not show every tool. */
  get unresolved(): Span[] {
    return this.#repo().unresolved;
  }

  /** The files that may hold tools and do not parse, each with its first error. */
  get unparsed(): SyntaxProblem[] {
    return [...this.#found().unparsed, ...this.#repo().unparsed];
  }

  /** The files that were left out for their length. */
  get oversized(): string[] {
    return this.#repo().oversized;
  }

  /** For a command that must see every guarded tool, or stop. */
  assertGuardedParse(): void {
    const [problem] = this.#found().unparsed;
    if (problem) throw cannotParse(problem);
  }

  /** Whether the model is offered a tool; `null` where source cannot tell. */
  isRegistered(tool: ProjectTool): boolean | null {
    return tool.form === "repo"
      ? tool.registered
      : registrationOfGuarded(this.uses, tool);
  }

  named(name: string): ToolOutline | undefined {
    return this.#byName().get(name);
  }

  readonly #byName = once(
    () => new Map(this.outlines.toReversed().map((tool) => [tool.name, tool])),
  );
}
