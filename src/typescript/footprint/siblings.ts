import { Node } from "ts-morph";
import {
  isUnknown,
  type RepoTool,
  type ToolOutline,
} from "../../model/contract.js";
import { words } from "../../model/name.js";
import { folded } from "../../model/renaming.js";
import { type SafetyClass, safetyClassOf } from "../../model/safety.js";
import { asVerb } from "../../model/verbs.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { membersIn } from "../edit/remove-splices.js";
import { Footprint } from "./footprint.js";

/** The tools that the repo has written itself, each traced on first use. */
export class Siblings {
  readonly project: Project;
  readonly all: Footprint[];
  readonly #named = new Map<Node, Set<string>>();

  constructor(
    project: Project,
    tools: readonly RepoTool[],
    outlines: readonly ToolOutline[],
  ) {
    this.project = project;
    this.all = tools
      .filter(
        (tool) =>
          !isUnknown(tool, "name") && !mergedOf(tool).readings[0].isReadyMade,
      )
      .map((tool) => new Footprint(project, tool, outlines));
  }

  get names(): string[] {
    return [...new Set(this.all.map(({ name }) => name))];
  }

  ofClass(wanted: SafetyClass): Footprint[] {
    return this.all.filter(({ tool }) => safetyClassOf(tool) === wanted);
  }

  /** The tools that some code names, in any case and by their identifiers too. */
  namedIn(node: Node): Set<string> {
    return remembered(this.#named, node, () => {
      const text = (node.getText().match(/[\w-]+/g) ?? [])
        .map(folded)
        .join(" ");
      return new Set(
        this.all
          .filter(({ name, tool }) =>
            [name, tool.source.identifier, withoutService(name)].some(
              (each) =>
                each && each !== "default" && text.includes(folded(each)),
            ),
          )
          .map(({ name }) => name),
      );
    });
  }

  /** Whether at least half of a list's members name a tool. */
  isListOfTools(container: Node): boolean {
    const members = membersIn(container);
    return (
      members.filter((each) => this.namedIn(each).size > 0).length * 2 >=
      members.length
    );
  }
}

/** Code often leaves out the word in front. One word alone would match too much. */
function withoutService(name: string): string | undefined {
  const [service = "", ...rest] = words(name);
  return rest.length > 1 && !asVerb(service) ? rest.join("") : undefined;
}
