import { Node } from "ts-morph";
import type { ProjectTool, RepoTool } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import type { FieldValue } from "../definitions/fields.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { heldBy } from "../modules/bindings.js";
import { nodeAt } from "../modules/sources.js";
import { isInvocation, isWithin } from "../syntax/nodes.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import { membersOfValue, type Value } from "../values/value.js";
import { Dispatch } from "./dispatch.js";
import { type Handler, handlersIn } from "./functions.js";
import { withInput } from "./input.js";

/** What stands as a handler in one place, wrappers and all. */
type Layer = Pick<FieldValue, "node" | "value">;

interface Code {
  own: Handler[];
  /** What a registration puts around it. That serves every tool, so what it may do says nothing of this one. */
  outer: Handler[];
  written: Node[];
}

const HOOKS = ["call", "validateInput", "checkPermissions"];

export function definitionOf(project: Project, tool: ProjectTool): Node {
  return tool.form === "repo"
    ? mergedOf(tool).definition
    : nodeAt(project, tool.source.definition);
}

/** Finds the code behind each of a project's tools. */
export class Handlers {
  readonly #evaluator: Evaluator;
  readonly #dispatch: Dispatch;
  readonly #inputs = new Map<string, Value>();
  readonly #found = new Map<ProjectTool, Code>();

  constructor(project: Project, tools: () => readonly RepoTool[]) {
    this.#evaluator = evaluatorOf(project);
    this.#dispatch = new Dispatch(project, tools);
  }

  of(tool: ProjectTool): Handler[] {
    return this.#codeOf(tool).own;
  }

  /** Also the functions that its registrations put around it. A guarded tool's hooks are fields, and are left out. */
  withOuter(tool: ProjectTool): Handler[] {
    const { own, outer } = this.#codeOf(tool);
    return tool.form === "guarded" ? own.slice(0, 1) : [...own, ...outer];
  }

  /** The expressions that are written as its handler. */
  writtenOf(tool: ProjectTool): Node[] {
    return this.#codeOf(tool).written;
  }

  #codeOf(tool: ProjectTool): Code {
    return remembered(this.#found, tool, () => {
      const evaluator = this.#evaluator;
      evaluator.refill();
      const layers = layersOf(evaluator, tool);
      const functions = layers.map(({ value }) => handlersIn(evaluator, value));
      const [main = [], ...others] =
        tool.form === "guarded"
          ? functions
          : functions.filter(({ length }) => length > 0);
      // The hooks alone would pass for the whole of a tool whose `call` is not shown.
      const own =
        tool.form === "guarded"
          ? main.length > 0
            ? functions.flat()
            : []
          : main.length > 0
            ? main
            : this.#dispatch.of(tool);
      return {
        own: own.map((handler) => withInput(handler, tool, this.#inputs)),
        outer: others
          .flat()
          .filter(({ node }) => !own.some((each) => each.node === node)),
        written: [...layers, ...own].flatMap((each) =>
          "value" in each
            ? each.node
              ? (heldBy(each.node) ?? [])
              : []
            : (each.written ?? []),
        ),
      };
    });
  }
}

/** A tool's handler in its definition, and then in each of its registrations. */
function layersOf(evaluator: Evaluator, tool: ProjectTool): Layer[] {
  const definition = definitionOf(evaluator.project, tool);
  const given = isInvocation(definition) ? definition.getArguments() : [];
  if (tool.form === "guarded") {
    const fields = membersOfValue(evaluator.evaluate(given[0]));
    return HOOKS.map((key) => ({
      node: fields.members.get(key)?.node,
      value: evaluator.member(fields, key),
    }));
  }
  const layers = mergedOf(tool)
    .readings.toSorted(
      (a, b) =>
        Number(isWithin(a.node, definition)) -
        Number(isWithin(b.node, definition)),
    )
    .toReversed()
    .flatMap(({ fields }) => fields.values.handler ?? []);
  const last = given.length > 1 ? given.at(-1) : undefined;
  // What a package's wrapper gives is not known to be a function, so it is no field.
  if (layers.length === 0)
    return last ? [{ node: last, value: evaluator.evaluate(last) }] : [];
  return layers.map(({ node, value }) => ({ node: node ?? last, value }));
}
