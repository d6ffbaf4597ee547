import { listOf } from "../json-schema/keywords.js";
import { type Api, type Operation, textOf } from "./api.js";

// These are about the transfer or the session, and not about the result.
const INCIDENTAL =
  /^(content-(?!location|range)|access-control-|(date|server|vary|expires|pragma|connection|age|via)$)|cache|cookie|authori[sz]ation|rate-?limit|(request|trace|correlation)-?id|transfer-encoding|security|^x-(frame|xss|content-type|powered)/;

/** The response headers that a model may need: those declared, and an ETag that a write asks for. */
export function resultHeadersOf(
  api: Api,
  operation: Operation,
): string[] | undefined {
  const declared = Object.entries(api.get(operation.raw.responses))
    .filter(([code]) => code.startsWith("2"))
    .flatMap(([, response]) => Object.keys(api.get(api.get(response).headers)))
    .map((name) => name.toLowerCase())
    .filter((name) => /^[\w-]+$/.test(name) && !INCIDENTAL.test(name));
  const etag = conditionalsOf(api, operation).length > 0 ? ["etag"] : [];
  const names = [...new Set([...declared, ...etag])];
  return names.length > 0 ? names : undefined;
}

/** The methods at an operation's path that take `If-Match`. */
export function conditionalsOf(api: Api, { shared }: Operation): string[] {
  return ["put", "patch", "post", "delete"].filter(
    (method) =>
      method in shared &&
      [shared, api.get(shared[method])]
        .flatMap(({ parameters }) => listOf(parameters))
        .some((each) => /^if-match$/i.test(textOf(api.get(each).name))),
  );
}
