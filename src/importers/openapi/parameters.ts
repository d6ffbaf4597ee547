import type { WireField, WireLocation } from "../../model/http-call.js";
import { isRecord } from "../../util/json.js";
import { quote } from "../../util/text.js";
import { listOf } from "../json-schema/keywords.js";
import { flagOf } from "../json-schema/node.js";
import {
  type Api,
  doubt,
  type Operation,
  type Raw,
  textOf,
  Unservable,
} from "./api.js";
import { keepsSlashes, type Placeholder } from "./route.js";

/** A parameter, as OpenAPI 3 has it. Swagger's body and form fields are `body` and `formData`. */
export interface Parameter {
  name: string;
  place: WireLocation | "formData";
  isRequired: boolean;
  schema: Raw;
  style: WireField["style"];
}

const PLACES = /^(path|query|header|cookie|body|formData)$/;

/** An operation's parameters: its path's, overruled by its own. */
export function parametersOf(
  api: Api,
  operation: Operation,
  placeholders: Placeholder[],
): Parameter[] {
  const byId = new Map<string, Parameter>();
  const implied = placeholders.map(({ name }) => ({
    name,
    in: "path",
    type: "string",
    schema: { type: "string" },
  }));
  const declared = [operation.shared, operation.raw].flatMap(({ parameters }) =>
    listOf(parameters),
  );
  for (const raw of [...implied, ...declared].map(api.get)) {
    const stated = textOf(raw.name);
    const place = textOf(raw.in);
    const placeholder =
      place === "path"
        ? placeholders.find(
            (each) => each.name === stated || each.written === stated,
          )
        : undefined;
    const name = placeholder?.name ?? stated;
    if (!PLACES.test(place) || (!name && place !== "body"))
      throw new Unservable(
        `One of its parameters has no name, or no known place ("in").`,
      );
    if (place === "path" && !placeholder) continue;
    const [media] = Object.entries(api.get(raw.content));
    const schema = media
      ? api.get(media[1]).schema
      : (raw.schema ?? {
          ...raw,
          required: undefined,
          example: undefined,
          examples: undefined,
        });
    const examples = examplesOf(api, media ? api.get(media[1]) : raw);
    const isGreedy =
      placeholder &&
      (placeholder.isGreedy || keepsSlashes(raw, api.get(schema)));
    const pattern = api.get(schema).pattern ? undefined : placeholder?.pattern;
    byId.set(`${place} ${place === "header" ? name.toLowerCase() : name}`, {
      name,
      place: place as Parameter["place"],
      isRequired: place === "path" || isRequiredBy(operation, raw, quote(name)),
      schema: {
        allOf: [schema],
        description: raw.description,
        pattern,
        examples: examples ?? examplesOf(api, raw),
      },
      style: media?.[0].includes("json")
        ? { style: "json" }
        : isGreedy
          ? { style: "segments" }
          : styleOf(raw, place, api.isSwagger),
    });
  }
  return [...byId.values()];
}

export function isRequiredBy(
  operation: Operation,
  { required }: Raw,
  subject: string,
): boolean {
  const flag = flagOf(required ?? false);
  if (flag === undefined)
    doubt(
      operation,
      `The "required" of ${subject} is ${JSON.stringify(required)}, where true or false is needed.`,
    );
  return flag ?? false;
}

/** The values that a parameter or a media type shows, if any. */
export function examplesOf(api: Api, raw: Raw): unknown[] | undefined {
  const named = Object.values(
    api.get(Array.isArray(raw.examples) ? {} : raw.examples),
  ).map((each) => api.get(each).value);
  const all = [raw.example, raw["x-example"], ...named].filter(
    (each) => each !== undefined,
  );
  return all.length > 0 ? all : undefined;
}

const COLLECTIONS: Record<string, string> = {
  ssv: "spaceDelimited",
  tsv: "tabDelimited",
  pipes: "pipeDelimited",
};
const STYLES = /^(label|matrix|spaceDelimited|pipeDelimited|deepObject)$/;

/** How a value is written, where that is not the usual way for its place. */
export function styleOf(
  raw: unknown,
  place: string,
  isSwagger: boolean,
): WireField["style"] {
  if (!isRecord(raw)) return undefined;
  const isPairs = place !== "path" && place !== "header";
  if (isSwagger) {
    const format = textOf(raw.collectionFormat);
    if (raw.type !== "array" || format === "multi") return undefined;
    if (Object.hasOwn(COLLECTIONS, format))
      return { style: COLLECTIONS[format] };
    return isPairs ? { explode: false } : undefined;
  }
  const style = STYLES.test(textOf(raw.style)) ? textOf(raw.style) : undefined;
  const explode = flagOf(raw.explode);
  const isUnusual = explode === !(isPairs && !style) && style !== "deepObject";
  return style || isUnusual
    ? { style, explode: isUnusual ? explode : undefined }
    : undefined;
}
