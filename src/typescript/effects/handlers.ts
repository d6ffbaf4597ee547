import { Node } from "ts-morph";
import type { GuardedTool, RepoTool } from "../../model/contract.js";
import { entriesOf, type Schema } from "../../model/schema-nodes.js";
import type { Project } from "../../project/project.js";
import { remembered } from "../../util/collections.js";
import { mergedOf } from "../definitions/repo-tools.js";
import { nodeAt } from "../modules/sources.js";
import { isFunction, isInvocation, isWithin } from "../syntax/nodes.js";
import { type Evaluator, evaluatorOf } from "../values/evaluator.js";
import {
  choiceOf,
  type Literal,
  literalValue,
  type Member,
  perhaps,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import { Dispatch } from "./dispatch.js";
import { type Handler, handlersIn } from "./functions.js";

type Tool = GuardedTool | RepoTool;

const HOOKS = ["call", "validateInput", "checkPermissions"];

export function definitionOf(project: Project, tool: Tool): Node {
  return tool.form === "repo"
    ? mergedOf(tool).definition
    : nodeAt(project, tool.source.definition);
}

/** Finds the code behind each of a project's tools. */
export class Handlers {
  readonly #evaluator: Evaluator;
  readonly #dispatch: Dispatch;
  readonly #found = new Map<Tool, Handler[]>();

  constructor(project: Project, tools: () => readonly RepoTool[]) {
    this.#evaluator = evaluatorOf(project);
    this.#dispatch = new Dispatch(project, tools);
  }

  of(tool: Tool): Handler[] {
    return remembered(this.#found, tool, () => this.#find(tool));
  }

  #find(tool: Tool): Handler[] {
    const evaluator = this.#evaluator;
    evaluator.refill();
    const layers = layersOf(evaluator, tool).map((each) =>
      handlersIn(evaluator, each),
    );
    // A registration's own function serves every tool, so what it may do says nothing of this one.
    const held =
      tool.form === "guarded"
        ? layers.flat()
        : (layers.findLast(({ length }) => length > 0) ??
          this.#dispatch.of(tool));
    return held.map((handler) => withInput(handler, tool));
  }
}

/** What stands as a tool's handler, wrappers and all: in its registrations, and last in its definition. */
function layersOf(evaluator: Evaluator, tool: Tool): Value[] {
  const definition = definitionOf(evaluator.project, tool);
  const given = isInvocation(definition) ? definition.getArguments() : [];
  if (tool.form === "guarded") {
    const fields = evaluator.evaluate(given[0]);
    return HOOKS.map((key) => evaluator.member(fields, key));
  }
  const fields = mergedOf(tool)
    .readings.toSorted(
      (a, b) =>
        Number(isWithin(a.node, definition)) -
        Number(isWithin(b.node, definition)),
    )
    .flatMap(({ fields }) => fields.values.handler?.value ?? []);
  // What a package's wrapper gives is not known to be a function, so it is no field.
  return fields.length === 0 && given.length > 1
    ? [evaluator.evaluate(given.at(-1))]
    : fields;
}

/** The schema says which arguments a handler can be given, and so which branches of a shared helper it can take. */
function withInput(handler: Handler, { inputSchema, unknown }: Tool): Handler {
  const [first, ...rest] = isFunction(handler.node)
    ? handler.node.getParameters()
    : [];
  const properties = new Map(entriesOf(inputSchema?.properties));
  const pattern = first?.getNameNode();
  const isInput = Node.isObjectBindingPattern(pattern)
    ? pattern
        .getElements()
        .some((each) =>
          properties.has(
            (each.getPropertyNameNode() ?? each.getNameNode()).getText(),
          ),
        )
    : /^(args|input|params)$/.test(pattern?.getText() ?? "");
  if (!isInput || first?.isRestParameter() || properties.size === 0)
    return handler;
  const member = (key: string, { enum: values }: Schema): Member => {
    const value =
      Array.isArray(values) &&
      !unknown.some((path) => path.startsWith(`inputSchema.properties.${key}`))
        ? choiceOf(values.map((each) => literalValue(each as Literal["value"])))
        : UNKNOWN;
    return {
      node: undefined,
      get: () =>
        value === UNKNOWN || [inputSchema?.required].flat().includes(key)
          ? value
          : perhaps(value),
    };
  };
  // A framework may hand the arguments over inside another object.
  const wrappers = [
    "params",
    "arguments",
    "args",
    "input",
    "context",
    "data",
    "body",
  ].map((key): [string, Member] => [
    key,
    { node: undefined, get: () => UNKNOWN },
  ]);
  const input: Value = {
    kind: "object",
    members: new Map([
      ...wrappers,
      ...[...properties].map(([key, schema]): [string, Member] => [
        key,
        member(key, schema),
      ]),
    ]),
    isPartial: unknown.some((path) =>
      /^inputSchema(\.properties)?$/.test(path),
    ),
  };
  return { ...handler, args: [() => input, ...rest.map(() => () => UNKNOWN)] };
}
