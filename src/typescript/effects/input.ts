import { Node } from "ts-morph";
import type { GuardedTool, RepoTool } from "../../model/contract.js";
import { entriesOf } from "../../model/schema-nodes.js";
import { isFunction } from "../syntax/nodes.js";
import {
  choiceOf,
  type Literal,
  literalValue,
  perhaps,
  UNKNOWN,
  type Value,
} from "../values/value.js";
import type { Handler } from "./functions.js";

// A framework may hand the arguments over inside another object.
const ENVELOPES = [
  "params",
  "arguments",
  "args",
  "input",
  "context",
  "data",
  "body",
];

/** The schema says which arguments a handler can be given, and so which branches of a shared helper it can take. */
export function withInput(
  handler: Handler,
  { inputSchema, unknown }: GuardedTool | RepoTool,
): Handler {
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

  const valueAt = (key: string): Value => {
    const values = properties.get(key)?.enum;
    if (
      !Array.isArray(values) ||
      unknown.some((path) => path.startsWith(`inputSchema.properties.${key}`))
    )
      return UNKNOWN;
    const value = choiceOf(
      values.map((each) => literalValue(each as Literal["value"])),
    );
    return [inputSchema?.required].flat().includes(key)
      ? value
      : perhaps(value);
  };
  const input: Value = {
    kind: "object",
    members: new Map(
      [...ENVELOPES, ...properties.keys()].map((key) => [
        key,
        { node: undefined, get: () => valueAt(key) },
      ]),
    ),
    isPartial:
      Boolean(inputSchema?.additionalProperties) ||
      unknown.some((path) => /^inputSchema(\.properties)?$/.test(path)),
  };
  return { ...handler, args: [() => input, ...rest.map(() => () => UNKNOWN)] };
}
