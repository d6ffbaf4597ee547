import type { Node } from "ts-morph";
import type { GuardedTool, RepoTool } from "../../model/contract.js";
import type { Project } from "../../project/project.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { nodeAt } from "../modules/sources.js";
import { isInvocation } from "../syntax/nodes.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import type { Value } from "../values/value.js";
import { Dispatch } from "./dispatch.js";
import { type Handler, handlersIn } from "./functions.js";

const HOOKS = ["call", "validateInput", "checkPermissions"];

export function definitionOf(
  project: Project,
  tool: GuardedTool | RepoTool,
): Node {
  return tool.form === "repo"
    ? mergedOf(tool).definition
    : nodeAt(project, tool.source.definition);
}

/** Finds the code behind each of a project's tools. */
export class Handlers {
  readonly #evaluator: Evaluator;
  readonly #dispatch: Dispatch;

  constructor(project: Project, tools: () => readonly RepoTool[]) {
    this.#evaluator = evaluatorOf(project);
    this.#dispatch = new Dispatch(project, tools);
  }

  of(tool: GuardedTool | RepoTool): Handler[] {
    const evaluator = this.#evaluator;
    evaluator.refill();
    const held = this.valuesOf(tool).flatMap((each) =>
      handlersIn(evaluator, each),
    );
    return held.length > 0 || tool.form === "guarded"
      ? held
      : this.#dispatch.of(tool);
  }

  /** What the definition gives as its handler, wrappers and all. */
  valuesOf(tool: GuardedTool | RepoTool): Value[] {
    const evaluator = this.#evaluator;
    const definition = definitionOf(evaluator.project, tool);
    const given = isInvocation(definition) ? definition.getArguments() : [];
    if (tool.form === "guarded")
      return HOOKS.map((key) =>
        evaluator.member(evaluator.evaluate(given[0]), key),
      );
    const fields = mergedOf(tool).readings.flatMap(
      ({ fields }) => fields.values.handler?.value ?? [],
    );
    // What a package's wrapper gives is not known to be a function, so it is no field.
    const last = given.length > 1 ? [evaluator.evaluate(given.at(-1))] : [];
    return fields.length > 0 ? [...new Set(fields)] : last;
  }
}
