import { ignoreComment } from "../../model/finding.js";
import {
  type Check,
  type JsonSchema,
  misfit,
} from "../../model/json-schema.js";
import { capitalize, isLegalKey, isSecretName } from "../../model/name.js";
import { quote } from "../../util/text.js";
import { orDigits } from "./integers.js";
import { satisfiable } from "./loosen.js";
import {
  asType,
  isUnlimited,
  type SchemaNode,
  typeOf,
  withoutNull,
} from "./node.js";
import { type Report, tidyEnum, tidyNumber, tidyString } from "./scalars.js";
import { areDisjoint, tagOf } from "./unions.js";
import { addsTo, condense, HIDDEN_TEXT, sentence, visible } from "./wording.js";

/** A `request` is an input that an API will check again, and fill with its own defaults. */
export type Role = "input" | "output" | "request";

export interface Tidied {
  schema: JsonSchema;
  /** What could not be kept, each as `path: what`. */
  losses: string[];
}

interface Position {
  role: Role;
  path: string;
  key: string;
  /** Whether objects keep unlisted keys. */
  isOpen: boolean;
  /** Where losses go: each with its paths, and those of the nearest property. */
  losses: Map<string, Set<string>>;
  comments: Set<string>;
}

const MAX_FIELD_TEXT = 400;
const MOST_PLACES = 2;

/** Reduces a schema to what zod can say, and reports the rest by path. */
export function tidy(root: SchemaNode, role: Role): Tidied {
  const losses = new Map<string, Set<string>>();
  const place = {
    role,
    path: "",
    key: "",
    isOpen: false,
    losses,
    comments: new Set<string>(),
  };
  return { schema: tidyNode(root, place), losses: linesOf(losses) };
}

/** A line for each loss, however many places have it. */
function linesOf(losses: Position["losses"]): string[] {
  return [...losses].flatMap(([loss, paths]) => {
    const [first, ...more] = paths;
    return more.length < MOST_PLACES
      ? [...paths].map((path) => `${path}: ${loss}`)
      : `${first} and ${more.length} more places: ${loss}`;
  });
}

function reporter({ path, losses, comments }: Position): Report {
  return (loss) => {
    losses.set(
      loss,
      (losses.get(loss) ?? new Set<string>()).add(
        path ? quote(path) : "the top level",
      ),
    );
    comments.add(`// ${capitalize(loss)}.`);
  };
}

function tidyNode(stated: SchemaNode, place: Position): JsonSchema {
  const node = place.role === "request" ? satisfiable(stated) : stated;
  const report = reporter(place);
  node.losses?.forEach(report);
  const limits = tidyLimits(node, place);
  const title =
    place.key && node.title && addsTo(node.title, place.key)
      ? node.title
      : undefined;
  const text = node.description ?? withoutNull(node).description ?? title ?? "";
  if (visible(text) !== text) report(HIDDEN_TEXT);

  const { examples, waived } = node;
  const type = typeOf(withoutNull(node));
  const given = asType(node.default, type);
  const fits = given !== undefined && !misfit(given, limits);
  const isRequest = place.role === "request";
  if (given !== undefined && !fits && !isRequest)
    report(
      `the default ${quote(JSON.stringify(given))} does not fit, and is left out`,
    );
  const example = asType(examples?.[0], type);
  const brief = (label: string, value: unknown): string | false =>
    /^.{1,60}$/.test(JSON.stringify(value) ?? "") &&
    `${label}: ${visible(JSON.stringify(value))}.`;
  const extras = [
    isRequest &&
      fits &&
      given !== null &&
      !/\bdefault/i.test(text) &&
      brief("Default", given),
    isRequest &&
      !fits &&
      limits.type === "string" &&
      !limits.enum &&
      brief("Example", example),
    waived && `The API's description asks for ${visible(waived.join(", "))}.`,
    limits.description,
  ].filter(Boolean);
  const own = isRequest ? condense(text, MAX_FIELD_TEXT) : visible(text);
  return {
    ...limits,
    name: node.name,
    description:
      [own && extras.length > 0 ? sentence(own) : own, ...extras]
        .filter(Boolean)
        .join(" ") || undefined,
    // Sent unasked, a default would overwrite a field that an update left out.
    default: fits && !isRequest ? given : undefined,
    examples,
  };
}

function tidyLimits(node: SchemaNode, place: Position): JsonSchema {
  const report = reporter(place);
  if (node.anyOf) return tidyUnion(node, node.anyOf, place);
  const type = typeOf(node);
  if (type === "null") return { type };
  if (
    type === "array" &&
    node.enum &&
    !node.items?.enum &&
    !node.enum.some(Array.isArray)
  ) {
    // Choices that are written beside `items` are meant for the items.
    return tidyLimits(
      { ...node, enum: undefined, items: { ...node.items, enum: node.enum } },
      place,
    );
  }
  const choices = node.enum && tidyEnum(node, report);
  if (choices) return choices;
  switch (type) {
    case "string":
      return tidyString(node, report);
    case "integer":
    case "number":
      return place.role === "request"
        ? orDigits(tidyNumber(node, type), node, place.path)
        : tidyNumber(node, type);
    case "array":
      if (!node.items)
        report("the list does not say what its items are, so any value passes");
      return {
        type,
        items: tidyNode(node.items ?? {}, {
          ...place,
          path: `${place.path}[]`,
          key: "",
        }),
        minItems: node.minItems || undefined,
        maxItems: node.maxItems,
        checks: node.checks?.filter(({ kind }) => kind === "uniqueItems"),
      };
    case "object":
      return tidyObject(node, place);
    case undefined:
      for (const { kind } of node.checks ?? [])
        report(`${quote(kind)} is not checked, as no type is given`);
      return {};
    default:
      return { type };
  }
}

function tidyUnion(
  node: SchemaNode,
  all: SchemaNode[],
  place: Position,
): JsonSchema {
  const others = all.filter(({ type }) => type !== "null");
  const tag =
    others.length > 1 && others.every((n) => typeOf(n) === "object")
      ? tagOf(others)
      : undefined;
  // zod takes the first branch that fits, which must not drop another's keys.
  const containers = others.filter((n) =>
    /^(object|array)$/.test(typeOf(n) ?? ""),
  );
  const isOpen = place.isOpen || (containers.length > 1 && tag === undefined);
  const tidied = all.map((branch) => {
    const plain = {
      ...branch,
      default: undefined,
      ...(others.length === 1 && { description: undefined }),
    };
    return tidyNode(plain, { ...place, key: "", isOpen });
  });
  const anyOf = [
    ...new Map(
      tidied.map((each) => [
        JSON.stringify({ ...each, name: undefined }),
        each,
      ]),
    ).values(),
  ];
  if (node.isExclusive && place.role !== "request" && !areDisjoint(tidied))
    reporter(place)(
      `"oneOf" is checked as "anyOf", so a value may fit several branches`,
    );
  if (all.some(isUnlimited)) return {};
  return { anyOf, tag: tag !== undefined && isLegalKey(tag) ? tag : undefined };
}

function tidyObject(node: SchemaNode, place: Position): JsonSchema {
  const report = reporter(place);
  const isUsable = (key: string): boolean =>
    place.role === "output" || isLegalKey(key);
  const fields = new Map(Object.entries(node.properties ?? {}));
  let rest =
    node.additionalProperties ??
    ((place.path && fields.size === 0) || place.isOpen || undefined);
  const checks =
    node.checks?.filter(({ kind }) => kind !== "uniqueItems") ?? [];
  const required = new Set(node.required);
  if (place.role === "request" && fields.size > 0 && !rest) {
    for (const key of [...required].filter((each) => !fields.has(each)))
      report(`the description requires ${quote(key)}, but does not define it`);
  }
  for (const key of [...required, ...checks.flatMap(keysIn)]) {
    if (!fields.has(key)) fields.set(key, typeof rest === "object" ? rest : {});
  }
  for (const [key, field] of fields) {
    if (
      place.role === "request" &&
      field.readOnly &&
      !checks.flatMap(keysIn).includes(key)
    )
      fields.delete(key);
  }

  // The model can still send these, as unlisted keys.
  const unlisted = [...fields].filter(([key]) => !isUsable(key));
  for (const [key] of unlisted) {
    fields.delete(key);
    rest = true;
    report(
      `providers refuse the key ${quote(key)}, so it is described, but not checked`,
    );
  }
  const told = unlisted.map(
    ([key, field]) =>
      `${visible(JSON.stringify(key))} (${required.has(key) ? "required " : ""}${typeOf(withoutNull(field)) ?? "value"})`,
  );

  const below = (key: string): string =>
    place.path ? `${place.path}.${key}` : key;
  const properties = [...fields].map(([key, field]): [string, JsonSchema] => {
    const comments = new Set<string>();
    const schema = tidyNode(field, {
      ...place,
      path: below(key),
      key,
      comments,
    });
    if (
      place.role === "request" &&
      isSecretName(key) &&
      schema.type !== "boolean"
    )
      comments.add(
        ignoreComment("no-secret-param", "the API itself takes this field."),
      );
    return [key, { ...schema, comments: [...comments] }];
  });
  const inner = (child: SchemaNode): JsonSchema =>
    tidyNode(child, { ...place, path: below("*"), key: "" });
  const { propertyNames: names } = node;
  const limitsNames = names && !isUnlimited({ ...names, type: undefined });
  const isMap = fields.size === 0 && Boolean(rest) && place.path !== "";
  if (limitsNames && (!isMap || names.anyOf))
    report(`"propertyNames" is not checked`);
  return {
    type: "object",
    description: told.length > 0 ? `Also takes ${told.join(", ")}.` : undefined,
    properties: isMap ? undefined : Object.fromEntries(properties),
    required: [...required].filter((key) => fields.has(key)),
    additionalProperties: typeof rest === "object" ? inner(rest) : rest,
    propertyNames:
      limitsNames && isMap && !names.anyOf
        ? inner({ ...names, type: "string" })
        : undefined,
    checks: checks.filter((check) => keysIn(check).every(isUsable)),
  };
}

export function keysIn(check: Check): string[] {
  if (check.kind === "dependentRequired") return [check.key, ...check.needs];
  return "groups" in check ? check.groups.flat() : [];
}
