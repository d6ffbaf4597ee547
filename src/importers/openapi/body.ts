import type { WireBody, WireStyle } from "../../model/http-call.js";
import { quote } from "../../util/text.js";
import { expand } from "../json-schema/expand.js";
import { type SchemaNode, typeOf, withoutNull } from "../json-schema/node.js";
import {
  type Api,
  type Operation,
  type Raw,
  textOf,
  Unservable,
} from "./api.js";
import {
  isAnything,
  isBinary,
  isJson,
  jsonAmong,
  PLAIN_JSON,
  swaggerTypes,
} from "./media.js";
import {
  examplesOf,
  isRequiredBy,
  type Parameter,
  styleOf,
} from "./parameters.js";

export interface Body extends Pick<WireBody, "encoding" | "contentType"> {
  isRequired: boolean;
  node: SchemaNode;
  /** How a form writes its fields, by name. */
  styles: Map<string, WireStyle | undefined>;
}

// A model reads the whole schema on every turn, so deep models are cut.
export const BUDGET = 1500;
const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";

export function bodyOf(
  api: Api,
  operation: Operation,
  parameters: Parameter[],
): Body | undefined {
  const { content, isRequired } = api.isSwagger
    ? swaggerBody(api, operation, parameters)
    : openApiBody(api, operation);
  const types = Object.keys(content);
  if (types.length === 0) return undefined;
  if (/^(GET|HEAD)$/.test(operation.method)) {
    if (!isRequired) return undefined;
    throw new Unservable(
      `It needs a body with ${operation.method}, which fetch cannot send.`,
    );
  }
  const json = jsonAmong(types);
  const type =
    json ??
    types.find((each) => each.startsWith(FORM)) ??
    types.find((each) => each.startsWith(MULTIPART));
  const refuse = (kind: string): Unservable =>
    new Unservable(
      `Its request body is ${kind} (${types.map(quote).join(", ")}).`,
    );
  if (type === undefined)
    throw refuse(
      types.some((each) => each.startsWith("multipart/"))
        ? "multipart"
        : "neither JSON nor a form",
    );
  const media = api.get(content[type]);
  if (isBinary(api, media.schema))
    throw new Unservable("Its request body is binary.");
  const shown = { allOf: [media.schema], examples: examplesOf(api, media) };
  const node = withoutNull(
    expand(shown, api.lookup, BUDGET, { as: "request" }),
  );
  const contentType = isAnything(type) ? PLAIN_JSON : type;
  if (json)
    return {
      encoding: "json",
      contentType,
      isRequired,
      node,
      styles: new Map(),
    };

  const encoding = type.startsWith(FORM) ? "form" : "multipart";
  const fields = fieldsOf(node).map(([name, field]) => ({
    name,
    field,
    how: api.get(api.get(media.encoding)[name]),
  }));
  if (
    encoding === "multipart" &&
    (fields.length === 0 || fields.some(({ field, how }) => isFile(field, how)))
  )
    throw refuse("multipart");
  const styles = api.isSwagger
    ? parameters
        .filter(({ place }) => place === "formData")
        .map(({ name, style }) => [name, style] as const)
    : fields.map(
        ({ name, field, how }) => [name, formStyle(field, how)] as const,
      );
  return { encoding, contentType, isRequired, node, styles: new Map(styles) };
}

function fieldsOf(node: SchemaNode): [string, SchemaNode][] {
  return (node.anyOf ?? [node]).flatMap(({ properties = {} }) =>
    Object.entries(properties),
  );
}

/** In OpenAPI 3.1, a part with no type is a file too. */
function isFile(field: SchemaNode, how: Raw): boolean {
  const types = textOf(how.contentType)
    .split(/\s*,\s*/)
    .filter(Boolean);
  const holdsBytes = (node: SchemaNode): boolean =>
    node.anyOf?.some(holdsBytes) ??
    (node.items && node.type !== "object"
      ? holdsBytes(node.items)
      : /^(binary|file)$/.test(node.format ?? "") ||
        (!typeOf(node) && !node.enum && types.length === 0));
  return (
    holdsBytes(field) ||
    types.some((type) => !isJson(type) && !type.startsWith("text/plain"))
  );
}

/** A stated style comes first, then a stated type. With neither, an object is JSON. */
function formStyle(field: SchemaNode, how: Raw): WireStyle | undefined {
  if ((how.style ?? how.explode ?? how.allowReserved) !== undefined)
    return styleOf(how, "query", false) ?? { style: "form" };
  const node = withoutNull(field);
  if (isJson(textOf(how.contentType)) || typeOf(node) === "object")
    return { style: "json" };
  const mayBeObject = (node.anyOf ?? [node]).some(
    (each) => !each.enum && (typeOf(each) ?? "object") === "object",
  );
  return mayBeObject ? { style: "content" } : undefined;
}

interface Offered {
  content: Raw;
  isRequired: boolean;
}

function openApiBody(api: Api, operation: Operation): Offered {
  const body = api.get(operation.raw.requestBody);
  return {
    content: api.get(body.content),
    isRequired: isRequiredBy(operation, body, "its body"),
  };
}

function swaggerBody(
  api: Api,
  operation: Operation,
  parameters: Parameter[],
): Offered {
  const whole = parameters.find(({ place }) => place === "body");
  const fields = parameters.filter(({ place }) => place === "formData");
  if (!whole && fields.length === 0) return { content: {}, isRequired: false };
  const types = swaggerTypes(api, operation, "consumes", PLAIN_JSON);
  if (whole) {
    const content = Object.fromEntries(
      types.map((type) => [type, { schema: whole.schema }]),
    );
    return { content, isRequired: whole.isRequired };
  }
  const isMultipart =
    fields.some(({ schema }) => isBinary(api, schema)) ||
    (types.some((type) => type.startsWith(MULTIPART)) &&
      !types.some((type) => type.startsWith(FORM)));
  const required = fields
    .filter(({ isRequired }) => isRequired)
    .map(({ name }) => name);
  const properties = Object.fromEntries(
    fields.map(({ name, schema }) => [name, schema]),
  );
  return {
    content: {
      [isMultipart ? MULTIPART : FORM]: {
        schema: { properties, required },
      },
    },
    isRequired: required.length > 0,
  };
}
