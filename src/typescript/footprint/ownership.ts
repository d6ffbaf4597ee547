import { posix } from "node:path";
import { Node } from "ts-morph";
import {
  fileOf,
  isInSpan,
  labelOf,
  type RepoTool,
  type ToolOutline,
} from "../../model/contract.js";
import { words } from "../../model/name.js";
import { isNamedAfter, isNamedOnlyAfter } from "../../model/renaming.js";
import { stemOf } from "../../project/files.js";
import type { Project } from "../../project/project.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { sourcesOf } from "../modules/sources.js";
import { spanOf } from "../syntax/span.js";
import { loadersOf } from "./exports.js";
import { moduleStatements } from "./pieces.js";

/** What names, files and places say of which code is one tool's. */
export class Ownership {
  readonly project: Project;
  readonly tool: RepoTool;
  readonly name: string;
  readonly definition: Node;
  readonly #others: readonly ToolOutline[];

  constructor(project: Project, tool: RepoTool, all: readonly ToolOutline[]) {
    this.project = project;
    this.tool = tool;
    this.name = labelOf(tool);
    this.definition = mergedOf(tool).definition;
    this.#others = all.filter(
      ({ source }) => !isInSpan(source.definition, tool.source.definition),
    );
  }

  isOwnFolder(folder: string): boolean {
    if (folder === ".") return false;
    const test =
      // With no other tool, half a name may as well be the app's.
      folder === posix.dirname(fileOf(this.tool)) && this.#others.length > 0
        ? isNamedAfter
        : isNamedOnlyAfter;
    const stem = stemOf(fileOf(this.tool));
    // `orders/get-order.ts` lies in a group's folder, though it is the first there.
    const isGroup =
      this.isNamed(stem) &&
      !this.isNamed(posix.basename(folder), isNamedOnlyAfter);
    // `web/index.ts`, where the folders beside it hold a tool each.
    const isIndexed =
      stem === "index" &&
      folder === posix.dirname(fileOf(this.tool)) &&
      this.#others.some(
        (other) =>
          posix.dirname(posix.dirname(fileOf(other))) === posix.dirname(folder),
      );
    return (
      !isGroup &&
      (isIndexed || this.isNamed(posix.basename(folder), test)) &&
      !this.#others.some((other) => fileOf(other).startsWith(`${folder}/`))
    );
  }

  /** A module of the tool's exact name, where most tools have one: a loader finds it by that name. */
  companions(): Node[] {
    const { project, name } = this;
    const paths = project.files.withRole("source");
    return paths
      .filter(
        (path) =>
          stemOf(path) === name &&
          path !== fileOf(this.tool) &&
          this.mayBeOwnFile(path),
      )
      .filter((path) => {
        const beside = new Set(
          paths
            .filter((each) => posix.dirname(each) === posix.dirname(path))
            .map(stemOf),
        );
        const count = this.#others.filter((other) =>
          beside.has(other.name ?? ""),
        ).length;
        return (
          count * 2 >= this.#others.length &&
          loadersOf(project, path).importers.length === 0
        );
      })
      .flatMap((path) => moduleStatements(sourcesOf(project).get(path)));
  }

  mayBeOwnFile(path: string): boolean {
    if (this.#others.some((other) => fileOf(other) === path)) return false;
    if (this.isOwnFolder(posix.dirname(path))) return true;
    return path === fileOf(this.tool)
      ? Node.isSourceFile(this.definition) ||
          this.tool.source.identifier === "default" ||
          this.isNamed(stemOf(path)) ||
          this.#isOneOfFileEach(path)
      : this.isNamed(stemOf(path), isNamedOnlyAfter);
  }

  /** As `bar.ts` is for `draw_bar_chart`, where each file beside it holds one tool. */
  #isOneOfFileEach(path: string): boolean {
    const beside = this.#others
      .map(fileOf)
      .filter((file) => posix.dirname(file) === posix.dirname(path));
    return (
      beside.length > 1 &&
      new Set(beside).size === beside.length &&
      words(stemOf(path)).every((word) => words(this.name).includes(word))
    );
  }

  /** By the name that the model sees, or the one that its code goes by. */
  isNamed(text: string | undefined, test = isNamedAfter): boolean {
    return (
      text !== undefined &&
      [this.name, this.tool.source.identifier].some(
        (name) => name && test(text, name),
      )
    );
  }

  holdsOther(node: Node): boolean {
    const span = spanOf(node);
    return this.#others.some(({ source }) => isInSpan(source.definition, span));
  }

  isInOther(node: Node): boolean {
    const span = spanOf(node);
    return this.#others.some(({ source }) => isInSpan(span, source.definition));
  }
}
