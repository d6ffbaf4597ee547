import { Node, SyntaxKind } from "ts-morph";
import type { JsonSchema } from "../../model/json-schema.js";
import { literal } from "../../util/literal.js";
import { isObjectSchema } from "../definitions/schemas.js";
import type { Footprint } from "../footprint/footprint.js";
import { evaluate, ownValue, slotFor, slotsOf } from "../footprint/slots.js";
import { bindingOf, valueBehind } from "../modules/bindings.js";
import {
  descendantsOf,
  isFunction,
  isSpread,
  propertyOf,
  returnsOf,
  rootOf,
  stringOf,
  unwrap,
  valueOf,
} from "../syntax/nodes.js";
import { declarationOf } from "../syntax/scope.js";
import { lineOf } from "../syntax/span.js";
import { lastCallOf } from "../values/value.js";
import { isZod } from "../zod/chain.js";
import { commonTo } from "./guards.js";
import { type Notation, printSchema } from "./print-schema.js";
import { cannotFollow, type Cloning } from "./request.js";

type Kind = Notation["kind"];

/** The expression that is a tool's schema, inside any call that converts it. */
function schemaNodeOf(tool: Footprint, value: Node): Node {
  const node = ownValue(tool, value);
  const isName = (each: Node): boolean =>
    Node.isIdentifier(each) || Node.isPropertyAccessExpression(each);
  if (Node.isPropertyAccessExpression(node) && node.getName() === "shape")
    return isName(ownValue(tool, node.getExpression()))
      ? node
      : schemaNodeOf(tool, node.getExpression());
  // A function of the tool's own may give the schema.
  const maker = Node.isCallExpression(node)
    ? ownValue(tool, node.getExpression())
    : undefined;
  const [made, another] = isFunction(maker) ? returnsOf(maker) : [];
  if (made && !another) return schemaNodeOf(tool, made);
  const [first] = Node.isCallExpression(node) ? node.getArguments() : [];
  if (!first || !isObjectSchema(evaluate(tool, first))) return node;
  const callee = Node.isCallExpression(node) ? node.getExpression() : node;
  const method = Node.isPropertyAccessExpression(callee)
    ? callee.getName()
    : undefined;
  const builds = method !== undefined && !/json/i.test(method);
  // In `z.object(shape)`, the handler may use the shape too.
  const isOwnShape =
    isName(unwrap(first)) &&
    !isName(ownValue(tool, first)) &&
    method === "object";
  return builds && !isOwnShape ? node : schemaNodeOf(tool, first);
}

/** Whether the tool's schema is written for it alone, and shows how schemas are written. */
export function hasOwnSchema(tool: Footprint): boolean {
  const slot = slotFor(tool, "inputSchema");
  const node = slot && schemaNodeOf(tool, slot.value);
  return (
    node !== undefined &&
    !Node.isIdentifier(node) &&
    kindOf(tool, node) !== undefined
  );
}

/** Whether the tool's input is described in JSON Schema, which gives its handler no type. */
export function takesJsonSchema(tool: Footprint): boolean {
  const slot = slotFor(tool, "inputSchema");
  const kind = slot && kindOf(tool, schemaNodeOf(tool, slot.value));
  return kind === "json" || kind === "properties";
}

/** Writes a schema in place of one of the sibling's. */
export function fillSchema(
  cloning: Cloning,
  value: Node,
  schema: JsonSchema,
  isInput: boolean,
): void {
  const { sibling, printer } = cloning;
  const node = schemaNodeOf(sibling, value);
  const spreads = (tool: Footprint): Node[] => {
    const own = slotFor(tool, "inputSchema");
    return own ? fieldsOf(schemaNodeOf(tool, own.value)).filter(isSpread) : [];
  };
  const common = commonTo(
    cloning.peers,
    (tool) => new Set(spreads(tool).map((each) => each.getText())),
  );
  // A spread that nearly every tool has is the repo's, such as the connection to use.
  const share = (spread: Node): number =>
    cloning.peers.filter((tool) =>
      spreads(tool).some((each) => each.getText() === spread.getText()),
    ).length / cloning.peers.length;
  const kept = isInput
    ? spreads(sibling).filter(
        (each) => common.has(each.getText()) && share(each) >= 0.8,
      )
    : [];
  printer.replace(node, () => {
    const code = printSchema(
      schema,
      notationOf(cloning, node),
      kept.map((each) => printer.print(each)),
    );
    return (
      cloning.onValue?.(isInput ? "inputSchema" : "outputSchema", code) ?? code
    );
  });
}

/** A schema for a place where the sibling has none. */
export function newSchema(cloning: Cloning, schema: JsonSchema): string {
  return printSchema(schema, notationOf(cloning, undefined));
}

export function notationOf(cloning: Cloning, own: Node | undefined): Notation {
  const { sibling, peers, printer, framework, report } = cloning;
  const models = [
    ...(own ? [{ tool: sibling, node: own }] : []),
    ...peers.flatMap((tool) => {
      const slot = slotFor(tool, "inputSchema");
      return slot ? { tool, node: schemaNodeOf(tool, slot.value) } : [];
    }),
  ];
  const model = models.find(({ tool, node }) => kindOf(tool, node));
  const usual =
    Node.isObjectLiteralExpression(own) || framework?.hints ? "shape" : "zod";
  const kind = (model && kindOf(model.tool, model.node)) ?? usual;
  if (!model && own && !Node.isObjectLiteralExpression(own))
    throw cannotFollow(
      `The schema at ${lineOf(own)} is not in zod, TypeBox or JSON Schema as far as source shows.`,
    );
  const written = model && valueBehind(sibling.project, model.node);

  if (kind === "typebox")
    return {
      kind,
      builder: printer.print(rootOf(written ?? sibling.definition)),
    };
  if (kind === "json" || kind === "properties") {
    const object = written?.asKind(SyntaxKind.ObjectLiteralExpression);
    const [field] = fieldsOf(object)
      .map((each) => unwrap(valueOf(each)))
      .filter(Node.isObjectLiteralExpression);
    const typed = kind === "json" ? object : field;
    const type = typed && propertyOf(typed, "type");
    const isConst = type?.getText().endsWith("as const") === true;
    const typeName = (name: string): string => {
      if (Node.isPropertyAccessExpression(type))
        return `${printer.print(type.getExpression())}.${name.toUpperCase()}`;
      return (
        literal(
          /^[A-Z]+$/.test(stringOf(type) ?? "") ? name.toUpperCase() : name,
        ) + (isConst && name === "object" ? " as const" : "")
      );
    };
    const isStrict = slotsOf(sibling).all.some(
      ({ key, value }) => key === "strict" && value.getText() === "true",
    );
    return {
      kind,
      typeName,
      isStrict,
      isClosed:
        (object && propertyOf(object, "additionalProperties"))?.getText() ===
        "false",
    };
  }

  const library = models
    .map(({ node }) => valueBehind(sibling.project, node))
    .flatMap((node) =>
      [node, ...descendantsOf(node, SyntaxKind.CallExpression)].map(rootOf),
    )
    .find((root) => /^(z|zod|z\d)$/.test(root.getText()));
  report.needsZod ||= !library;
  const from =
    (library && bindingOf(declarationOf(library))?.specifier) ?? "zod";
  const isZod4 =
    from.endsWith("/v4") ||
    (from === "zod" &&
      sibling.project.packages.version("zod")?.startsWith("4.") === true);
  return {
    kind,
    dialect: {
      z: library ? printer.print(library) : "z",
      isZod3: !isZod4,
      isStrict: framework?.isStrict === true,
    },
  };
}

function kindOf(tool: Footprint, node: Node): Kind | undefined {
  const value = evaluate(tool, node);
  if (isZod(value)) return "zod";
  if (value.kind !== "object")
    return lastCallOf(value)?.name === "Object" ? "typebox" : undefined;
  const fields = [...value.members.values()].map(({ get }) => get());
  if (fields.some(isZod)) return "shape";
  const type = value.members.get("type")?.get();
  if (type && type.kind !== "object") return "json";
  return fields.some(({ kind }) => kind === "object")
    ? "properties"
    : undefined;
}

/** The members of the object that lists a schema's fields. */
function fieldsOf(node: Node | undefined): Node[] {
  const [object] = [
    node,
    ...descendantsOf(node, SyntaxKind.ObjectLiteralExpression),
  ].filter(Node.isObjectLiteralExpression);
  const properties =
    object &&
    stringOf(propertyOf(object, "type")) === "object" &&
    propertyOf(object, "properties");
  return properties ? fieldsOf(properties) : (object?.getProperties() ?? []);
}
