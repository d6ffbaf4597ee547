import type {
  WireBody,
  WireField,
  WireLocation,
} from "../../model/http-call.js";
import { claimKey } from "../../model/name.js";
import { expand } from "../json-schema/expand.js";
import { integerPaths } from "../json-schema/integers.js";
import { plainKey } from "../json-schema/keys.js";
import {
  isUnlimited,
  type SchemaNode,
  typeOf,
  withoutNull,
} from "../json-schema/node.js";
import { type Tidied, tidy } from "../json-schema/tidy.js";
import { type Api, Unservable } from "./api.js";
import { type Body, BUDGET } from "./body.js";
import type { Parameter } from "./parameters.js";

export interface Inputs extends Tidied {
  fields: WireField[];
  wireBody: WireBody | undefined;
}

// The client sets these, or they would let an argument choose the host or the method.
const OWN_HEADERS =
  /^(accept|accept-encoding|connection|content-length|content-type|cookie|expect|forwarded|host|keep-alive|transfer-encoding|upgrade|x-forwarded-\w+|x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;
const ORDER: string[] = ["path", "query", "header", "cookie"];

/** One flat input of the parameters and the body, with a key of its own for each. */
export function inputsOf(
  api: Api,
  parameters: Parameter[],
  body: Body | undefined,
  reserved: string[],
): Inputs {
  const taken = new Set(reserved);
  const properties = new Map<string, SchemaNode>();
  const required: string[] = [];
  const fields: WireField[] = [];
  const declare = (
    name: string,
    place: WireLocation,
    node: SchemaNode,
    isRequired: boolean,
  ): string => {
    const key = claimKey(
      taken,
      plainKey(name),
      plainKey(`${place}_${plainKey(name)}`),
    );
    properties.set(key, node);
    if (isRequired) required.push(key);
    return key;
  };

  for (const place of ORDER as WireLocation[]) {
    for (const { name, schema, isRequired, style: stated } of parameters.filter(
      (each) => each.place === place,
    )) {
      if (place === "header" && OWN_HEADERS.test(name)) continue;
      // A URL has no way to say null.
      const node = {
        ...withoutNull(expand(schema, api.lookup, BUDGET, { as: "request" })),
        readOnly: undefined,
      };
      const style = styleFor(stated, place, node);
      // Nor can it say that a list is empty: the parameter would be missing.
      if (isRequired && node.type === "array" && style?.style !== "json")
        node.minItems ||= 1;
      const key = declare(name, place, node, isRequired);
      fields.push({ key, name, place, style });
    }
  }

  let bodyKey: string | undefined;
  const whole = body?.node;
  if (whole && isFlat(whole)) {
    for (const [name, node] of Object.entries(whole.properties ?? {})) {
      if (node.readOnly) continue;
      const key = declare(
        name,
        "body",
        node,
        whole.required?.includes(name) ?? false,
      );
      fields.push({
        key,
        name,
        place: "body",
        style: unusual(body.styles.get(name), body),
      });
    }
  } else if (whole) {
    const isForm = body.encoding !== "json";
    if (
      isForm &&
      !isUnlimited(whole) &&
      !(whole.anyOf ?? [whole]).every((each) => typeOf(each) === "object")
    )
      throw new Unservable("Its form body is not an object.");
    const node = {
      description: "The request body",
      ...whole,
      readOnly: undefined,
      ...(isForm && !whole.anyOf && { type: "object" }),
    };
    bodyKey = declare("body", "body", node, body.isRequired);
  }
  const root = {
    type: "object",
    properties: Object.fromEntries(properties),
    required,
    losses: bodyKey ? undefined : whole?.losses,
  };
  const tidied = tidy(root, "request");
  const integersAt = (key: string): string[] | undefined =>
    integerPaths(tidied.schema.properties?.[key]);
  for (const field of fields) {
    const paths = integersAt(field.key);
    // Outside JSON, digits read the same as text or as a number.
    const isJson =
      /^(json|content)$/.test(field.style?.style ?? "") ||
      (field.place === "body" &&
        (body?.encoding === "json" || (!field.style && paths?.join())));
    if (isJson) field.integers = paths;
  }
  const styles = [...(body?.styles ?? [])].flatMap(([name, style]) =>
    style ? [[name, style] as const] : [],
  );
  const wireBody = body && {
    encoding: body.encoding,
    contentType: body.contentType,
    ...(bodyKey && {
      key: bodyKey,
      integers: integersAt(bodyKey),
      styles: body.encoding === "json" ? undefined : Object.fromEntries(styles),
    }),
  };
  return { ...tidied, fields, wireBody };
}

/** A form explodes its fields unless it is told otherwise. */
function unusual(
  style: WireField["style"],
  { encoding }: Body,
): WireField["style"] {
  return encoding === "form" && style?.style === "form" ? undefined : style;
}

/** Whether the body's fields can stand beside the parameters with nothing lost. */
function isFlat({
  properties = {},
  required = [],
  ...node
}: SchemaNode): boolean {
  return (
    (node.type ?? "object") === "object" &&
    (Object.keys(properties).length > 0 ||
      node.additionalProperties === false) &&
    !node.additionalProperties &&
    !node.checks &&
    required.every((key) => Object.hasOwn(properties, key))
  );
}

function styleFor(
  style: WireField["style"],
  place: WireLocation,
  { type = "", items = {} }: SchemaNode,
): WireField["style"] {
  // Objects with commas between them could not be told apart, so the list is JSON.
  const isJoined =
    place === "query" && style?.explode === false && !style.style;
  if (isJoined && typeOf(items) === "object") return { style: "json" };
  // Delimiters make no difference to a single value.
  const matters =
    /^(label|matrix|json|segments)$/.test(style?.style ?? "") ||
    !/^(string|number|integer|boolean)$/.test(type);
  return matters ? style : undefined;
}
