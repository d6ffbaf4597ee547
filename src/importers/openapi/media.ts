import { words } from "../../model/name.js";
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

export interface Success {
  schema: unknown;
  /** Set when the API offers no plain JSON. */
  accept: string | undefined;
  hasLinkHeader: boolean;
}

export const PLAIN_JSON = "application/json";
const STREAM = /event-stream|ndjson|jsonl|json-seq|stream[+=]|multipart\//;

export const isJson = (type: string): boolean =>
  /[/+]json\b/.test(type) && !STREAM.test(type) && !type.includes("*");
export const isAnything = (type: string): boolean =>
  /^(\*|application)\/\*/.test(type);

export function jsonAmong(types: string[]): string | undefined {
  return (
    types.find((type) => type.split(";")[0] === PLAIN_JSON) ??
    types.find(isJson) ??
    types.find(isAnything)
  );
}

export function swaggerTypes(
  { root }: Api,
  { raw }: Operation,
  key: string,
  usual: string,
): string[] {
  const types = listOf(raw[key] ?? root[key]).map(textOf);
  return types.length > 0 ? types : [usual];
}

export function isBinary(api: Api, schema: unknown): boolean {
  const { type, format, allOf } = api.get(schema);
  return (
    type === "file" ||
    format === "binary" ||
    listOf(allOf)
      .slice(0, 1)
      .some((part) => isBinary(api, { ...api.get(part), allOf: undefined }))
  );
}

/** What the operation sends back when it succeeds. */
export function successOf(api: Api, operation: Operation): Success {
  const responses = api.get(operation.raw.responses);
  const codes = Object.keys(responses).filter((code) => /^2/.test(code));
  const all = (codes.length > 0 ? codes : ["default"]).map((code) =>
    api.get(responses[code]),
  );
  const contentOf = ({ content, schema }: Raw): Raw =>
    api.isSwagger && schema
      ? Object.fromEntries(
          swaggerTypes(api, operation, "produces", PLAIN_JSON).map((type) => [
            type,
            { schema },
          ]),
        )
      : api.get(content);
  const response =
    all.find((each) => Object.keys(contentOf(each)).length > 0) ?? all[0] ?? {};
  const content = contentOf(response);
  const types = Object.keys(content);
  const type =
    jsonAmong(types) ??
    types.find((each) => /^text\/|xml|yaml/.test(each) && !STREAM.test(each));
  const { schema } = api.get(content[type ?? ""]);
  const isText = type?.startsWith("text/");
  if (
    operation.method !== "HEAD" &&
    types.length > 0 &&
    (!type || (!isText && isBinary(api, schema)))
  ) {
    const kind = types.some((each) => STREAM.test(each))
      ? "a stream"
      : "binary";
    throw new Unservable(
      `Its response is ${kind} (${types.map(quote).join(", ")}).`,
    );
  }
  const mark = [operation.raw, response, content[type ?? ""], schema]
    .flatMap((each) => Object.entries(api.get(each)))
    .find(marksStream);
  if (mark)
    doubt(
      operation,
      `Its response is a stream (it is marked ${quote(mark[0])}).`,
    );
  if ("101" in responses)
    throw new Unservable("Its response is a stream (it switches protocols).");
  return {
    schema: type && (isJson(type) || isAnything(type)) ? schema : undefined,
    accept:
      type && !isAnything(type) && !type.startsWith(PLAIN_JSON)
        ? type
        : undefined,
    hasLinkHeader: Object.keys(api.get(response.headers)).some((name) =>
      /^link$/i.test(name),
    ),
  };
}

/** An extension such as `x-streaming: true`. With a condition, the stream is only on request. */
function marksStream([key, value]: [string, unknown]): boolean {
  const isOn = isRecord(value)
    ? !Object.keys(value).some((each) => /condition/i.test(each))
    : flagOf(value);
  return (
    key.startsWith("x-") &&
    isOn === true &&
    /(^| )stream(ing|ed)?( response)?$/.test(words(key).join(" "))
  );
}
