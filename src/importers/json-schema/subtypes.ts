import { targetOf } from "../../model/schema-nodes.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { listOf } from "./keywords.js";
import { union } from "./merge.js";
import { type SchemaNode, withLoss } from "./node.js";
import { sentence } from "./wording.js";

type Raw = Record<string, unknown>;

export interface Subtype {
  /** The value of the discriminator that selects it. */
  tag: string;
  ref: string;
  /** Absent if it is not in the document. */
  schema: Raw | undefined;
}

const HOMES = ["#/components/schemas", "#/definitions", "#/$defs"];

/** The key whose value names a schema's subtype. Swagger gives it bare. */
export function discriminatorOf({ discriminator }: Raw): string | undefined {
  const key = isRecord(discriminator)
    ? discriminator.propertyName
    : discriminator;
  return typeof key === "string" ? key : undefined;
}

/** What a discriminator maps to, and the schemas that extend its own, by tchild names. */
export function subtypesOf(root: unknown, base: Raw): Subtype[] {
  if (discriminatorOf(base) === undefined || !isRecord(root)) return [];
  const { mapping } = isRecord(base.discriminator) ? base.discriminator : {};
  const mapped = Object.entries(isRecord(mapping) ? mapping : {}).map(
    ([tag, to]) => {
      const refs = [
        String(to),
        ...HOMES.map((home) => `${home}/${String(to)}`),
      ];
      const ref = refs.find((each) => targetOf(root, each)) ?? String(to);
      return { tag, ref, schema: targetOf(root, ref) };
    },
  );
  const children = childrenIn(root);
  const named = new Set(children.get(base));
  for (const { schema } of named)
    children.get(schema)?.forEach((each) => named.add(each));
  return [
    ...mapped,
    ...[...named].filter(
      ({ schema }) => !mapped.some((each) => each.schema === schema),
    ),
  ];
}

const indexes = new WeakMap<Raw, Map<unknown, Subtype[]>>();

/** The named schemas that have each schema in tchild `allOf`. */
function childrenIn(root: Raw): Map<unknown, Subtype[]> {
  let index = indexes.get(root);
  if (index) return index;
  indexes.set(root, (index = new Map()));
  for (const home of HOMES) {
    for (const [tag, schema] of Object.entries(targetOf(root, home) ?? {})) {
      if (!isRecord(schema)) continue;
      const alias =
        schema["x-discriminator-value"] ?? schema["x-ms-discriminator-value"];
      const child = {
        tag: typeof alias === "string" ? alias : tag,
        ref: `${home}/${tag}`,
        schema,
      };
      for (const part of listOf(schema.allOf)) {
        const parent = isRecord(part) && targetOf(root, part.$ref);
        if (parent) index.set(parent, [...(index.get(parent) ?? []), child]);
      }
    }
  }
  return index;
}

/**
 * One object with the fields of a schema and of all its subtypes, each saying
 * when it applies. A union would move a body's fields under `body`.
 */
export function withSubtypes(
  base: SchemaNode,
  key: string,
  subtypes: { tag: string; node: SchemaNode | undefined }[],
): SchemaNode {
  const properties = new Map(Object.entries(base.properties ?? {}));
  const added = new Map<
    string,
    { tag: string; field: SchemaNode; isRequired: boolean }[]
  >();
  const shapes = subtypes.flatMap(({ tag, node }) =>
    (node?.anyOf ?? [node ?? {}]).map((shape) => ({ tag, shape })),
  );
  for (const { tag, shape } of shapes) {
    for (const [name, field] of Object.entries(shape.properties ?? {})) {
      if (name === key || properties.has(name)) continue;
      const isRequired = shape.required?.includes(name) ?? false;
      added.set(name, [...(added.get(name) ?? []), { tag, field, isRequired }]);
    }
  }
  const tagsOf = (list: { tag: string }[]): string =>
    [...new Set(list.map(({ tag }) => JSON.stringify(tag)))].join(" or ");
  for (const [name, uses] of added) {
    const needing = uses.filter(({ isRequired }) => isRequired);
    const field = union([
      ...new Map(
        uses.map((use) => [JSON.stringify(use.field), use.field]),
      ).values(),
    ]);
    const required =
      needing.length === uses.length
        ? ", and then required"
        : needing.length > 0
          ? `; required if ${tagsOf(needing)}`
          : "";
    const when = `Only if ${key} is ${tagsOf(uses)}${required}.`;
    properties.set(name, { ...field, description: prefixed(when, field) });
  }
  const own = properties.get(key) ?? { type: "string" };
  // Not an enum: the API may know more values, such as the base's own.
  if (!own.enum)
    properties.set(key, {
      ...own,
      description: prefixed(`Such as ${tagsOf(subtypes)}.`, own),
    });

  const node = { ...base, properties: Object.fromEntries(properties) };
  const missing = subtypes.find((each) => !each.node);
  if (missing)
    return withLoss(
      { ...node, additionalProperties: true },
      `the subtype for ${quote(missing.tag)} is not in this document, so its fields are not checked`,
    );
  return shapes.some(({ shape }) => shape.additionalProperties)
    ? { ...node, additionalProperties: true }
    : node;
}

function prefixed(text: string, { description }: SchemaNode): string {
  return description ? `${text} ${sentence(description)}` : text;
}

/** A branch of a union, held to the values that select it, unless it has its own. */
export function withTags(
  branch: SchemaNode,
  key: string,
  tags: string[],
): SchemaNode {
  const own = branch.properties?.[key] ?? { type: "string" };
  if (
    !branch.properties ||
    own.type !== "string" ||
    own.enum ||
    tags.length === 0
  )
    return branch;
  return {
    ...branch,
    properties: { ...branch.properties, [key]: { ...own, enum: tags } },
    required: [...new Set([key, ...(branch.required ?? [])])],
  };
}
