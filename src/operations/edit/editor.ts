import { peersOf } from "../../forms/repo/choose-sibling.js";
import { KNOWN_FRAMEWORKS } from "../../frameworks/index.js";
import { handlersOf } from "../../inventory/effects.js";
import { findTool } from "../../inventory/find-tool.js";
import { inventoryOf } from "../../inventory/inventory.js";
import { siblingsOf } from "../../inventory/siblings.js";
import { DEFAULT_MAX_RESULT_CHARS } from "../../model/choices.js";
import {
  addressOfLine,
  fileOf,
  type FoundTool,
  isInSpan,
  labelOf,
  type ProjectTool,
} from "../../model/contract.js";
import { safetyFlagsOf } from "../../model/summary.js";
import type { ToolSpec } from "../../model/tool-spec.js";
import { isGenerated, regenerateHint } from "../../project/generated.js";
import { readLintRules } from "../../project/lint.js";
import type { Project } from "../../project/project.js";
import type { Handler } from "../../typescript/effects/functions.js";
import { applyEdits } from "../../typescript/edit/splice.js";
import type { Revision, Subject } from "../../typescript/revise/subject.js";
import { readerOf } from "../../typescript/revise/uses.js";
import type { Style } from "../../typescript/style/style.js";
import { isWithin } from "../../typescript/syntax/nodes.js";
import { spanOf } from "../../typescript/syntax/span.js";
import { refused } from "../../util/errors.js";

/** What source shows of a tool, as the spec that `add` would make it from. */
export function specOf(tool: FoundTool): ToolSpec {
  return {
    name: labelOf(tool),
    description: tool.description ?? "",
    inputSchema: tool.inputSchema ?? {},
    pagination: "none",
    responseFormat: "json",
    examples: [],
    env: [],
    ...safetyFlagsOf(tool),
    maxResultChars: tool.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS,
    validate: false,
    permissions: false,
  };
}

function subjectOf(project: Project, tool: ProjectTool, style: Style): Subject {
  if (tool.form === "guarded") return { project, tool, style };
  const siblings = siblingsOf(project);
  const sibling = siblings.all.find((each) => each.tool === tool);
  if (!sibling)
    throw refused(
      "unknown_field",
      `${labelOf(tool)}, at ${addressOfLine(tool.source.definition)}, is made by a package or named as the app runs, so it cannot be edited.`,
      "Change it there by hand.",
    );
  const spec = specOf(tool);
  const cloning = {
    spec,
    title: spec.name,
    sibling,
    siblings,
    set: new Map<string, string>(),
    dir: undefined,
    framework: KNOWN_FRAMEWORKS.find(({ id }) => id === tool.framework),
    peers: peersOf(siblings, sibling, spec),
    lint: readLintRules(project),
  };
  return { project, tool, style, cloning };
}

/** Changes one tool a step at a time. After each, the inventory must show that nothing else has changed. */
export class Editor {
  readonly project: Project;
  readonly name: string;
  readonly style: Style;
  readonly notes: string[] = [];
  #subject: Subject | undefined;

  constructor(project: Project, tool: ProjectTool, style: Style) {
    this.project = project;
    this.name = labelOf(tool);
    this.style = style;
  }

  get tool(): ProjectTool {
    return findTool(inventoryOf(this.project), this.name);
  }

  get others(): ProjectTool[] {
    const own = this.tool;
    return inventoryOf(this.project).tools.filter((each) => each !== own);
  }

  get subject(): Subject {
    if (this.#subject?.tool !== this.tool)
      this.#subject = subjectOf(this.project, this.tool, this.style);
    return this.#subject;
  }

  /** The functions that run when it is called. Its `own` serve no other tool. */
  get handlers(): Record<"own" | "all", Handler["node"][]> {
    const { tool, cloning } = this.subject;
    const all = handlersOf(inventoryOf(this.project), tool).map(
      ({ node }) => node,
    );
    const own = all.filter((each) =>
      cloning
        ? cloning.sibling.pieces.some(({ node }) => isWithin(each, node))
        : isInSpan(spanOf(each), tool.source.definition),
    );
    return { own, all };
  }

  /** `what` names the field in an error. `holds` says whether the tool, read again, is as asked. */
  apply(
    what: string,
    { edits, at }: Revision,
    holds: (subject: Subject) => boolean,
  ): void {
    const { project, name, tool, others } = this;
    const span = spanOf(at);
    const shared = (user: string): Error =>
      refused(
        "shared_field",
        `${name} shares ${what}, at ${addressOfLine(span)}, with ${user}.`,
        `To change both, edit it there. To change only ${name}, give it a copy of its own first. Nothing was written.`,
      );
    if (edits.length > 0 && isGenerated(project, span.file))
      throw refused(
        "generated_file",
        `${span.file} is generated, so an edit to it would be lost.`,
        `Change what it is made from, then ${regenerateHint(project, span.file)}`,
      );
    // A tool that source does not show whole would not be seen to change.
    const hidden = others.filter(({ unknown }) => unknown.length > 0);
    const reader = edits.length > 0 && readerOf(project, at, hidden);
    if (reader) throw shared(labelOf(reader));

    applyEdits(project, edits);
    const now = new Set(inventoryOf(project).tools.map(printOf));
    const changed = others.find((each) => !now.has(printOf(each)));
    if (changed) throw shared(labelOf(changed));
    const isFound = inventoryOf(project).tools.some(
      (each) => labelOf(each) === name,
    );
    if (isFound && !isSame(tool.outputSchema, this.tool.outputSchema))
      throw shared("its own output schema");
    if (!isFound || !holds(this.subject))
      throw refused(
        "unsafe_edit",
        `With ${what} edited at ${addressOfLine(span)}, ${name} does not read back as asked, so other code has a say in it.`,
        `Make the change by hand, and see the result with create-agent-tool list ${name}. Nothing was written.`,
      );
  }
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function printOf(tool: ProjectTool): string {
  return JSON.stringify({ ...tool, source: fileOf(tool) });
}
