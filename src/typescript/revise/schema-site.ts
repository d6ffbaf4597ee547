import { Node, type ObjectLiteralExpression, SyntaxKind } from "ts-morph";
import type { Project } from "../../project/project.js";
import { valueBehind } from "../modules/bindings.js";
import {
  isFunction,
  lastName,
  propertyOf,
  returnsOf,
} from "../syntax/nodes.js";
import { evaluatorOf } from "../values/evaluator.js";
import { isZod } from "../zod/chain.js";

/** Where the fields of one object schema are written. */
export interface SchemaSite {
  /** The builder's call, or the literal. It shows the notation. */
  schema: Node;
  /** JSON Schema may leave `properties` out. */
  fields: ObjectLiteralExpression | undefined;
  /** The literal that has `type` and `required`, in JSON Schema. */
  keywords?: ObjectLiteralExpression;
}

const TAKES_FIELDS = /^((strict|loose)?object|(safe)?extend)$/i;
const WRAPS = /json_?schema|schema$|^(array|optional|nullable|preprocess)$/i;
const MAX_HOPS = 40;

/** Follows a schema through names, converters, lists and zod's methods, to the literal that a new field would join. */
export function siteOf(
  project: Project,
  value: Node,
  hops = 0,
): SchemaSite | undefined {
  const node = valueBehind(project, value);
  const next = (inner: Node | undefined): SchemaSite | undefined =>
    inner && hops < MAX_HOPS ? siteOf(project, inner, hops + 1) : undefined;
  if (Node.isPropertyAccessExpression(node))
    return node.getName() === "shape" ? next(node.getExpression()) : undefined;
  if (Node.isObjectLiteralExpression(node)) {
    if (!hasKeywords(project, node)) return { schema: node, fields: node };
    const items = propertyOf(node, "items");
    if (items) return next(items);
    const properties = propertyOf(node, "properties");
    const fields = properties && objectBehind(project, properties);
    return properties && !fields
      ? undefined
      : { schema: node, fields, keywords: node };
  }
  if (!Node.isCallExpression(node)) return undefined;

  const callee = node.getExpression();
  const name = lastName(callee) ?? "";
  const last = node.getArguments().at(name === "preprocess" ? 1 : 0);
  if (last && TAKES_FIELDS.test(name)) {
    const fields = next(last)?.fields;
    return fields && { schema: node, fields };
  }
  if (last && WRAPS.test(name)) return next(last);
  const maker = valueBehind(project, callee);
  const [made, another] = isFunction(maker) ? returnsOf(maker) : [];
  if (made) return another ? undefined : next(made);
  return Node.isPropertyAccessExpression(callee)
    ? next(callee.getExpression())
    : undefined;
}

function objectBehind(
  project: Project,
  node: Node,
): ObjectLiteralExpression | undefined {
  return valueBehind(project, node).asKind(SyntaxKind.ObjectLiteralExpression);
}

/** A shape may have a field that is called `type`, and that one holds a schema. */
function hasKeywords(
  project: Project,
  object: ObjectLiteralExpression,
): boolean {
  const evaluator = evaluatorOf(project);
  evaluator.refill();
  const type = propertyOf(object, "type");
  const properties = propertyOf(object, "properties");
  if (!type)
    return (
      properties !== undefined &&
      objectBehind(project, properties) !== undefined
    );
  const held = valueBehind(project, type);
  return (
    !Node.isObjectLiteralExpression(held) &&
    !Node.isCallExpression(held) &&
    !isZod(evaluator.evaluate(type))
  );
}
