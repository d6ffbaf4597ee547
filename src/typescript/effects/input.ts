import { Node } from "ts-morph";
import type { ProjectTool } from "../../model/contract.js";
import { entriesOf } from "../../model/schema-nodes.js";
import { remembered } from "../../util/collections.js";
import { isFunction } from "../syntax/nodes.js";
import {
  choiceOf,
  type Literal,
  literalValue,
  type Member,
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

/** The values that an argument can have, where the schema lists them. */
type Enum = Literal["value"][] | undefined;

/** The schema says which arguments a handler can be given, and so which branches of a shared helper it can take. */
export function withInput(
  handler: Handler,
  { inputSchema, unknown }: ProjectTool,
  inputs: Map<string, Value>,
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

  const enums = [...properties].map(
    ([key, { enum: values }]): [string, Enum] => {
      if (
        !Array.isArray(values) ||
        unknown.some((path) => path.startsWith(`inputSchema.properties.${key}`))
      )
        return [key, undefined];
      const isRequired = [inputSchema?.required].flat().includes(key);
      return [
        key,
        [...(values as Literal["value"][]), ...(isRequired ? [] : [undefined])],
      ];
    },
  );
  const isPartial =
    Boolean(inputSchema?.additionalProperties) ||
    unknown.some((path) => /^inputSchema(\.properties)?$/.test(path));
  // Tools that take the same arguments share the summaries of what they call.
  const input = remembered(inputs, JSON.stringify([enums, isPartial]), () =>
    inputOf(enums, isPartial),
  );
  return { ...handler, args: [() => input, ...rest.map(() => () => UNKNOWN)] };
}

function inputOf(enums: [string, Enum][], isPartial: boolean): Value {
  const members = [
    ...ENVELOPES.map((key): [string, Enum] => [key, undefined]),
    ...enums,
  ].map(([key, values]): [string, Member] => {
    const value = values
      ? choiceOf(values.map((each) => literalValue(each)))
      : UNKNOWN;
    return [key, { node: undefined, get: () => value }];
  });
  return { kind: "object", members: new Map(members), isPartial };
}
