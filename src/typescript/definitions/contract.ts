import { Node } from "ts-morph";
import type { Contract, ToolSource } from "../../model/contract.js";
import { holderOf, keyOf } from "../syntax/nodes.js";
import { spanOf } from "../syntax/span.js";
import type { Evaluator } from "../values/evaluator.js";
import {
  constantOf,
  GAP,
  isNullish,
  textIn,
  UNDEFINED,
  type Value,
} from "../values/value.js";
import type { FieldValue } from "./fields.js";
import { readSchema } from "./schemas.js";

const FLAGS = ["isReadOnly", "isDestructive", "isConcurrencySafe"] as const;

/** A field as source has it. With no entry, the field is absent. */
export type ContractFields = Map<string, Pick<FieldValue, "node" | "value">>;

/** Turns a definition's values into plain data. `isHidden` says that an absent field may yet be supplied. */
export function toContract(
  evaluator: Evaluator,
  definition: Node,
  fields: ContractFields,
  isHidden: (field: string) => boolean,
): Contract & { source: ToolSource } {
  evaluator.refill();
  const source: ToolSource = {
    definition: spanOf(definition),
    fields: {},
    builders: {},
    identifier: identifierAt(definition),
  };
  const contract: Contract & { source: ToolSource } = { unknown: [], source };
  const read = (field: string, take: (value: Value) => boolean): void => {
    const { node, value = UNDEFINED } = fields.get(field) ?? {};
    if (node) source.fields[field] = spanOf(node);
    if (isNullish(value) ? isHidden(field) : !take(value))
      contract.unknown.push(field);
  };

  for (const field of ["name", "description", "title", "prompt"] as const) {
    read(field, (value) => {
      const text = textIn(value);
      if (text && text.value !== GAP) contract[field] = text.value;
      return text !== undefined && !text.isPartial;
    });
  }
  for (const field of ["inputSchema", "outputSchema"] as const) {
    read(field, (value) => {
      const { schema, unknown, nodes, builders, calls } = readSchema(
        evaluator,
        value,
        field,
      );
      contract[field] = schema;
      contract.unknown.push(...unknown);
      for (const [path, node] of nodes) source.fields[path] = spanOf(node);
      for (const [path, builder] of builders) source.builders[path] = builder;
      for (const [path, each] of calls)
        (source.calls ??= {})[path] = each.map(spanOf);
      return true;
    });
  }
  for (const field of FLAGS) {
    read(field, (value) => {
      const flag = constantOf(value);
      if (typeof flag === "boolean") contract[field] = flag;
      return typeof flag === "boolean";
    });
  }
  read("maxResultChars", (value) => {
    const cap = constantOf(value);
    if (typeof cap === "number") contract.maxResultChars = cap;
    return typeof cap === "number";
  });
  for (const [field, { node }] of fields)
    if (node) source.fields[field] ??= spanOf(node);
  return contract;
}

export function identifierAt(definition: Node): string | undefined {
  if (Node.isClassDeclaration(definition)) return definition.getName();
  const holder = holderAtTop(definition);
  return holder && (keyOf(holder) ?? "default");
}

/** The top-level variable or default export that is this value, through `.with(…)` and wrappers that take it first. */
export function holderAtTop(node: Node): Node | undefined {
  const holder = holderOf(node);
  if (Node.isExportAssignment(holder)) return holder;
  if (Node.isVariableDeclaration(holder))
    return Node.isSourceFile(holder.getVariableStatement()?.getParent())
      ? holder
      : undefined;
  const isWrapped = Node.isCallExpression(holder)
    ? node.getStart() <= (holder.getArguments()[0] ?? node).getStart()
    : Node.isPropertyAccessExpression(holder);
  return holder && isWrapped ? holderAtTop(holder) : undefined;
}
